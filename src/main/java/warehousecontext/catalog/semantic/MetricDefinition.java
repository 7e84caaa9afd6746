package warehousecontext.catalog.semantic;

import org.jspecify.annotations.Nullable;

/**
 * A metric of {@code metrics()}.
 *
 * @param defaultGrain what a bare {@code metric_time} means for it, if it says
 * @param listed false for a private metric, and for a measure that dbt makes no metric of
 */
public record MetricDefinition(
    String name,
    @Nullable String description,
    Formula formula,
    @Nullable Grain defaultGrain,
    boolean listed) {}
