package warehousecontext.catalog.semantic;

import java.util.List;
import java.util.function.Predicate;
import warehousecontext.catalog.HiddenNames;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;

/** All that a dbt project defines for MetricFlow. */
public record SemanticLayer(
    List<SemanticModel> models, List<MetricDefinition> metrics, List<TimeSpine> spines) {
  public static final SemanticLayer NONE = new SemanticLayer(List.of(), List.of(), List.of());

  /** Without the descriptions that pass the test. */
  public SemanticLayer withoutText(Predicate<String> telling) {
    return new SemanticLayer(
        models.stream().map(model -> withoutText(model, telling)).toList(),
        metrics.stream().map(metric -> withoutText(metric, telling)).toList(),
        spines);
  }

  private static SemanticModel withoutText(SemanticModel model, Predicate<String> telling) {
    List<Dimension> dimensions =
        model.dimensions().stream()
            .map(
                d ->
                    new Dimension(
                        d.name(),
                        d.sql(),
                        d.grain(),
                        d.role(),
                        HiddenNames.unless(telling, d.description())))
            .toList();
    return new SemanticModel(
        model.name(), model.table(), model.primaryEntity(), model.entities(), dimensions);
  }

  private static MetricDefinition withoutText(MetricDefinition metric, Predicate<String> telling) {
    return new MetricDefinition(
        metric.name(),
        HiddenNames.unless(telling, metric.description()),
        metric.formula(),
        metric.defaultGrain(),
        metric.listed());
  }
}
