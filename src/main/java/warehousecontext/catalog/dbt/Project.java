package warehousecontext.catalog.dbt;

import static warehousecontext.catalog.dbt.Fields.text;
import static warehousecontext.catalog.dbt.Fields.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Words;

/** The parts of a manifest that say something about tables. Nothing changes once it is read. */
final class Project {
  private static final int OLDEST_SCHEMA = 7;
  private static final Pattern SCHEMA = Pattern.compile("/manifest/v(\\d{1,6})");
  private static final Pattern CALL = Pattern.compile("\\b(ref|source)\\s*\\(([^()]*)\\)");
  private static final Pattern ARGUMENT =
      Pattern.compile("(?:(\\w+)\\s*=\\s*)?(?:'([^']*)'|\"([^\"]*)\"|([\\w.]+))");

  /**
   * A data test.
   *
   * @param attached the id of the node under test, or empty where the manifest does not say
   * @param model the reference to that node in a generic test's arguments
   */
  record Test(
      String id,
      String name,
      String attached,
      String model,
      List<String> parents,
      @Nullable Rule rule) {}

  final Map<String, Node> nodes = new LinkedHashMap<>();
  final Map<String, List<Rule>> constraints = new HashMap<>();
  final List<Test> tests = new ArrayList<>();
  final Map<String, String> groupOwners = new HashMap<>();
  final SemanticManifest semantics = new SemanticManifest();
  private final Map<String, List<Node>> byName = new HashMap<>();
  private final Map<String, List<Node>> byRelationName = new HashMap<>();
  private final Path file;
  private String schemaUrl = "";

  private Project(Path file) {
    this.file = file;
  }

  static Project read(Path file) {
    Project project = new Project(file);
    Artifact.read(
        file,
        Map.of(
            "metadata", project::readMetadata,
            "nodes", project::readNode,
            "sources", project::readNode,
            "groups", project::readGroup,
            "semantic_models", project.semantics::readModel,
            "metrics", project.semantics::readMetric));
    Matcher version = SCHEMA.matcher(project.schemaUrl);
    if (!version.find()) {
      throw new CatalogException(
          file.toString(), "is not a dbt manifest; dbt writes one to target/manifest.json");
    }
    if (Integer.parseInt(version.group(1)) < OLDEST_SCHEMA) {
      throw new CatalogException(
          file.toString(),
          "has manifest schema v%s; v%d (dbt 1.3) or later is needed"
              .formatted(version.group(1), OLDEST_SCHEMA));
    }
    project.semantics.complete(file.resolveSibling(SemanticManifest.FILE));
    return project;
  }

  List<Node> nodes(List<String> ids) {
    return ids.stream().filter(nodes::containsKey).map(nodes::get).distinct().toList();
  }

  /** The node that a generic test is about, or every node that a singular test reads. */
  List<Node> subjects(Test test) {
    if (!test.attached.isEmpty()) {
      return nodes(List.of(test.attached));
    }
    return resolve(test.model, test.parents).map(List::of).orElseGet(() -> nodes(test.parents));
  }

  /** The newest version of a model, if this is not it. */
  Optional<Node> successor(Node model) {
    return byName.getOrDefault(model.name(), List.of()).stream()
        .filter(other -> other.latest() && !model.latest() && other.scope().equals(model.scope()))
        .findFirst();
  }

  /**
   * The one node that a {@code ref()}, a {@code source()} or a relation's name means.
   *
   * @param likely ids that win when several nodes fit
   */
  Optional<Node> resolve(String reference, List<String> likely) {
    Matcher call = CALL.matcher(reference);
    List<Node> found =
        call.find() ? called(call.group(1).equals("source"), call.group(2)) : stored(reference);
    List<Node> preferred = found.stream().filter(node -> likely.contains(node.id())).toList();
    found = preferred.isEmpty() ? found : preferred;
    found = found.size() > 1 ? found.stream().filter(Node::latest).toList() : found;
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private List<Node> called(boolean source, String arguments) {
    List<String> names = new ArrayList<>();
    List<String> versions = new ArrayList<>();
    for (Matcher argument = ARGUMENT.matcher(arguments); argument.find(); ) {
      int group = argument.group(2) != null ? 2 : argument.group(3) != null ? 3 : 4;
      boolean version = "v".equals(argument.group(1)) || "version".equals(argument.group(1));
      (version ? versions : names).add(argument.group(group));
    }
    if (names.isEmpty()) {
      return List.of();
    }
    return byName.getOrDefault(names.get(names.size() - 1), List.of()).stream()
        .filter(node -> (node.kind() == Node.Kind.SOURCE) == source)
        .filter(node -> names.size() == 1 || node.scope().equals(names.get(0)))
        .filter(node -> versions.isEmpty() || versions.contains(node.version()))
        .toList();
  }

  private List<Node> stored(String relation) {
    String[] parts = relation.split("\\.", -1);
    String name = Words.lower(Fields.unquoted(parts[parts.length - 1].strip()));
    String schema = parts.length > 1 ? Fields.unquoted(parts[parts.length - 2]) : "";
    boolean anySchema = schema.isEmpty() || schema.contains("}}");
    List<Node> found =
        byRelationName.getOrDefault(name, List.of()).stream()
            .filter(node -> anySchema || schema.equalsIgnoreCase(node.relation().schema()))
            .toList();
    String database = parts.length > 2 ? Fields.unquoted(parts[0].strip()) : "";
    List<Node> there =
        found.stream()
            .filter(node -> database.equalsIgnoreCase(node.relation().database()))
            .toList();
    return there.isEmpty() ? found : there;
  }

  private void readMetadata(String key, JsonNode value) {
    if (key.equals("dbt_schema_version")) {
      schemaUrl = text(value);
    }
  }

  private void readGroup(String id, JsonNode group) {
    groupOwners.put(text(group, "name"), Node.person(group.path("owner")));
  }

  private void readNode(String id, JsonNode json) {
    String type = text(json, "resource_type");
    if (!Fields.enabled(json)) {
      return;
    }
    if (Node.RESOURCE_TYPES.contains(type)) {
      Node node = Node.read(id, json, file);
      nodes.put(id, node);
      semantics.readNode(node, json);
      constraints.put(id, Rule.ofConstraints(json));
      byName.computeIfAbsent(node.name(), unused -> new ArrayList<>()).add(node);
      byRelationName
          .computeIfAbsent(Words.lower(node.relation().name()), unused -> new ArrayList<>())
          .add(node);
    } else if (type.equals("test")) {
      tests.add(
          new Test(
              id,
              text(json, "name"),
              text(json, "attached_node"),
              String.join("", Rule.argument(json, "model")),
              texts(json.path("depends_on").path("nodes")),
              Rule.ofTest(json).orElse(null)));
    }
  }
}
