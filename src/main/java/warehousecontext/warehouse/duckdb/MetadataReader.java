package warehousecontext.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.SchemaChoice;
import warehousecontext.warehouse.process.Row;
import warehousecontext.warehouse.process.Session;

/** Reads every schema of the attached file, in a fixed number of queries. */
final class MetadataReader {
  /** DuckDB's own figure still includes deleted rows, so up to this many tables are counted. */
  private static final int COUNTED_TABLES = 200;

  private static final Pattern STAR =
      Pattern.compile("(?:SELECT |DISTINCT |[,)] |\\.)\\*|COLUMNS\\(");

  private final Session session;
  private final String database;
  private final String inFile;
  private final NamedTypes namedTypes = new NamedTypes();
  private final Map<Long, TableBuilder> tables = new LinkedHashMap<>();

  /** Wide warehouses repeat the same few columns, which can share one object. */
  private final Map<List<String>, Column> distinctColumns = new HashMap<>();

  MetadataReader(Session session) throws SQLException {
    this.session = session;
    this.database = session.texts(Sql.ATTACHED_NAME).get(0);
    this.inFile = " WHERE database_name = " + Sql.string(database);
  }

  Metadata read(List<String> wantedSchemas) throws SQLException {
    List<String> schemas = schemas(wantedSchemas.isEmpty() ? List.of("main") : wantedSchemas);
    readTables(schemas);
    readViews();
    readColumns();
    readKeys();
    readForeignKeys();
    // A view that has never been bound, and cannot be, has no columns.
    List<Table> all =
        tables.values().stream()
            .map(TableBuilder::build)
            .filter(table -> !table.columns().isEmpty())
            .toList();
    Additions types = namedTypes.read(session, database, schemas.get(0));
    return new Metadata(database, schemas, all, macros()).with(Set.of(), types);
  }

  private List<String> schemas(List<String> wanted) throws SQLException {
    String sql = "SELECT schema_name FROM duckdb_schemas()" + inFile + " ORDER BY 1";
    return new SchemaChoice(wanted, database, "main").amongOwn(session.texts(sql));
  }

  private void readTables(List<String> served) throws SQLException {
    Map<Long, TableName> toCount = new LinkedHashMap<>();
    String sql =
        "SELECT table_oid, schema_name, table_name, comment, estimated_size FROM duckdb_tables()"
            + inFile
            + " ORDER BY 2, 3";
    for (Row row : session.ask(sql)) {
      long estimate = row.number(4);
      add(row).rowCount(estimate);
      if (estimate > 0 && served.contains(row.text(1))) {
        toCount.put(row.number(0), name(row));
      }
    }
    if (!toCount.isEmpty()) {
      String counts =
          toCount.entrySet().stream()
              .limit(COUNTED_TABLES)
              .map(
                  table ->
                      "SELECT "
                          + table.getKey()
                          + ", count(*) FROM "
                          + Sql.name(database, table.getValue()))
              .collect(joining(" UNION ALL "));
      try {
        session.ask(counts).forEach(row -> table(row).rowCount(row.number(1)));
      } catch (SQLException damaged) {
        // The estimates stand, and only a query on the table that cannot be read fails.
      }
    }
  }

  private void readViews() throws SQLException {
    List<TableName> unbound = new ArrayList<>();
    String sql =
        "SELECT view_oid, schema_name, view_name, comment, sql, column_count IS NULL"
            + " FROM duckdb_views()"
            + inFile
            + " ORDER BY 2, 3";
    for (Row row : session.ask(sql)) {
      add(row).kind(Table.Kind.VIEW).viewSql(row.text(4));
      if (row.isTrue(5) || STAR.matcher(row.text(4)).find()) {
        unbound.add(name(row));
      }
    }
    unbound.forEach(this::rebind);
  }

  /** Until a view is bound, DuckDB lists the columns that it had when it was made, if any. */
  private void rebind(TableName view) {
    try {
      session.ask("DESCRIBE " + Sql.name(database, view));
    } catch (SQLException broken) {
      // It keeps its old columns, and a query on it gets this error.
    }
  }

  private void readColumns() throws SQLException {
    String sql =
        "SELECT table_oid, column_name, data_type, comment, generation_expression"
            + " FROM duckdb_columns()"
            + inFile
            + " AND column_name IS NOT NULL ORDER BY table_oid, column_index";
    for (Row row : session.ask(sql)) {
      List<String> parts =
          Arrays.asList(row.text(1), row.text(2), row.textOrNull(3), row.textOrNull(4));
      table(row).column(distinctColumns.computeIfAbsent(parts, MetadataReader::column));
      namedTypes.column(table(row).name(), row.text(1), row.text(2));
    }
  }

  /**
   * An enum's labels are data. Taken out of its type, they can be withheld if they are personal.
   */
  private static Column column(List<String> parts) {
    Type type = Type.parse(parts.get(1));
    return Column.of(parts.get(0), type.withoutEnumLabels())
        .withValues(Type.enumLabels(type.text()))
        .withDescription(parts.get(2))
        .withGeneratedAs(parts.get(3));
  }

  private void readKeys() throws SQLException {
    String sql =
        "SELECT table_oid, constraint_column_names FROM duckdb_constraints()"
            + inFile
            + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE')"
            + " ORDER BY constraint_type, constraint_index";
    for (Row row : session.ask(sql)) {
      table(row).key(stored(table(row).build(), row.texts(1)));
    }
  }

  /** DuckDB keeps a foreign key within one schema, and its names as they were typed. */
  private void readForeignKeys() throws SQLException {
    Map<TableName, Table> byKey = new HashMap<>();
    for (TableBuilder builder : tables.values()) {
      Table table = builder.build();
      byKey.put(new TableName(table.name().schema(), key(table.name().name())), table);
    }
    String sql =
        "SELECT table_oid, schema_name, referenced_table, constraint_column_names,"
            + " referenced_column_names FROM duckdb_constraints()"
            + inFile
            + " AND constraint_type = 'FOREIGN KEY' ORDER BY constraint_index";
    for (Row row : session.ask(sql)) {
      Table target = byKey.get(new TableName(row.text(1), key(row.text(2))));
      if (target != null) {
        List<String> from = stored(table(row).build(), row.texts(3));
        List<String> to = stored(target, row.texts(4));
        table(row).foreignKey(new ForeignKey(from, target.name(), to));
      }
    }
  }

  private Set<String> macros() throws SQLException {
    Set<String> names = new HashSet<>();
    session
        .ask("SELECT function_name FROM duckdb_functions()" + inFile)
        .forEach(row -> names.add(row.text(0).toLowerCase(Locale.ROOT)));
    return names;
  }

  /** From a row that starts with an id, a schema, a name and a comment. */
  private TableBuilder add(Row row) {
    TableBuilder table = Table.builder(name(row)).description(row.textOrNull(3));
    tables.put(row.number(0), table);
    return table;
  }

  private TableBuilder table(Row row) {
    return Objects.requireNonNull(tables.get(row.number(0)));
  }

  private static TableName name(Row row) {
    return new TableName(row.text(1), row.text(2));
  }

  private static List<String> stored(Table table, List<String> typed) {
    List<String> names = new ArrayList<>();
    for (String name : typed) {
      names.add(
          table.columns().stream()
              .map(Column::name)
              .filter(column -> key(column).equals(key(name)))
              .findFirst()
              .orElse(name));
    }
    return names;
  }

  private static String key(String name) {
    return Dialect.named("duckdb").caseRule().key(name);
  }
}
