package warehousecontext.catalog.semantic;

import java.util.List;

/** All that a dbt project defines for MetricFlow. */
public record SemanticLayer(
    List<SemanticModel> models, List<MetricDefinition> metrics, List<TimeSpine> spines) {
  public static final SemanticLayer NONE = new SemanticLayer(List.of(), List.of(), List.of());
}
