package warehousecontext.lineage;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Works out the {@link Value} of the expressions in one SELECT.
 *
 * @param at where that SELECT stands in its definition
 * @param rows those of its FROM
 */
record ExprFlow(RowFlow flow, Row at, Set<Row> rows) {
  Value value(Expr written) {
    Expr expr = written.unwrapped();
    if (expr instanceof Expr.Column column) {
      return flow.column(column);
    }
    if (expr instanceof Expr.Subquery subquery) {
      return flow.subquery(subquery, at);
    }
    if (expr instanceof Call call) {
      return call(call);
    }
    if (expr instanceof Expr.Chain chain) {
      return Value.allOf(Conditions.in(chain).stream().map(this::condition).toList());
    }
    Value parts = allOf(expr.children());
    return expr instanceof Cast ? parts : parts.changed();
  }

  /**
   * The value of an item that another query reads. One that reads no column still tells that its
   * row was found.
   *
   * <p>{@code LEFT JOIN (SELECT day, 1 AS is_holiday FROM holidays) h ON h.day = dob}
   */
  Value inRows(Expr item) {
    Value value = value(item);
    Expr bare = item.unwrapped() instanceof Cast cast ? cast.value() : item;
    return value.cells().isEmpty() && !bare.unwrapped().equals(Expr.Keyword.NULL)
        ? new Value(
            new LinkedHashSet<>(rows.stream().map(Cell::presenceOf).toList()), value.choices())
        : value;
  }

  /** Each test in a condition, with those that pick the rows of its subqueries and windows. */
  List<Comparison> comparisons(@Nullable Expr condition) {
    List<Comparison> found = new ArrayList<>();
    if (condition != null) {
      Expr expr = condition.unwrapped();
      (expr instanceof Expr.Chain chain ? Conditions.in(chain) : List.of(List.of(expr)))
          .forEach(parts -> addTest(parts, found));
    }
    return found;
  }

  private void addTest(List<Expr> parts, List<Comparison> found) {
    if (parts.size() == 1 && parts.get(0).unwrapped() instanceof Expr.Chain inner) {
      found.addAll(comparisons(inner));
      return;
    }
    boolean equates = parts.stream().anyMatch(ExprFlow::equates);
    if (equates
        && parts.size() == 3
        && parts.get(0).unwrapped() instanceof Expr.Enclosed left
        && parts.get(2).unwrapped() instanceof Expr.Enclosed right
        && left.items().size() == right.items().size()) {
      for (int i = 0; i < left.items().size(); i++) {
        addTest(List.of(left.items().get(i), parts.get(1), right.items().get(i)), found);
      }
      return;
    }
    Value value = condition(parts);
    long sides = parts.stream().filter(part -> part.any(Expr.Column.class::isInstance)).count();
    found.add(new Comparison(value.cells(), equates && sides > 1));
    found.addAll(value.choices());
  }

  private static boolean equates(Expr part) {
    return Operator.means(part, Operator.Meaning.EQUALS)
        || Operator.means(part, Operator.Meaning.NULL_SAFE_EQUALS);
  }

  private Value condition(List<Expr> parts) {
    Value value = allOf(parts);
    return Conditions.testedForNull(parts).isPresent() ? value.counted() : value.changed();
  }

  private Value call(Call call) {
    List<Value> arguments = call.values().stream().map(this::value).toList();
    Value given = Value.allOf(arguments);
    if (call.has(Flag.PASSES_ON)
        && arguments.stream().filter(a -> !a.cells().isEmpty()).count() == 1) {
      return given;
    }
    List<Value> parts = new ArrayList<>(List.of(call.counts() ? given.counted() : given.changed()));
    List<Expr> all = call.children();
    // The arguments come first. The rest filters, sorts and partitions.
    all.subList(arguments.size(), all.size())
        .forEach(clause -> parts.add(Value.chosenBy(comparisons(clause))));
    if ((call.aggregates() || call.over() != null) && (call.counts() || given.cells().isEmpty())) {
      parts.add(Value.counting(rows));
    }
    if (call.has(Flag.UNLISTED)) {
      flow.sources().readBy(call).forEach(place -> parts.add(given.fetching(place)));
    }
    return Value.allOf(parts);
  }

  private Value allOf(List<Expr> parts) {
    return Value.allOf(parts.stream().map(this::value).toList());
  }
}
