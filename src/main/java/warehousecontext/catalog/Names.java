package warehousecontext.catalog;

import static java.util.stream.Collectors.joining;
import static warehousecontext.catalog.Words.lower;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/**
 * Finds the table that a name means: strictly for SQL, and forgivingly for names that people type
 * in files and tool arguments.
 */
final class Names {

  private final Metadata metadata;
  private final Dialect dialect;
  private final CaseRule rule;
  private final Map<String, List<TableName>> byLowerName = new HashMap<>();
  private final Map<TableName, List<TableName>> byKey = new HashMap<>();
  private final Set<TableName> ungranted = new HashSet<>();
  private final Set<SchemaName> served;

  Names(Metadata metadata, Dialect dialect) {
    this.metadata = metadata;
    this.dialect = dialect;
    this.rule = dialect.caseRule();
    this.served = Set.copyOf(metadata.schemas());
    for (Table table : metadata.tables()) {
      TableName name = table.name();
      if (!table.restrictions().granted()) {
        ungranted.add(name);
      }
      byKey.computeIfAbsent(key(name), unused -> new ArrayList<>(1)).add(name);
      byLowerName.computeIfAbsent(lower(name.name()), unused -> new ArrayList<>(1)).add(name);
    }
  }

  SchemaName defaultSchema() {
    return metadata.schemas().get(0);
  }

  boolean served(TableName name) {
    return served.contains(name.in()) && !ungranted.contains(name);
  }

  String display(TableName name) {
    return name.in().equals(defaultSchema()) ? dialect.identifier(name.name()) : qualified(name);
  }

  String qualified(TableName name) {
    return name.parts().stream().map(dialect::identifier).collect(joining("."));
  }

  /**
   * The table that SQL means by {@code [[database.]schema.]table}, read from the schema {@code
   * here}.
   */
  Optional<TableName> strictly(List<Identifier> path, SchemaName here) {
    return strictly(inFull(path, database(here), here.name()));
  }

  /** The same for an agent's SQL. MySQL can keep two tables that differ only in case. */
  Optional<TableName> strictly(List<Identifier> path) {
    if (path.size() > 3) {
      return Optional.empty();
    }
    List<Identifier> full = inFull(path);
    Identifier schema = full.get(1);
    Identifier name = full.get(2);
    List<TableName> found =
        byKey.getOrDefault(
            new TableName(rule.key(full.get(0)), rule.key(schema), rule.key(name)), List.of());
    return found.stream()
        .filter(
            table ->
                found.size() == 1
                    || (table.schema().equals(schema.text()) && table.name().equals(name.text())))
        .findFirst();
  }

  /** A bare name is in the default schema, and a schema alone in the connection's own database. */
  private List<Identifier> inFull(List<Identifier> path) {
    SchemaName home = defaultSchema();
    return inFull(path, path.size() == 1 ? database(home) : metadata.database(), home.name());
  }

  /** The name with these in place of the parts that it leaves out. */
  private static List<Identifier> inFull(List<Identifier> path, String database, String schema) {
    List<Identifier> full = new ArrayList<>(path);
    if (full.size() == 1) {
      full.add(0, Identifier.exact(schema));
    }
    if (full.size() == 2) {
      full.add(0, Identifier.exact(database));
    }
    return full;
  }

  private TableName key(TableName name) {
    return new TableName(
        rule.key(database(name.in())), rule.key(name.schema()), rule.key(name.name()));
  }

  private String database(SchemaName schema) {
    return schema.databaseOr(metadata.database());
  }

  /** The tables of any schema that have this name in any letter case. */
  List<TableName> anywhere(String name) {
    return byLowerName.getOrDefault(lower(name), List.of());
  }

  /** The tables that {@code [[database.]schema.]table} may mean, in any letter case. */
  List<TableName> loosely(List<Identifier> parts) {
    if (parts.size() > 3) {
      return List.of();
    }
    List<Identifier> full = inFull(parts);
    return anywhere(full.get(2).text()).stream()
        .filter(table -> table.schema().equalsIgnoreCase(full.get(1).text()))
        .filter(table -> database(table.in()).equalsIgnoreCase(full.get(0).text()))
        .toList();
  }

  /** The one of several names, equal but for letter case, that {@code parts} spells. */
  Optional<TableName> best(List<Identifier> parts, List<TableName> candidates) {
    List<TableName> found = narrow(parts.get(parts.size() - 1), candidates, TableName::name);
    if (found.size() > 1 && parts.size() > 1) {
      found = narrow(parts.get(parts.size() - 2), found, TableName::schema);
    }
    if (parts.size() > 2) {
      found = narrow(parts.get(0), found, table -> database(table.in()));
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** The columns that a typed name may mean, in any letter case. */
  static List<Column> columns(Collection<Column> columns, String written) {
    List<Column> found = named(columns, written);
    List<Identifier> parts = found.isEmpty() ? Identifier.parse(written) : List.of();
    return parts.size() == 1 ? named(columns, parts.get(0).text()) : found;
  }

  /** The one column that a typed name means. */
  Optional<Column> column(Collection<Column> columns, String written) {
    for (Column column : columns) {
      if (column.name().equals(written)) {
        return Optional.of(column);
      }
    }
    List<Identifier> parts = Identifier.parse(written);
    Identifier name = parts.size() == 1 ? parts.get(0) : Identifier.exact(written);
    List<Column> found = narrow(name, columns(columns, written), Column::name);
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private static List<Column> named(Collection<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
  }

  /** Prefers the exact spelling, then what SQL would mean by the name. */
  private <T> List<T> narrow(Identifier name, List<T> candidates, Function<T, String> stored) {
    if (candidates.size() < 2) {
      return candidates;
    }
    List<T> exact = candidates.stream().filter(c -> stored.apply(c).equals(name.text())).toList();
    return exact.isEmpty()
        ? candidates.stream().filter(c -> rule.matches(name, stored.apply(c))).toList()
        : exact;
  }
}
