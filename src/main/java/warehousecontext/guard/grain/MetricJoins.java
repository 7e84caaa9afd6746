package warehousecontext.guard.grain;

import java.util.List;
import java.util.Objects;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Query;

/** Holds each metric of a statement to its SELECT's joins, going by the declared keys alone. */
public final class MetricJoins {
  private MetricJoins() {}

  /** Throws a {@link Refusal} for a metric that a join could inflate. */
  public static void refuseInflated(Analysis analysis) {
    Effort effort = new Effort();
    for (Query query : analysis.selects()) {
      List<Aggregate> parts = Aggregate.in(query).stream().filter(a -> a.metric() != null).toList();
      if (parts.isEmpty()) {
        continue;
      }
      JoinReader joins = new JoinReader(analysis, (Query.Select) query.body(), effort);
      if (joins.graph.nodes.size() > 1) {
        var inflated = new InflatedMetrics(analysis, (Query.Select) query.body(), joins);
        for (Aggregate part : parts) {
          inflated.refuse(Objects.requireNonNull(part.metric()), part.call());
        }
      }
    }
  }
}
