package warehousecontext.catalog.dbt;

import static warehousecontext.catalog.Words.lower;
import static warehousecontext.catalog.dbt.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Aggregation;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Formula.Conversion;
import warehousecontext.catalog.semantic.Formula.Cumulative;
import warehousecontext.catalog.semantic.Formula.Input;
import warehousecontext.catalog.semantic.Formula.Offset;
import warehousecontext.catalog.semantic.Formula.Simple;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.Span;

/**
 * Reads metrics in both of dbt's shapes. In the older, a semantic model has measures that metrics
 * refer to. In the newer, a simple metric holds its aggregate and the other types refer to it.
 */
final class MetricReader {
  private static final JsonNode NOTHING = MissingNode.getInstance();

  private record Measure(String model, JsonNode json) {}

  /** Why a definition has no meaning here. It quotes nothing, since a name may be hidden. */
  private static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final String reason;

    Unreadable(String reason) {
      super(reason, null, false, false);
      this.reason = reason;
    }
  }

  private final Map<String, JsonNode> models;
  private final Map<String, JsonNode> metrics;
  private final Map<String, Measure> measures = new LinkedHashMap<>();

  /** Both maps are by lower-case name. */
  MetricReader(Map<String, JsonNode> models, Map<String, JsonNode> metrics) {
    this.models = models;
    this.metrics = metrics;
    models.forEach(
        (model, json) ->
            json.path("measures").forEach(m -> measures.put(name(m), new Measure(model, m))));
  }

  /** Each metric, and then each measure whose name no metric has. */
  List<MetricDefinition> definitions() {
    List<MetricDefinition> all = new ArrayList<>();
    for (JsonNode metric : metrics.values()) {
      boolean listed = !metric.path("type_params").path("is_private").asBoolean();
      all.add(definition(metric, () -> formula(metric), listed));
    }
    measures.forEach(
        (name, measure) -> {
          if (!metrics.containsKey(name)) {
            all.add(definition(measure.json, () -> ofMeasure(name, List.of()), false));
          }
        });
    return all;
  }

  private MetricDefinition definition(JsonNode json, Supplier<Formula> reader, boolean listed) {
    Formula formula;
    try {
      formula = reader.get();
    } catch (Unreadable e) {
      formula = new Formula.Unreadable(e.reason);
    }
    String description = text(json, "description").strip();
    Measure namesake = measures.get(name(json));
    if (description.isEmpty() && namesake != null && formula instanceof Simple) {
      description = text(namesake.json, "description").strip();
    }
    return new MetricDefinition(
        text(json, "name"),
        description.isEmpty() ? null : description,
        formula,
        Grain.named(text(json, "time_granularity")).orElse(null),
        listed);
  }

  private Formula formula(JsonNode metric) {
    JsonNode parameters = metric.path("type_params");
    return switch (lower(text(metric, "type"))) {
      case "simple", "" -> simple(metric, NOTHING);
      case "ratio" ->
          new Formula.Ratio(
              input(parameters.path("numerator")),
              input(parameters.path("denominator")),
              filters(metric));
      case "derived" ->
          new Formula.Derived(
              text(parameters, "expr").strip(),
              parameters.path("metrics").valueStream().map(MetricReader::input).toList(),
              filters(metric));
      case "cumulative" -> cumulative(metric, parameters);
      case "conversion" -> conversion(metric, parameters.path("conversion_type_params"));
      default -> throw new Unreadable("its type is none of dbt's five.");
    };
  }

  /** A simple metric, with the filter of the input that refers to it. */
  private Simple simple(JsonNode metric, JsonNode input) {
    JsonNode parameters = metric.path("type_params");
    JsonNode aggregate = parameters.path("metric_aggregation_params");
    List<JsonNode> options = List.of(metric, parameters, parameters.path("measure"), input);
    if (!aggregate.isObject()) {
      return ofMeasure(name(parameters.path("measure")), options);
    }
    String operand = text(aggregate.hasNonNull("expr") ? aggregate : parameters, "expr");
    return aggregate(
        lower(text(aggregate, "semantic_model")),
        aggregate,
        operand.isBlank() ? text(metric, "name") : operand,
        options);
  }

  private Simple ofMeasure(String name, List<JsonNode> options) {
    Measure measure = measures.get(name);
    if (measure == null) {
      throw new Unreadable("no semantic model has its measure.");
    }
    return aggregate(measure.model, measure.json, text(measure.json, "expr", "name"), options);
  }

  /** Any of the {@code options} may add a filter, a fill or the time spine. */
  private Simple aggregate(String model, JsonNode json, String operand, List<JsonNode> options) {
    String time = text(json, "agg_time_dimension");
    JsonNode defaults = models.getOrDefault(model, NOTHING).path("defaults");
    JsonNode snapshots = json.path("non_additive_dimension");
    return new Simple(
        model,
        aggregation(json, operand.strip()),
        lower(time.isEmpty() ? text(defaults, "agg_time_dimension") : time),
        options.stream().flatMap(option -> filters(option).stream()).distinct().toList(),
        snapshots.isObject()
            ? new Formula.Snapshots(
                name(snapshots),
                text(snapshots, "window_choice").equalsIgnoreCase("max"),
                Fields.texts(snapshots.path("window_groupings")).stream()
                    .map(Words::lower)
                    .toList())
            : null,
        options.stream()
            .filter(option -> option.hasNonNull("fill_nulls_with"))
            .map(option -> option.path("fill_nulls_with").asLong())
            .findFirst()
            .orElse(null),
        options.stream().anyMatch(option -> option.path("join_to_timespine").asBoolean()));
  }

  private static Aggregation aggregation(JsonNode json, String operand) {
    Aggregation.Kind kind = constant(Aggregation.Kind.class, text(json, "agg"), "aggregation");
    JsonNode parameters = json.path("agg_params");
    if (kind != Aggregation.Kind.PERCENTILE) {
      return new Aggregation(kind, operand, 0.5);
    }
    double fraction = parameters.path("percentile").asDouble(-1);
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new Unreadable("its percentile is not between 0 and 1.");
    }
    if (parameters.path("use_discrete_percentile").asBoolean()) {
      kind = Aggregation.Kind.DISCRETE_PERCENTILE;
    } else if (parameters.path("use_approximate_percentile").asBoolean()) {
      kind = Aggregation.Kind.APPROXIMATE_PERCENTILE;
    }
    return new Aggregation(kind, operand, fraction);
  }

  /** The aggregate that a cumulative or conversion metric refers to, in either shape. */
  private Simple base(JsonNode metricInput, JsonNode measureInput) {
    JsonNode metric = metrics.get(name(metricInput));
    return metric != null && text(metric, "type").equalsIgnoreCase("simple")
        ? simple(metric, metricInput)
        : ofMeasure(name(measureInput), List.of(measureInput));
  }

  private Cumulative cumulative(JsonNode metric, JsonNode parameters) {
    JsonNode own = parameters.path("cumulative_type_params");
    String toDate = text(own.hasNonNull("grain_to_date") ? own : parameters, "grain_to_date");
    String value = text(own, "period_agg");
    return new Cumulative(
        base(own.path("metric"), parameters.path("measure")),
        span((own.hasNonNull("window") ? own : parameters).path("window")),
        toDate.isEmpty() ? null : constant(Grain.class, toDate, "grain_to_date"),
        constant(Cumulative.PeriodValue.class, value.isEmpty() ? "first" : value, "period_agg"),
        filters(metric));
  }

  private Conversion conversion(JsonNode metric, JsonNode own) {
    return new Conversion(
        base(own.path("base_metric"), own.path("base_measure")),
        base(own.path("conversion_metric"), own.path("conversion_measure")),
        lower(text(own, "entity")),
        span(own.path("window")),
        !text(own, "calculation").equalsIgnoreCase("conversions"),
        own.path("constant_properties")
            .valueStream()
            .map(
                pair ->
                    new Conversion.Constant(
                        lower(text(pair, "base_property")),
                        lower(text(pair, "conversion_property"))))
            .toList(),
        filters(metric));
  }

  private static Input input(JsonNode json) {
    Span window = span(json.path("offset_window"));
    String start = text(json, "offset_to_grain");
    Offset offset = window == null ? null : new Offset.By(window);
    if (offset == null && !start.isEmpty()) {
      offset = new Offset.ToStartOf(constant(Grain.class, start, "offset_to_grain"));
    }
    return new Input(name(json), lower(text(json, "alias", "name")), filters(json), offset);
  }

  private static @Nullable Span span(JsonNode json) {
    if (json.isMissingNode() || json.isNull()) {
      return null;
    }
    int count = json.path("count").asInt(-1);
    String unit = lower(text(json, "granularity"));
    if (count < 0 || unit.isEmpty()) {
      throw new Unreadable("its window lacks a count or a granularity.");
    }
    return new Span(count, Grain.named(unit.replaceFirst("s$", "")).map(Grain::label).orElse(unit));
  }

  /** dbt 1.6 wrote one template, and later versions write a list. */
  private static List<String> filters(JsonNode owner) {
    JsonNode filter = owner.path("filter");
    return Stream.concat(Stream.of(filter), filter.path("where_filters").valueStream())
        .map(each -> (each.isTextual() ? text(each) : text(each, "where_sql_template")).strip())
        .filter(template -> !template.isEmpty())
        .toList();
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String written, String field) {
    return Stream.of(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(written))
        .findFirst()
        .orElseThrow(() -> new Unreadable("its " + field + " is not a standard one."));
  }

  private static String name(JsonNode json) {
    return lower(text(json, "name"));
  }
}
