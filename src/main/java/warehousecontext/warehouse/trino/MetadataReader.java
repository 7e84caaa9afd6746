package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Additions;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Backend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.SchemaChoice;

/**
 * One reading: the served schemas, and for tracing every schema that their views, dbt or the
 * catalog file name, in whatever catalog.
 */
final class MetadataReader {
  private static final String SOURCE_AWAY =
      "It is made from a catalog that Trino cannot read now, so its personal data is unknown.";

  private final InformationSchema source;
  private final Findings findings;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final Map<TableName, String> versions = new HashMap<>();
  private final Set<SchemaName> asked = new HashSet<>();
  private final Set<SchemaName> unreadable = new HashSet<>();

  MetadataReader(InformationSchema source, Findings findings) {
    this.source = source;
    this.findings = findings;
  }

  /**
   * Reads it all.
   *
   * @param named see {@link Backend#alsoRead}
   */
  Reading read(SchemaChoice choice, Set<String> named) throws SQLException {
    String own = source.ownCatalog();
    List<String> catalogs = source.catalogs();
    if (!catalogs.contains(own)) {
      throw new Refusal(
          Refusal.Code.UNAVAILABLE,
          "The catalog %s does not exist, or this user may not use it. Give DATABASE_URL one of: %s."
              .formatted(own, String.join(", ", catalogs)));
    }
    List<SchemaName> stored = new ArrayList<>(source.schemas(own));
    List<String> chosen = choice.otherDatabases(catalogs);
    for (String catalog : catalogs) {
      if (!catalog.equals(own) && (chosen.contains(catalog) || named.contains(catalog))) {
        stored.addAll(schemasIfReachable(catalog));
      }
    }
    List<SchemaName> served = choice.among(stored);
    List<SchemaName> wanted = new ArrayList<>(served);
    stored.stream().filter(schema -> named.contains(schema.name())).forEach(wanted::add);
    readNew(wanted, served);
    while (readNew(sourceSchemas(catalogs), served) || addUnseenSources()) {
      // Each may have brought in views with sources of their own.
    }
    List<Table> all = tables.values().stream().map(this::withheldUnlessTraceable).toList();
    return new Reading(
        new Metadata(own, served, all, Set.of(), Set.of(), Additions.NONE), versions);
  }

  /** One catalog whose database is down must not stop a pattern over them all. */
  private List<SchemaName> schemasIfReachable(String catalog) throws SQLException {
    try {
      return source.schemas(catalog);
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      return List.of();
    }
  }

  /** Returns whether any of these had not been asked for. */
  private boolean readNew(List<SchemaName> wanted, List<SchemaName> served) throws SQLException {
    Map<String, List<SchemaName>> byCatalog =
        wanted.stream()
            .filter(asked::add)
            .collect(
                groupingBy(s -> s.databaseOr(source.ownCatalog()), LinkedHashMap::new, toList()));
    for (Map.Entry<String, List<SchemaName>> some : byCatalog.entrySet()) {
      try {
        for (Table table : source.tablesIn(some.getKey(), some.getValue())) {
          versions.put(table.name(), InformationSchema.version(table));
          tables.put(table.name(), findings.applyTo(table));
        }
      } catch (SQLException e) {
        Errors.throwUnlessRejection(e);
        if (some.getValue().contains(served.get(0))) {
          throw e;
        }
        unreadable.addAll(some.getValue());
      }
    }
    return !byCatalog.isEmpty();
  }

  private List<SchemaName> sourceSchemas(List<String> catalogs) {
    return sources()
        .map(TableName::in)
        .filter(schema -> catalogs.contains(schema.databaseOr(source.ownCatalog())))
        .toList();
  }

  /** Returns whether there was any to add. */
  private boolean addUnseenSources() {
    List<Table> unseen =
        sources()
            .filter(name -> !tables.containsKey(name))
            .flatMap(name -> findings.unseen(name).stream())
            .toList();
    unseen.forEach(table -> tables.put(table.name(), table));
    return !unseen.isEmpty();
  }

  private Stream<TableName> sources() {
    return tables.values().stream()
        .flatMap(table -> table.sources().upstream().stream())
        .distinct();
  }

  private Table withheldUnlessTraceable(Table table) {
    return table.sources().upstream().stream().map(TableName::in).anyMatch(unreadable::contains)
        ? table.toBuilder().withheld(SOURCE_AWAY).build()
        : table;
  }
}
