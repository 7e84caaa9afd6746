package warehousecontext.catalog.dbt;

import static warehousecontext.catalog.dbt.Fields.setting;
import static warehousecontext.catalog.dbt.Fields.text;
import static warehousecontext.catalog.dbt.Fields.texts;
import static warehousecontext.catalog.dbt.Fields.unquoted;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.TagValues;
import warehousecontext.catalog.Words;
import warehousecontext.sql.TableName;

/**
 * A model, seed, snapshot or source. Text that the manifest does not give is empty.
 *
 * @param relation as the manifest writes it, with its database if it gives one
 * @param scope what qualifies the name in a reference: the source's name, or else the package
 * @param loadedAtQuery SQL and Jinja, as written
 */
record Node(
    String id,
    Kind kind,
    String scope,
    String name,
    String version,
    boolean latest,
    TableName relation,
    String description,
    String owner,
    String group,
    List<String> grain,
    boolean markedPii,
    List<Field> fields,
    List<String> parents,
    Code code,
    @Nullable Instant deprecation,
    String loadedAt,
    String loadedAtQuery,
    @Nullable Double expectedHours) {

  static final Set<String> RESOURCE_TYPES = Set.of("model", "seed", "snapshot", "source");

  private static final Map<String, Double> HOURS =
      Map.of("minute", 1.0 / 60, "hour", 1.0, "day", 24.0);

  /** In the order they apply, so that a model wins over a source that is the same table. */
  enum Kind {
    SOURCE,
    SEED,
    VIEW,
    TABLE,
    EPHEMERAL
  }

  /** A documented column. */
  record Field(String name, String description, boolean pii) {}

  /**
   * A node's SQL. A seed, a source and a Python model have none.
   *
   * @param template its SQL and Jinja as written, kept only if it is not compiled
   * @param file what an earlier compilation left beside the manifest
   */
  record Code(
      @Nullable String compiled, String template, @Nullable String file, boolean uncompiled) {
    static Code read(JsonNode json, Path manifest) {
      if (!Set.of("model", "snapshot").contains(text(json, "resource_type"))
          || text(json, "language").equals("python")) {
        return new Code(null, "", null, false);
      }
      String sql = text(json, "compiled_code", "compiled_sql");
      if (!sql.isEmpty()) {
        return new Code(sql, "", null, false);
      }
      String file =
          ModelSql.compiledFile(
              manifest, text(json, "package_name"), text(json, "original_file_path"));
      return new Code(null, text(json, "raw_code", "raw_sql"), file, true);
    }

    /** All of its text. */
    String texts() {
      return String.join("\n", Objects.toString(compiled, template), Objects.toString(file, ""));
    }
  }

  static Node read(String id, JsonNode json, Path manifest) {
    Kind kind = kind(json);
    String version = text(json, "version");
    return new Node(
        id,
        kind,
        text(json, "source_name", "package_name"),
        text(json, "name"),
        version,
        version.equals(text(json, "latest_version")),
        relation(json),
        text(json, "description"),
        meta(json, "owner").stream()
            .map(Node::person)
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse(""),
        firstText(json, "group"),
        meta(json, "grain").stream().map(Node::columnNames).findFirst().orElse(List.of()),
        flagsPii(json),
        json.path("columns").propertyStream().map(Node::field).toList(),
        texts(json.path("depends_on").path("nodes")),
        Code.read(json, manifest),
        Fields.instant(json.path("deprecation_date")).orElse(null),
        firstText(json, "loaded_at_field"),
        firstText(json, "loaded_at_query"),
        expectedHours(json));
  }

  Set<String> piiColumns() {
    return fields.stream()
        .filter(Field::pii)
        .map(field -> unquoted(field.name))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** An owner, which may be a name, a list of names, or a name with an address. */
  static String person(JsonNode owner) {
    return owner.isObject() ? text(owner, "name", "email") : String.join(", ", texts(owner));
  }

  /** Column names, from a list or from text with commas. */
  static List<String> columnNames(JsonNode value) {
    return texts(value).stream()
        .flatMap(names -> Arrays.stream(names.split(",")))
        .map(String::strip)
        .toList();
  }

  private static Kind kind(JsonNode json) {
    return switch (text(json, "resource_type")) {
      case "source" -> Kind.SOURCE;
      case "seed" -> Kind.SEED;
      default ->
          switch (text(json.path("config"), "materialized")) {
            case "ephemeral" -> Kind.EPHEMERAL;
            case "view" -> Kind.VIEW;
            default -> Kind.TABLE;
          };
    };
  }

  private static Field field(Map.Entry<String, JsonNode> column) {
    JsonNode json = column.getValue();
    String name = text(json, "name");
    return new Field(
        name.isEmpty() ? column.getKey() : name, text(json, "description"), flagsPii(json));
  }

  /** Any value but a denial is a flag, since teams also write {@code pii: high}. */
  private static boolean flagsPii(JsonNode json) {
    for (JsonNode value : meta(json, "pii", "contains_pii")) {
      if (!value.isEmpty() || !(text(value).isEmpty() || TagValues.denies(text(value)))) {
        return true;
      }
    }
    return setting(json, "tags").stream()
        .anyMatch(tags -> texts(tags).stream().anyMatch("pii"::equalsIgnoreCase));
  }

  /** The values under these keys, in any letter case, wherever {@code meta} may be. */
  private static List<JsonNode> meta(JsonNode json, String... keys) {
    List<JsonNode> values = new ArrayList<>();
    for (JsonNode meta :
        List.of(json.path("config").path("meta"), json.path("meta"), json.path("source_meta"))) {
      for (Map.Entry<String, JsonNode> entry : meta.properties()) {
        if (!entry.getValue().isNull() && List.of(keys).contains(Words.lower(entry.getKey()))) {
          values.add(entry.getValue());
        }
      }
    }
    return values;
  }

  private static String firstText(JsonNode json, String field) {
    return setting(json, field).stream().flatMap(v -> texts(v).stream()).findFirst().orElse("");
  }

  private static @Nullable Double expectedHours(JsonNode json) {
    for (String threshold : List.of("warn_after", "error_after")) {
      for (JsonNode freshness : setting(json, "freshness")) {
        JsonNode after = freshness.path(threshold);
        Double unit = HOURS.get(text(after, "period"));
        if (unit != null && after.path("count").asDouble() > 0) {
          return unit * after.path("count").asDouble();
        }
      }
    }
    return null;
  }

  private static TableName relation(JsonNode json) {
    String database = unquoted(text(json, "database"));
    return new TableName(
        database.isEmpty() ? null : database,
        unquoted(text(json, "schema")),
        unquoted(text(json, "identifier", "alias", "name")));
  }
}
