package warehousecontext.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.MetadataBuilder;
import warehousecontext.warehouse.Statements;

/** Tells redefinitions apart by when a table or view was created, and by its last DDL. */
final class Versions {
  private Versions() {}

  /** From a row of INFORMATION_SCHEMA.TABLES. Unlike LAST_ALTERED, neither time moves with data. */
  static String in(ResultSet row) throws SQLException {
    return row.getTimestamp("CREATED") + " " + row.getTimestamp("LAST_DDL");
  }

  static Map<TableName, String> of(Connection connection, String database, Set<TableName> tables)
      throws SQLException {
    String sql =
        ("SELECT TABLE_SCHEMA, TABLE_NAME, CREATED, LAST_DDL FROM %s.INFORMATION_SCHEMA.TABLES"
                + " WHERE TABLE_SCHEMA IN %s AND TABLE_NAME IN %s")
            .formatted(
                Sql.name(database), list(tables, TableName::schema), list(tables, TableName::name));
    Map<TableName, String> versions = new HashMap<>();
    Statements.forEachRow(connection, sql, row -> versions.put(MetadataBuilder.name(row), in(row)));
    return versions;
  }

  private static String list(Set<TableName> tables, Function<TableName, String> part) {
    return tables.stream()
        .map(part)
        .distinct()
        .map(Sql.dialect()::string)
        .collect(joining(", ", "(", ")"));
  }
}
