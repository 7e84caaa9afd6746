package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Join.Kind;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Trait;

/**
 * Tells when things that compare equal are the same: rows by their keys, and values by their types.
 * Unlike the keys of {@code guard.grain}, these rest only on what the engine enforces.
 */
final class Likeness {

  /** A FULL JOIN is left out: its unmatched rows can agree on every key, by being null. */
  private static final Set<Kind> KEEP_KEYS =
      Set.of(Kind.COMMA, Kind.CROSS, Kind.INNER, Kind.LEFT, Kind.RIGHT);

  private final Analysis analysis;
  private final Views views;
  private final Map<Integer, Optional<List<String>>> keys = new HashMap<>();

  Likeness(Analysis analysis, Views views) {
    this.analysis = analysis;
    this.views = views;
  }

  /** The relations that a FROM clause joins; or none, if it is of any other form. */
  Optional<List<Relation>> relations(@Nullable From from) {
    if (from == null) {
      return Optional.of(List.of());
    }
    if (from instanceof From.Join join && KEEP_KEYS.contains(join.kind())) {
      Optional<List<Relation>> right = relations(join.right());
      return relations(join.left())
          .flatMap(
              left -> right.map(others -> Stream.concat(left.stream(), others.stream()).toList()));
    }
    return from instanceof From.Bound bound
        ? Optional.of(List.of(analysis.relation(bound.relation())))
        : Optional.empty();
  }

  /** Open columns on which no two of its rows agree. */
  Optional<List<String>> key(Relation relation) {
    // A recursive query finds this entry.
    Optional<List<String>> found = keys.putIfAbsent(relation.id(), Optional.empty());
    if (found != null) {
      return found;
    }
    Table table = relation.table();
    Optional<List<String>> key =
        table != null
            ? key(table)
            : outputsOfKey(relation.definition())
                .map(at -> at.stream().map(i -> relation.fields().get(i).printed()).toList());
    keys.put(relation.id(), key);
    return key;
  }

  private Optional<List<String>> key(Table table) {
    Analysis view = definition(table);
    List<List<String>> candidates =
        view == null
            ? table.storage().layout().rowKeys()
            : new Likeness(view, views)
                .outputsOfKey(view.query()).stream()
                    .map(at -> at.stream().map(i -> table.columns().get(i).name()).toList())
                    .toList();
    return candidates.stream()
        .filter(key -> key.stream().allMatch(column -> canBeSortedBy(table, column)))
        .findFirst();
  }

  /** A key's column that is not listed is the row's number, or one that the role may not read. */
  private boolean canBeSortedBy(Table table, String name) {
    return table
        .column(name)
        .map(
            column ->
                !table.conceals(column) && !table.storage().layout().collated().contains(name))
        .orElse(analysis.dialect().has(Trait.ROW_IDS));
  }

  private Optional<List<Integer>> outputsOfKey(@Nullable Query query) {
    if (query == null || !(query.body() instanceof Query.Select select)) {
      return Optional.empty();
    }
    List<Expr> values = Expr.mapAll(select.values(), Expr::unwrapped);
    return key(select)
        .filter(values::containsAll)
        .map(key -> key.stream().map(values::indexOf).toList());
  }

  /** Expressions on which no two rows of its result agree. */
  private Optional<List<Expr>> key(Query.Select select) {
    if (select.values().stream().anyMatch(value -> value.anyCall(Call::unnests))) {
      return Optional.empty();
    }
    if (select.groups()) {
      return Optional.of(select.groupKeys());
    }
    List<Expr> key = new ArrayList<>();
    Optional<List<Relation>> relations = relations(select.from());
    for (Relation relation : relations.orElse(List.of())) {
      Optional<List<String>> own = key(relation);
      if (own.isEmpty()) {
        return Optional.empty();
      }
      own.get().forEach(name -> key.add(new Expr.Column(relation.id(), name)));
    }
    return relations.map(unused -> key);
  }

  /**
   * Whether it can be sorted, and its equal values are the same. {@code 'a'} and {@code 'A'} can be
   * equal, as can 1.0 and 1.00, and a group then shows whichever was read first.
   */
  boolean isExact(Expr value) {
    return hasType(value, Words.EXACT_TYPES);
  }

  /** Whether its values add up without rounding, and so to the same sum in any order. */
  boolean addsExactly(Expr value) {
    return hasType(value, Words.SUMMED_TYPES);
  }

  private boolean hasType(Expr written, Words types) {
    Expr value = written.unwrapped();
    if (value instanceof Expr.Column column) {
      return hasType(analysis.relation(column.relation()), column.name(), types);
    }
    if (value instanceof Call call) {
      boolean ranks = call.function().kind() == SqlFunction.Kind.WINDOW && call.values().isEmpty();
      return call.has(Flag.COUNTS)
          || (ranks && types == Words.EXACT_TYPES)
          || (call.has(Flag.IGNORES_ORDER)
              && !call.has(Flag.AVERAGES)
              && call.values().size() == 1
              && hasType(call.values().get(0), types));
    }
    return value instanceof Expr.Numeral numeral
        ? numeral.isInteger() && numeral.text().length() < 10
        : value instanceof Expr.Text && types == Words.EXACT_TYPES;
  }

  private boolean hasType(Relation relation, String name, Words types) {
    Table table = relation.table();
    if (table != null) {
      return table.column(name).filter(column -> hasType(table, column, types)).isPresent();
    }
    int position = relation.fields().stream().map(Field::printed).toList().indexOf(name);
    return outputHasType(relation.definition(), position, types);
  }

  private boolean hasType(Table table, Column column, Words types) {
    if (table.conceals(column) || column.computed()) {
      return false;
    }
    if (Views.isView(table)) {
      Analysis view = definition(table);
      return view != null
          && new Likeness(view, views)
              .outputHasType(view.query(), Views.position(table, column.name()), types);
    }
    return analysis.dialect().isType(column.type(), types)
        && !table.storage().layout().collated().contains(column.name());
  }

  private boolean outputHasType(@Nullable Query query, int position, Words types) {
    return query != null
        && query.body() instanceof Query.Select select
        && hasType(select.items().get(position).value(), types);
  }

  private @Nullable Analysis definition(Table table) {
    return Views.isView(table) ? views.of(table).analysis() : null;
  }
}
