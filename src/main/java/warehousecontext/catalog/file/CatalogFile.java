package warehousecontext.catalog.file;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Definition;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.yaml.YamlValue;
import warehousecontext.sql.Identifier;

/** The curated YAML file, as a layer. It is checked whole when read, before any warehouse is. */
public final class CatalogFile implements Layer {

  static final List<String> KEYS = List.of("definitions", "tables", "unlisted", "tools");
  static final List<String> TOOL_KEYS = List.of("description", "sql", "parameters");
  static final List<String> PARAMETER_KEYS = List.of("type", "description");

  private static final Set<String> BUILT_IN_TOOLS =
      Set.of(
          "list_tables",
          "describe_table",
          "table_lineage",
          "table_freshness",
          "sample_rows",
          "run_query",
          "export_query",
          "add_table_note");

  /** What becomes of a column without an entry. */
  private enum Unlisted {
    OPEN,
    MASKED
  }

  private final String name;
  private final Unlisted unlisted;
  private final List<Definition> definitions;
  private final List<TableEntry> tables;
  private final List<CatalogTool> tools;

  CatalogFile(YamlValue root) {
    this.name = root.file();
    YamlValue.Fields fields = root.fields(KEYS);
    // A file caught half written looks like this, and must not lift every flag.
    if (fields.byKey().values().stream().allMatch(YamlValue::isBlank)) {
      throw new CatalogException(
          name, 1, "the catalog is empty; the least it can be is tables: {}");
    }
    fields.get("tools").ifPresent(CatalogFile::refuseNamesEqualButForCase);

    this.unlisted =
        fields.get("unlisted").map(value -> value.oneOf(Unlisted.class)).orElse(Unlisted.OPEN);
    this.definitions =
        fields.entries("definitions", term -> new Definition(term.key(), term.text()));
    this.tables = fields.entries("tables", TableEntry::read);
    this.tools = fields.entries("tools", CatalogFile::tool);
  }

  /** Reads and checks a file, or throws a {@link CatalogException}. */
  public static CatalogFile read(Path file) {
    return new CatalogFile(YamlValue.read(file));
  }

  /** Checks YAML text, or throws a {@link CatalogException} that calls it {@code name}. */
  public static CatalogFile parse(String name, String text) {
    return new CatalogFile(YamlValue.parse(name, text.getBytes(StandardCharsets.UTF_8)));
  }

  @Override
  public List<CatalogTool> tools() {
    return tools;
  }

  @Override
  public Set<String> names() {
    List<@Nullable String> written = new ArrayList<>();
    for (TableEntry table : tables) {
      written.add(table.name());
      written.add(table.useInstead());
      written.addAll(Objects.requireNonNullElse(table.upstream(), List.of()));
      table.columns().forEach(column -> written.add(column.references()));
    }
    return written.stream()
        .filter(Objects::nonNull)
        .flatMap(name -> Identifier.parse(name).stream())
        .map(part -> Words.lower(part.text()))
        .collect(Collectors.toSet());
  }

  @Override
  public void applyTo(Draft draft) {
    definitions.forEach(draft::define);
    Curation curation = new Curation(draft, name);
    curation.apply(tables);
    if (unlisted == Unlisted.MASKED) {
      curation.closeUnlisted();
    }
  }

  static void refuseNamesEqualButForCase(YamlValue mapping) {
    Map<String, YamlValue> seen = new HashMap<>();
    for (YamlValue entry : mapping.entries()) {
      YamlValue first = seen.putIfAbsent(Words.lower(entry.key()), entry);
      if (first != null) {
        throw entry.error("duplicate key '" + entry.key() + "', first on line " + first.line());
      }
    }
  }

  private static CatalogTool tool(YamlValue tool) {
    if (!tool.key().matches("[A-Za-z0-9_-]{1,64}")) {
      throw tool.error(
          "the tool name '" + tool.key() + "' must be at most 64 letters, digits, _ and -");
    }
    if (BUILT_IN_TOOLS.contains(Words.lower(tool.key()))) {
      throw tool.error("'" + tool.key() + "' is a built-in tool; choose another name");
    }
    YamlValue.Fields fields = tool.fields(TOOL_KEYS);
    fields.get("parameters").ifPresent(CatalogFile::refuseNamesEqualButForCase);
    return new CatalogTool(
        tool.key(),
        fields.required("description").text(),
        fields.required("sql").text(),
        fields.entries("parameters", CatalogFile::parameter));
  }

  private static CatalogTool.Parameter parameter(YamlValue parameter) {
    if (!parameter.key().matches("[A-Za-z_][A-Za-z0-9_]{0,63}")) {
      throw parameter.error(
          "the parameter name '%s' must be at most 64 letters, digits and _, and not start with a digit"
              .formatted(parameter.key()));
    }
    YamlValue.Fields fields = parameter.fields(PARAMETER_KEYS);
    return new CatalogTool.Parameter(
        parameter.key(),
        fields.required("type").oneOf(CatalogTool.Type.class),
        fields.text("description"));
  }
}
