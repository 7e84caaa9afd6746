package warehousecontext.guard.grain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction.Flag;

/** Refuses a metric unless the keys rule out that a join repeats or pads its table's rows. */
final class InflatedMetrics {
  private static final Expr ZERO = new Expr.Numeral("0");

  private InflatedMetrics() {}

  /** Checks one aggregate of the metric's definition. */
  static void refuse(Measure measure, Call call, JoinReader joins, Set<Slot> group) {
    Node own = joins.node(measure.relation());
    JoinGraph.Fixed fixed = joins.graph.fix(Set.of(own), group);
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
              .formatted(other.get().name, own.name, measure.metric()));
    }
    if (own.optional && countsEmptyRows(call)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          ("The outer join adds empty rows to %s, which would inflate MEASURE(%s). Compute it in a"
                  + " grouped subquery of %1$s, and outer join to that.")
              .formatted(own.name, measure.metric()));
    }
  }

  /** Whether a row of nulls might contribute to the aggregate. */
  private static boolean countsEmptyRows(Call call) {
    Expr filter = call.filter();
    List<Expr> inputs =
        filter != null && !mayFillNulls(filter, false) ? List.of(filter) : call.values();
    return inputs.stream().noneMatch(input -> input.any(Expr.Column.class::isInstance))
        || inputs.stream().anyMatch(input -> mayFillNulls(input, call.has(Flag.SUMS)));
  }

  /** Whether the value might not be null where all its columns are. */
  private static boolean mayFillNulls(Expr expr, boolean zeroIsHarmless) {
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
