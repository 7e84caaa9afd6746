package warehousecontext.warehouse.snowflake;

import static warehousecontext.catalog.Words.lower;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.parse.UnlistedCalls;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.SchemaChoice;
import warehousecontext.warehouse.Statements;

/**
 * Makes one reading: of the session's database, of those with a served schema, and of any other
 * that the served tables, dbt or the catalog file lead to.
 */
final class MetadataReader {
  /** Built-in functions that SHOW FUNCTIONS need not list. */
  private static final String SNOWFLAKES_OWN = "snowflake\\.\\w+\\.\\w+|system\\$\\w+|generator";

  /** The start of {@code database.schema.table} or {@code database..table}. */
  private static final Pattern DATABASE =
      Pattern.compile("(?<![\\w$])(%1$s)\\s*+\\.\\s*+%1$s?+\\s*+\\.".formatted(Sql.NAME));

  private final Connection connection;
  private final Session session;
  private final String own;
  private final ReadingDraft draft;

  /** The other databases that the role sees. */
  private final Set<String> others = new TreeSet<>();

  /** The schemas of each database that has been looked at. */
  private final Map<String, List<String>> schemas = new LinkedHashMap<>();

  private final Set<String> read = new HashSet<>();

  MetadataReader(Connection connection, Session session, ReadingDraft draft) {
    this.connection = connection;
    this.session = session;
    this.own = session.requireDatabase();
    this.draft = draft;
  }

  /**
   * Reads it all.
   *
   * @param wanted the values of {@code --schema}
   * @param named the words of the names in dbt and the catalog file, in lower case
   * @param obstacle why no table may be queried, if none may
   */
  Metadata read(List<String> wanted, Set<String> named, Optional<String> obstacle)
      throws SQLException {
    listOwnSchemasAndOtherDatabases();
    List<SchemaName> served = served(wanted);
    Set<String> serving = new LinkedHashSet<>(List.of(own));
    served.forEach(schema -> serving.add(schema.databaseOr(own)));
    for (Set<String> due = serving; !due.isEmpty(); due = unreadSources(served, named)) {
      for (String database : due) {
        readDatabase(database, served);
      }
    }
    SemanticSql.defineAll(draft, metadata(served).tables());
    Metadata listed = metadata(served);
    draft.withholdViewsOfUnlisted(listed.tables());
    addUserFunctions(listed.tables());
    addStatuses(listed);
    obstacle.ifPresent(
        why -> listed.tables().forEach(t -> draft.builder.table(t.name()).withheld(why)));
    return metadata(served);
  }

  /** Those of the databases that were read, and of the first 10,000 tables of the account. */
  static List<SchemaName> schemasWithTables(Connection connection, Metadata metadata)
      throws SQLException {
    Set<SchemaName> found = new LinkedHashSet<>(metadata.schemasWithTables());
    Statements.forEachRow(
        connection,
        "SHOW TERSE OBJECTS IN ACCOUNT LIMIT " + Show.PAGE,
        row -> {
          String database = row.getString("database_name");
          String schema = row.getString("schema_name");
          if (!database.equals("SNOWFLAKE") && !schema.equals("INFORMATION_SCHEMA")) {
            found.add(SchemaName.of(metadata.database(), database, schema));
          }
        });
    return List.copyOf(found);
  }

  private void listOwnSchemasAndOtherDatabases() throws SQLException {
    List<String> names = new ArrayList<>();
    Statements.forEachRow(
        connection,
        schemataOf(own)
            + " UNION ALL SELECT NULL, DATABASE_NAME FROM %s ORDER BY 1"
                .formatted(Sql.information(own, "DATABASES")),
        row -> {
          String schema = row.getString(1);
          if (schema == null) {
            others.add(row.getString(2));
          } else {
            names.add(schema);
          }
        });
    others.removeAll(List.of(own, "SNOWFLAKE"));
    schemas.put(own, names);
  }

  private List<SchemaName> served(List<String> wanted) throws SQLException {
    String home =
        wanted.isEmpty()
            ? session.requireSchema(schemasOf(own))
            : Objects.requireNonNullElse(session.schema(), "PUBLIC");
    SchemaChoice choice = new SchemaChoice(wanted, own, home);
    for (String database :
        choice.otherDatabases(Stream.concat(Stream.of(own), others.stream()).toList())) {
      schemasOf(database);
    }
    List<SchemaName> stored = new ArrayList<>();
    schemas.forEach(
        (database, names) -> names.forEach(name -> stored.add(SchemaName.of(own, database, name))));
    return choice.among(stored);
  }

  /** A database can be listed and still be unusable, as when its share has been withdrawn. */
  private List<String> schemasOf(String database) throws SQLException {
    if (!schemas.containsKey(database)) {
      try {
        schemas.put(database, Statements.texts(connection, schemataOf(database) + " ORDER BY 1"));
      } catch (SQLException e) {
        Errors.throwUnlessRejection(e);
        draft.unlisted(database, "the schemas of " + Sql.name(database), e);
        schemas.put(database, List.of());
      }
    }
    return Objects.requireNonNull(schemas.get(database));
  }

  private static String schemataOf(String database) {
    return "SELECT SCHEMA_NAME, CATALOG_NAME FROM %s WHERE SCHEMA_NAME <> 'INFORMATION_SCHEMA'"
        .formatted(Sql.information(database, "SCHEMATA"));
  }

  private void readDatabase(String database, List<SchemaName> served) throws SQLException {
    read.add(database);
    List<String> names = schemasOf(database);
    if (!names.isEmpty()) {
      new DatabaseReader(connection, own, database, names, draft).read(served);
    }
  }

  /** The databases that are not read yet, and that the served or named tables lead to. */
  private Set<String> unreadSources(List<SchemaName> served, Set<String> named) {
    if (read.containsAll(others)) {
      return Set.of();
    }
    Metadata metadata = metadata(served);
    Set<TableName> reached =
        Sources.reachedFrom(
            metadata, table -> served.contains(table.in()) || named.contains(lower(table.name())));
    Set<String> words = new HashSet<>(named);
    reached.forEach(table -> words.add(lower(table.in().databaseOr(own))));
    metadata.tables().stream()
        .filter(table -> reached.contains(table.name()))
        .flatMap(table -> Stream.ofNullable(table.sources().viewSql()))
        .flatMap(sql -> DATABASE.matcher(sql).results())
        .forEach(name -> words.add(lower(Sql.stored(name.group(1)))));
    return others.stream()
        .filter(database -> !read.contains(database) && words.contains(lower(database)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * FUNCTIONS has only those that the role may call, and a view may call others. None can stand in
   * for a built-in one, which a bare name always means.
   */
  private void addUserFunctions(List<Table> tables) throws SQLException {
    Set<String> called = UnlistedCalls.of(tables, Sql.dialect());
    called.removeIf(name -> name.matches(SNOWFLAKES_OWN));
    for (String name : listedFunctions(tables)) {
      draft.builder.userFunction(name);
      called.remove(lower(name));
    }
    if (!called.isEmpty()) {
      Statements.forEachRow(
          connection,
          "SHOW FUNCTIONS",
          row -> {
            if ("Y".equals(row.getString("is_builtin"))) {
              called.remove(lower(row.getString("name")));
            }
          });
    }
    called.forEach(draft.builder::userFunction);
  }

  /** Those of each database whose tables were read, as a dbt model there may call them. */
  private List<String> listedFunctions(List<Table> tables) throws SQLException {
    return Statements.texts(
        connection,
        Stream.concat(
                Stream.of(own),
                tables.stream()
                    .filter(t -> t.restrictions().granted())
                    .map(t -> t.name().in().databaseOr(own)))
            .distinct()
            .map(database -> "SELECT FUNCTION_NAME FROM " + Sql.information(database, "FUNCTIONS"))
            .collect(Collectors.joining(" UNION ALL ")));
  }

  private void addStatuses(Metadata listed) throws SQLException {
    try {
      Certifications.of(connection, listed)
          .forEach((name, status) -> draft.builder.find(name).ifPresent(t -> t.status(status)));
    } catch (SQLException e) {
      // Each table still gets its status with its tags.
      Errors.throwUnlessRejection(e);
    }
  }

  private Metadata metadata(List<SchemaName> served) {
    return draft.builder.serving(own, served);
  }
}
