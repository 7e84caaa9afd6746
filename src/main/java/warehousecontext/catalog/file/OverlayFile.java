package warehousecontext.catalog.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.Overlay;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.yaml.YamlValue;

/** Reads a role's own catalog file, and refuses all in it that could open more. */
public final class OverlayFile {
  private static final List<String> FLAGS = List.of("pii", "hidden");

  /**
   * Flags, and what only describes. These list what is allowed, so that a key which the catalog
   * gains later cannot open more.
   */
  private static final List<String> KEYS = List.of("tables", "unlisted", "definitions");

  private static final List<String> TABLE_KEYS =
      List.of(
          "pii",
          "hidden",
          "columns",
          "description",
          "owner",
          "status",
          "use_instead",
          "synonyms",
          "notes",
          "examples");
  private static final List<String> COLUMN_KEYS = List.of("pii", "hidden", "description", "values");

  private OverlayFile() {}

  /** Reads and checks a file, or throws a {@link CatalogException}. */
  public static Overlay read(Path path) {
    YamlValue root = YamlValue.read(path);
    YamlValue.Fields fields = only(root, CatalogFile.KEYS, KEYS);
    fields
        .get("unlisted")
        .filter(value -> !value.text().equalsIgnoreCase("masked"))
        .ifPresent(value -> refuse(value, "'unlisted: " + value.text() + "'"));
    List<String> flags = new ArrayList<>();
    fields.get("unlisted").ifPresent(value -> flags.add("'unlisted: masked'"));
    for (YamlValue table : fields.entries("tables", entry -> entry)) {
      YamlValue.Fields own = only(table, TableEntry.KEYS, TABLE_KEYS);
      flags.addAll(flags(own, table.key()));
      for (YamlValue column : own.entries("columns", entry -> entry)) {
        String name = table.key() + "." + column.key();
        flags.addAll(flags(only(column, TableEntry.ColumnEntry.KEYS, COLUMN_KEYS), name));
      }
    }
    return new Overlay(new CatalogFile(root), flags);
  }

  private static List<String> flags(YamlValue.Fields fields, String name) {
    return FLAGS.stream()
        .filter(flag -> fields.get(flag).isPresent())
        .map(flag -> "'" + flag + "' on " + Words.lower(name))
        .toList();
  }

  private static YamlValue.Fields only(
      YamlValue mapping, List<String> known, List<String> allowed) {
    YamlValue.Fields fields = mapping.fields(known);
    fields
        .byKey()
        .forEach(
            (key, value) -> {
              if (!allowed.contains(key)) {
                refuse(value, "'" + key + "'");
              } else if (FLAGS.contains(key) && !value.flag()) {
                refuse(value, "'" + key + ": false'");
              }
            });
    return fields;
  }

  private static void refuse(YamlValue value, String what) {
    throw value.error(
        "a role's catalog can only hide and mask more, so it cannot have "
            + what
            + "; put that in the --catalog file");
  }
}
