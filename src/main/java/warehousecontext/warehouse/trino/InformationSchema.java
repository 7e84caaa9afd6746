package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.groupingBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.MetadataBuilder;
import warehousecontext.warehouse.Statements;

/** What the catalogs say of themselves. Each question is one statement for each catalog. */
record InformationSchema(Connection connection, String ownCatalog) {
  /**
   * Trino's own, its connectors', and those of the databases behind them. Iceberg's {@code system}
   * lists every table of the catalog, hidden or not.
   */
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "performance_schema", "sys", "system");

  /**
   * {@code information_schema} passes a materialized view off as a table, and some connectors list
   * each column once for every schema that is asked for.
   */
  private static final String DEFINITIONS =
      """
      SELECT DISTINCT table_schema, table_name, 'column', ordinal_position, column_name, data_type, comment
      FROM %1$s.information_schema.columns WHERE %2$s
      UNION ALL SELECT table_schema, table_name, 'view', 0, NULL, NULL, NULL
      FROM %1$s.information_schema.tables WHERE table_type = 'VIEW' AND %2$s
      UNION ALL SELECT table_schema, table_name, 'view', 1, view_definition, NULL, NULL
      FROM %1$s.information_schema.views WHERE %2$s
      UNION ALL SELECT table_schema, table_name, 'materialized', 2, definition, storage_schema, storage_table
      FROM (SELECT schema_name AS table_schema, name AS table_name, * FROM system.metadata.materialized_views)
      WHERE catalog_name = %3$s AND %2$s
      ORDER BY 1, 2, 4
      """;

  List<String> catalogs() throws SQLException {
    return Statements.texts(connection, "SHOW CATALOGS").stream()
        .filter(name -> !name.equals("system"))
        .toList();
  }

  List<SchemaName> schemas(String catalog) throws SQLException {
    return notSystems(
        catalog, Statements.texts(connection, "SHOW SCHEMAS FROM " + Sql.DIALECT.quote(catalog)));
  }

  List<SchemaName> schemasWithTables() throws SQLException {
    String sql = "SELECT DISTINCT table_schema FROM information_schema.tables ORDER BY 1";
    return notSystems(ownCatalog, Statements.texts(connection, sql));
  }

  /** Every table of these schemas of one catalog, with its comment. */
  List<Table> tablesIn(String catalog, List<SchemaName> schemas) throws SQLException {
    String names = Sql.DIALECT.inList(schemas.stream().map(SchemaName::name));
    MetadataBuilder tables = definitions(catalog, "table_schema IN " + names);
    try {
      Statements.forEachRow(
          connection,
          "SELECT schema_name, table_name, comment FROM system.metadata.table_comments WHERE catalog_name = %s AND schema_name IN %s"
              .formatted(Sql.DIALECT.string(catalog), names),
          row -> {
            String comment = row.getString(3);
            tables.find(name(catalog, row)).ifPresent(table -> table.description(comment));
          });
    } catch (SQLException e) {
      // One broken table can fail the listing, and the tables are of use without comments.
      Errors.throwUnlessRejection(e);
    }
    return tables.serving(ownCatalog, schemas).tables();
  }

  /** The {@link #version} that each of these has now, if it exists. */
  Map<TableName, String> versions(Collection<TableName> tables) throws SQLException {
    Map<TableName, String> versions = new HashMap<>();
    for (List<TableName> some :
        tables.stream().collect(groupingBy(table -> table.in().databaseOr(ownCatalog))).values()) {
      SchemaName first = some.get(0).in();
      String wanted =
          "table_schema IN %s AND table_name IN %s"
              .formatted(
                  Sql.DIALECT.inList(some.stream().map(TableName::schema)),
                  Sql.DIALECT.inList(some.stream().map(TableName::name)));
      definitions(first.databaseOr(ownCatalog), wanted)
          .serving(ownCatalog, List.of(first))
          .tables()
          .forEach(table -> versions.put(table.name(), version(table)));
    }
    return versions;
  }

  /** Trino keeps no time of a change, so a version is the definition itself. */
  static String version(Table table) {
    StringBuilder text = new StringBuilder(table.kind() + "\0" + table.sources().viewSql());
    table.columns().forEach(c -> text.append('\0').append(c.name()).append('\0').append(c.type()));
    return text.toString();
  }

  private MetadataBuilder definitions(String catalog, String wanted) throws SQLException {
    MetadataBuilder tables = new MetadataBuilder();
    Map<TableName, TableName> storage = new HashMap<>();
    Statements.forEachRow(
        connection,
        DEFINITIONS.formatted(Sql.DIALECT.quote(catalog), wanted, Sql.DIALECT.string(catalog)),
        row -> {
          TableName name = name(catalog, row);
          TableBuilder table = tables.table(name);
          String text = row.getString(5);
          switch (row.getString(3)) {
            case "view" -> table.kind(Table.Kind.VIEW).viewSql(text);
            case "materialized" -> {
              table.kind(Table.Kind.MATERIALIZED_VIEW).viewSql(text);
              storage.put(
                  SchemaName.of(ownCatalog, catalog, row.getString(6)).table(row.getString(7)),
                  name);
            }
            default ->
                tables.column(
                    name, Column.of(text, row.getString(6)).withDescription(row.getString(7)));
          }
        });
    // Where a connector lists the table that holds a view's rows, that is as personal as the view.
    storage.forEach(
        (table, view) -> tables.find(table).ifPresent(found -> found.partitionOf(view)));
    return tables;
  }

  private List<SchemaName> notSystems(String catalog, List<String> schemas) {
    return schemas.stream()
        .filter(name -> !SYSTEM_SCHEMAS.contains(name))
        .map(name -> SchemaName.of(ownCatalog, catalog, name))
        .toList();
  }

  private TableName name(String catalog, ResultSet row) throws SQLException {
    return SchemaName.of(ownCatalog, catalog, row.getString(1)).table(row.getString(2));
  }
}
