package warehousecontext.guard.grain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction.Flag;

/** Refuses a metric unless the keys rule out that a join repeats or pads its table's rows. */
record InflatedMetrics(Analysis analysis, Query.Select select, JoinReader joins) {
  private static final Expr ZERO = new Expr.Numeral("0");

  /** Checks one aggregate of the metric's definition. */
  void refuse(Measure measure, Call call) {
    Node own = joins.node(measure.relation());
    JoinGraph.Fixed fixed = joins.graph.fix(Set.of(own), joins.groupSlots());
    Optional<Node> other = fixed.mayRepeat();
    if (other.isPresent()) {
      String reason =
          fixed.hasNullableKeyOf(other.get())
              ? "it lets nulls match, and the key of %1$s may be null in many rows. Join with =."
              : "it is not on a known key of %1$s. Filter with EXISTS, or group %1$s in a subquery"
                  + " by the join columns.";
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          ("The join to %s could repeat rows of %s and inflate MEASURE(%s): " + reason)
                  .formatted(other.get().name, own.name, measure.metric())
              + throughMetrics(measure, own));
    }
    if (own.optional && countsEmptyRows(call)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          ("The outer join adds empty rows to %s, which would inflate MEASURE(%s). Compute it in a"
                      + " grouped subquery of %1$s, and outer join to that.")
                  .formatted(own.name, measure.metric())
              + throughMetrics(measure, own));
    }
  }

  /** The query to write, with those of the group keys that each row of the table has one of. */
  private String throughMetrics(Measure measure, Node own) {
    Dialect dialect = analysis.dialect();
    JoinGraph.Fixed ofEachRow = joins.graph.fix(Set.of(own), Set.of());
    String keys =
        select.groupBy().stream()
            .map(select::valueOf)
            .filter(key -> joins.slots(key).stream().allMatch(ofEachRow::has))
            .flatMap(key -> analysis.copyOf(key).stream())
            .map(
                o ->
                    analysis.catalog().displayName(o.table())
                        + "."
                        + dialect.identifier(o.column()))
            .collect(Collectors.joining(", "));
    String metric = "MEASURE(" + dialect.identifier(measure.metric()) + ") FROM metrics()";
    return " Or let metrics() compute each metric at its own table"
        + (select.where() == null ? "" : ", with your WHERE added")
        + ": SELECT "
        + (keys.isEmpty() ? metric : keys + ", " + metric + " GROUP BY " + keys);
  }

  /** Whether a row of nulls might contribute to the aggregate. */
  static boolean countsEmptyRows(Call call) {
    Expr filter = call.filter();
    List<Expr> inputs =
        filter != null && !mayFillNulls(filter, false) ? List.of(filter) : call.values();
    return inputs.stream().noneMatch(input -> input.any(Expr.Column.class::isInstance))
        || inputs.stream().anyMatch(input -> mayFillNulls(input, call.has(Flag.SUMS)));
  }

  /** {@code CASE WHEN column IS NOT NULL THEN … END}. */
  private static boolean isOnlyForOwnRows(Expr expr) {
    return expr instanceof Case choice
        && choice.subject() == null
        && choice.otherwise() == null
        && choice.whens().size() == 1
        && choice.whens().get(0).test() instanceof Expr.Chain test
        && test.parts().size() == 2
        && test.parts().get(0) instanceof Expr.Column
        && Operator.means(test.parts().get(1), Operator.Meaning.IS_NOT_NULL);
  }

  /** Whether the value might not be null where all its columns are. */
  private static boolean mayFillNulls(Expr expr, boolean zeroIsHarmless) {
    if (isOnlyForOwnRows(expr)) {
      return false;
    }
    Expr otherwise = expr instanceof Case choice ? choice.otherwise() : null;
    boolean fills =
        otherwise != null
            && !otherwise.equals(Expr.Keyword.NULL)
            && !(zeroIsHarmless && otherwise.equals(ZERO));
    return fills
        || (expr instanceof Call call && !call.has(Flag.KEEPS_NULL))
        || (expr instanceof Operator operator && operator.meaning().seesNulls())
        || expr.children().stream().anyMatch(part -> mayFillNulls(part, false));
  }
}
