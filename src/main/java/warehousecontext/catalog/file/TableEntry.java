package warehousecontext.catalog.file;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.yaml.YamlValue;
import warehousecontext.sql.Identifier;

/** What the catalog file says of one table, with names as they were typed. */
record TableEntry(
    int line,
    String name,
    @Nullable String description,
    @Nullable String owner,
    @Nullable Status status,
    @Nullable String useInstead,
    List<String> grain,
    List<String> synonyms,
    @Nullable List<String> upstream,
    @Nullable String timeColumn,
    @Nullable String freshnessColumn,
    @Nullable Double expectedFreshnessHours,
    List<String> notes,
    @Nullable Boolean pii,
    boolean hidden,
    List<ColumnEntry> columns,
    List<Metric> metrics,
    List<Example> examples) {

  static final List<String> KEYS =
      List.of(
          "description",
          "owner",
          "status",
          "use_instead",
          "grain",
          "synonyms",
          "upstream",
          "time_column",
          "freshness_column",
          "expected_freshness_hours",
          "notes",
          "pii",
          "hidden",
          "columns",
          "metrics",
          "examples");
  static final List<String> METRIC_KEYS = List.of("sql", "description");
  static final List<String> EXAMPLE_KEYS = List.of("question", "sql");

  /** What the catalog file says of one column. */
  record ColumnEntry(
      int line,
      String name,
      @Nullable String description,
      @Nullable String references,
      Map<String, String> values,
      @Nullable String sql,
      @Nullable Boolean pii,
      boolean match,
      boolean hidden) {

    static final List<String> KEYS =
        List.of("description", "references", "values", "sql", "match", "pii", "hidden");

    static ColumnEntry read(YamlValue column) {
      YamlValue.Fields fields = column.fields(KEYS);
      String references = fields.text("references");
      if (references != null && Identifier.parse(references).size() < 2) {
        throw fields
            .required("references")
            .error("'references' must be table.column, not '" + references + "'");
      }
      boolean match = Boolean.TRUE.equals(fields.flag("match"));
      if (match && Boolean.FALSE.equals(fields.flag("pii"))) {
        throw fields
            .required("match")
            .error("'match: true' keeps a column masked, so it cannot have 'pii: false'");
      }
      return new ColumnEntry(
          column.line(),
          column.key(),
          fields.text("description"),
          references,
          fields.get("values").map(ColumnEntry::codes).orElse(Map.of()),
          fields.text("sql"),
          fields.flag("pii"),
          match,
          Boolean.TRUE.equals(fields.flag("hidden")));
    }

    /** The flag that it raises to keep data back, if any. */
    Optional<String> flag() {
      return raised(pii, hidden).or(() -> Optional.of("match: true").filter(unused -> match));
    }

    private static Map<String, String> codes(YamlValue values) {
      Map<String, String> codes = new LinkedHashMap<>();
      if (values.isList()) {
        values.items().forEach(code -> codes.put(code.text(), ""));
      } else {
        values.entries().forEach(code -> codes.put(code.key(), code.isBlank() ? "" : code.text()));
      }
      return codes;
    }
  }

  static TableEntry read(YamlValue table) {
    YamlValue.Fields fields = table.fields(KEYS);
    fields.get("metrics").ifPresent(CatalogFile::refuseNamesEqualButForCase);
    return new TableEntry(
        table.line(),
        table.key(),
        fields.text("description"),
        fields.text("owner"),
        fields.get("status").map(status -> status.oneOf(Status.class)).orElse(null),
        fields.text("use_instead"),
        fields.get("grain").map(TableEntry::oneOrMore).orElse(List.of()),
        fields.items("synonyms", YamlValue::text),
        fields.get("upstream").isPresent() ? fields.items("upstream", YamlValue::text) : null,
        fields.text("time_column"),
        fields.text("freshness_column"),
        fields.get("expected_freshness_hours").map(YamlValue::positiveNumber).orElse(null),
        fields.items("notes", YamlValue::text),
        fields.flag("pii"),
        Boolean.TRUE.equals(fields.flag("hidden")),
        fields.entries("columns", ColumnEntry::read),
        fields.entries("metrics", TableEntry::metric),
        fields.items("examples", TableEntry::example));
  }

  /** The first flag that it raises to keep data back, on the table or on a column. */
  Optional<String> flag() {
    return raised(pii, hidden)
        .or(() -> columns.stream().flatMap(column -> column.flag().stream()).findFirst());
  }

  /** Whether it hides its table or any column. */
  boolean hidesAnything() {
    return hidden || columns.stream().anyMatch(ColumnEntry::hidden);
  }

  private static Optional<String> raised(@Nullable Boolean pii, boolean hidden) {
    if (hidden) {
      return Optional.of("hidden: true");
    }
    return Boolean.TRUE.equals(pii) ? Optional.of("pii: true") : Optional.empty();
  }

  private static List<String> oneOrMore(YamlValue value) {
    return value.oneOrMore().stream().map(YamlValue::text).toList();
  }

  private static Metric metric(YamlValue metric) {
    YamlValue.Fields fields = metric.fields(METRIC_KEYS);
    return new Metric(metric.key(), fields.required("sql").text(), fields.text("description"));
  }

  private static Example example(YamlValue example) {
    YamlValue.Fields fields = example.fields(EXAMPLE_KEYS);
    return new Example(fields.required("question").text(), fields.required("sql").text());
  }
}
