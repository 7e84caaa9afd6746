package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** Finds what {@link MatchedTies} can sort a SELECT by. */
record SortKeys(Analysis analysis, Likeness likeness) {
  /** The open columns that tell the rows of a plain SELECT of keyed tables apart. */
  Optional<List<Expr>> ofRows(Query.Select select) {
    List<Expr> key = new ArrayList<>();
    boolean multiplied = select.values().stream().anyMatch(v -> v.anyCall(Call::unnests));
    boolean plain =
        !select.groups() && select.having() == null && !select.distinct() && !multiplied;
    return plain && addKey(select.from(), key) ? Optional.of(key) : Optional.empty();
  }

  private boolean addKey(@Nullable From from, List<Expr> key) {
    if (from instanceof From.Join join) {
      return addKey(join.left(), key) && (join.kind().filters() || addKey(join.right(), key));
    }
    if (!(from instanceof From.Bound bound)) {
      return false;
    }
    Table table = analysis.relation(bound.relation()).table();
    List<String> grain = table == null ? List.of() : table.grain();
    grain.forEach(name -> key.add(new Expr.Column(bound.relation(), name)));
    return !grain.isEmpty()
        && key.stream().allMatch(column -> analysis.concealed(column).isEmpty());
  }

  /** Sort keys that also tell apart what only compares equal: 'a' and 'A', or 1 and 1.0. */
  List<Expr> spelledOut(List<Expr> keys, Query.Select select) {
    List<Expr> groupKeys = select.groupKeys();
    // MySQL knows a grouped expression only as a whole, and a second unnest would add rows.
    Predicate<Expr> unrepeatable =
        part ->
            (groupKeys.contains(part) && !(part instanceof Expr.Column))
                || (part instanceof Call call && call.unnests());
    List<Expr> spelled = new ArrayList<>();
    for (Expr key : keys) {
      Expr value = select.valueOf(key);
      Optional<Expr> bytes =
          value instanceof Expr.Atom || likeness.isExact(value) || value.any(unrepeatable)
              ? Optional.empty()
              : bytes(value);
      if (bytes.isEmpty() || !analysis.dialect().has(Trait.UNSORTABLE_TYPES)) {
        spelled.add(key);
      }
      bytes.ifPresent(spelled::add);
    }
    return spelled;
  }

  private Optional<Expr> bytes(Expr value) {
    Dialect dialect = analysis.dialect();
    Expr text = new Cast(value, "TEXT", Cast.Form.CAST);
    return dialect
        .setting(Dialect.Setting.BYTES_COLLATION)
        .<Expr>map(name -> Expr.Chain.of(text, Operator.postfix("COLLATE " + name)))
        .or(
            () ->
                dialect
                    .setting(Dialect.Setting.BYTES_TYPE)
                    .map(type -> new Cast(value, type, Cast.Form.CAST)));
  }
}
