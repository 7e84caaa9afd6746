package warehousecontext.catalog.dbt;

import static warehousecontext.catalog.Words.lower;
import static warehousecontext.catalog.dbt.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.SemanticModel.Entity;
import warehousecontext.catalog.semantic.TimeSpine;
import warehousecontext.sql.TableName;

/**
 * A project's semantic models, metrics and time spines, from manifest.json and then from
 * semantic_manifest.json. Where both have a name, the first wins.
 */
final class SemanticManifest {
  static final String FILE = "semantic_manifest.json";

  private static final String LEGACY_SPINE = "metricflow_time_spine";

  /**
   * Something that lives in a table, which is not known until the warehouse's metadata is.
   *
   * @param reference a {@code ref()} or a relation's name
   * @param parents the ids of the nodes that the reference likely means
   */
  record Unplaced<T>(String reference, List<String> parents, T value) {}

  final List<Unplaced<SemanticModel>> models = new ArrayList<>();
  final List<Unplaced<Function<TableName, TimeSpine>>> spines = new ArrayList<>();
  final List<MetricDefinition> metrics = new ArrayList<>();
  private final Map<String, JsonNode> modelEntries = new LinkedHashMap<>();
  private final Map<String, JsonNode> metricEntries = new LinkedHashMap<>();

  void readModel(String id, JsonNode json) {
    if (Fields.enabled(json)) {
      modelEntries.putIfAbsent(lower(text(json, "name")), json);
    }
  }

  /** The metrics of dbt 1.5 and before have no {@code type_params}, and are not MetricFlow's. */
  void readMetric(String id, JsonNode json) {
    if (Fields.enabled(json) && json.has("type_params")) {
      metricEntries.putIfAbsent(lower(text(json, "name")), json);
    }
  }

  /** Notes a model that is a time spine. */
  void readNode(Node node, JsonNode json) {
    JsonNode spine = json.path("time_spine");
    String column = text(spine, "standard_granularity_column");
    if (!column.isEmpty()) {
      String grain = text(json.path("columns").path(column), "granularity");
      addSpine(node.relation().toString(), column, grain, spine);
    } else if (node.name().equals(LEGACY_SPINE)) {
      addSpine(node.relation().toString(), "date_day", "day", spine);
    }
  }

  /** Adds what the file has, if it exists, and then reads all the entries. */
  void complete(Path semanticManifest) {
    if (Files.exists(semanticManifest)) {
      Artifact.read(
          semanticManifest,
          Map.of(
              "semantic_models", this::readModel,
              "metrics", this::readMetric,
              "project_configuration", this::readConfiguration));
    }
    modelEntries.forEach((name, json) -> models.add(model(name, json)));
    if (!models.isEmpty() || !metricEntries.isEmpty()) {
      metrics.addAll(new MetricReader(modelEntries, metricEntries).definitions());
    }
    modelEntries.clear();
    metricEntries.clear();
  }

  private void readConfiguration(String key, JsonNode entries) {
    for (JsonNode spine : entries) {
      if (key.equals("time_spines")) {
        JsonNode column = spine.path("primary_column");
        addSpine(relation(spine), text(column, "name"), text(column, "time_granularity"), spine);
      } else if (key.equals("time_spine_table_configurations")) {
        addSpine(text(spine, "location"), text(spine, "column_name"), text(spine, "grain"), spine);
      }
    }
  }

  private void addSpine(String reference, String column, String grain, JsonNode json) {
    Map<String, String> custom = new TreeMap<>();
    for (JsonNode entry : json.path("custom_granularities")) {
      custom.put(lower(text(entry, "name")), text(entry, "column_name", "name"));
    }
    Grain standard = Grain.named(grain).orElse(Grain.DAY);
    spines.add(
        new Unplaced<>(
            reference, List.of(), table -> new TimeSpine(table, column, standard, custom)));
  }

  private static Unplaced<SemanticModel> model(String name, JsonNode json) {
    String reference = text(json, "model");
    return new Unplaced<>(
        reference.isEmpty() ? relation(json) : reference,
        Fields.texts(json.path("depends_on").path("nodes")),
        new SemanticModel(
            name,
            null,
            lower(text(json, "primary_entity")),
            json.path("entities").valueStream().map(SemanticManifest::entity).toList(),
            json.path("dimensions").valueStream().map(SemanticManifest::dimension).toList()));
  }

  private static String relation(JsonNode owner) {
    JsonNode relation = owner.path("node_relation");
    return text(relation, "schema_name") + "." + text(relation, "alias");
  }

  private static Entity entity(JsonNode json) {
    Entity.Kind kind =
        switch (lower(text(json, "type"))) {
          case "primary", "unique" -> Entity.Kind.UNIQUE;
          case "natural" -> Entity.Kind.NATURAL;
          default -> Entity.Kind.FOREIGN;
        };
    return new Entity(lower(text(json, "name")), kind, text(json, "expr", "name").strip());
  }

  private static Dimension dimension(JsonNode json) {
    JsonNode parameters = json.path("type_params");
    JsonNode validity = parameters.path("validity_params");
    Dimension.Role role = Dimension.Role.NONE;
    if (validity.path("is_start").asBoolean()) {
      role = Dimension.Role.VALID_FROM;
    } else if (validity.path("is_end").asBoolean()) {
      role = Dimension.Role.VALID_TO;
    } else if (json.path("is_partition").asBoolean()) {
      role = Dimension.Role.PARTITION;
    }
    String description = text(json, "description").strip();
    return new Dimension(
        lower(text(json, "name")),
        text(json, "expr", "name").strip(),
        text(json, "type").equalsIgnoreCase("time")
            ? Grain.named(text(parameters, "time_granularity")).orElse(Grain.DAY)
            : null,
        role,
        description.isEmpty() ? null : description);
  }
}
