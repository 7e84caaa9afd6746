package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;

/** What a user may do, and the rules for one who can only read. */
final class Grants {
  /** Each takes two statements, and a pattern can serve hundreds. */
  private static final int MOST_SCHEMAS = 10;

  private static final String READ_ONLY =
      """
      -- With file-based access control, put these first among the "catalogs" and "tables" of the rules:
      %s
      -- In a catalog with SQL standard security, run these instead:
      %s
      """;

  private Grants() {}

  /** For the served schemas. Trino has no one way to grant, so this gives the two usual ones. */
  static String readOnly(Metadata metadata) {
    String own = metadata.database();
    List<String> catalogs =
        metadata.schemas().stream().map(schema -> schema.databaseOr(own)).distinct().toList();
    String pattern =
        catalogs.stream().map(name -> name.replaceAll("[^\\w-]", ".")).collect(joining("|"));
    String rules =
        """
        --   {"user": "warehouse_reader", "catalog": "%1$s", "allow": "read-only"}
        --   {"user": "warehouse_reader", "catalog": "%1$s", "privileges": ["SELECT"]}"""
            .formatted(pattern);
    String grants =
        metadata.tables().stream()
            .filter(table -> metadata.schemas().contains(table.name().in()))
            .map(table -> Sql.name(own, table.name()))
            .map("GRANT SELECT ON %s TO USER warehouse_reader;"::formatted)
            .collect(joining("\n"));
    return READ_ONLY.formatted(rules, grants);
  }

  /**
   * Trino lists no rights that rules give, so it is asked to check two writes without doing them.
   */
  static List<String> excess(Connection connection, Metadata metadata) throws SQLException {
    String own = metadata.database();
    List<String> findings = new ArrayList<>();
    for (SchemaName schema : metadata.schemas().stream().limit(MOST_SCHEMAS).toList()) {
      String unused = Sql.name(own, schema.table("warehouse_context_probe"));
      if (allows(connection, "CREATE TABLE " + unused + " AS SELECT 1 AS n")) {
        findings.add("The user may create tables in " + schema + ".");
      }
      Optional<TableName> table =
          metadata.tables().stream()
              .filter(one -> !one.isView() && one.name().in().equals(schema))
              .map(Table::name)
              .findFirst();
      if (table.isPresent() && allows(connection, "DELETE FROM " + Sql.name(own, table.get()))) {
        findings.add("The user may delete rows in " + schema + ".");
      }
    }
    return findings;
  }

  private static boolean allows(Connection connection, String write) throws SQLException {
    try {
      Statements.texts(connection, "EXPLAIN (TYPE VALIDATE) " + write);
      return true;
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      return false;
    }
  }
}
