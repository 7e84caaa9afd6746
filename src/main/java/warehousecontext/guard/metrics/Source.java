package warehousecontext.guard.metrics;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.guard.Refusal;

/**
 * The table that a metric aggregates.
 *
 * @param models those on the table, whose entities lead to dbt's dimensions
 * @param time its {@code metric_time}, which has a grain
 */
record Source(Table table, List<SemanticModel> models, SemanticModel.@Nullable Dimension time) {
  /** The grain of its time. Without one, any grain would do. */
  Grain grain() {
    Grain grain = time == null ? null : time.grain();
    return grain == null ? Grain.NANOSECOND : grain;
  }

  static Refusal missing(String element) {
    return new Refusal(Refusal.Code.UNKNOWN_COLUMN, "Its semantic model has no " + element + ".");
  }

  SemanticModel.Dimension requireTime() {
    if (time == null) {
      throw new Refusal(
          Refusal.Code.UNKNOWN_COLUMN,
          "%s has no time_column or agg_time_dimension, so its metrics have no metric_time. Use a date column, as table.column or table.column__month."
              .formatted(table.name().name()));
    }
    return time;
  }
}
