package warehousecontext.warehouse.oracle;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.MetadataBuilder;
import warehousecontext.warehouse.Statements;

/** Tells redefinitions apart by an object's number and the time of its last DDL. */
final class Versions {
  private static final String OBJECTS =
      """
      SELECT owner, object_name, object_id || ' ' || TO_CHAR(last_ddl_time, 'YYYYMMDDHH24MISS'),
        CASE WHEN last_ddl_time = SYSDATE THEN 1 ELSE 0 END
      FROM sys.all_objects WHERE object_type IN ('TABLE', 'VIEW') AND %s
      """;

  private Versions() {}

  static Map<TableName, String> in(Connection connection, String schema) throws SQLException {
    return where(connection, "owner = ?", schema);
  }

  static Map<TableName, String> of(Connection connection, Set<TableName> tables)
      throws SQLException {
    String pairs = String.join(", ", Collections.nCopies(tables.size(), "(?, ?)"));
    String[] names =
        tables.stream()
            .flatMap(table -> Stream.of(table.schema(), table.name()))
            .toArray(String[]::new);
    return where(connection, "(owner, object_name) IN (" + pairs + ")", names);
  }

  /** The time is in whole seconds, so a version from the present second must equal no other. */
  private static Map<TableName, String> where(
      Connection connection, String condition, String... values) throws SQLException {
    Map<TableName, String> versions = new HashMap<>();
    Statements.forEachRow(
        connection,
        OBJECTS.formatted(condition),
        row ->
            versions.put(
                MetadataBuilder.name(row),
                row.getInt(4) == 1 ? UUID.randomUUID().toString() : row.getString(3)),
        values);
    return versions;
  }
}
