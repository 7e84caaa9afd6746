package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import warehousecontext.sql.SchemaName;

/** Lists the catalogs and schemas that the principal sees, and knows where each is described. */
final class Catalogs {
  /** None holds a user's tables with their tags. */
  private static final Set<String> NOT_UNITY =
      Set.of("system", "hive_metastore", "__databricks_internal");

  /** Without USE CATALOG, only the system's information_schema shows what BROWSE allows. */
  private final Set<String> browsed = ConcurrentHashMap.newKeySet();

  static List<String> list(Connection connection) throws SQLException {
    return Sql.texts(connection, "SHOW CATALOGS").stream()
        .filter(name -> !NOT_UNITY.contains(name))
        .toList();
  }

  /**
   * The schemas with a table that the principal sees: in any catalog, or failing that in its own.
   */
  static List<SchemaName> schemasWithTables(Connection connection, String own) throws SQLException {
    try {
      return schemasWithTables(connection, own, "system");
    } catch (SQLException e) {
      Errors.throwIfPassing(e);
      return schemasWithTables(connection, own, own);
    }
  }

  private static List<SchemaName> schemasWithTables(
      Connection connection, String own, String shownBy) throws SQLException {
    List<SchemaName> schemas = new ArrayList<>();
    Sql.forEachRow(
        connection,
        "SELECT DISTINCT table_catalog, table_schema FROM %s.tables WHERE table_schema <> 'information_schema' AND table_catalog NOT IN %s"
            .formatted(Scope.informationSchema(shownBy), Sql.DIALECT.inList(NOT_UNITY.stream())),
        row -> schemas.add(SchemaName.of(own, row.getString(1), row.getString(2))));
    return schemas;
  }

  /** The schemas of these catalogs, on a connection to {@code own}, which must be readable. */
  List<SchemaName> schemas(Connection connection, String own, Collection<String> catalogs)
      throws SQLException {
    try {
      List<SchemaName> schemas = schemas(connection, own, catalogs, Set.of());
      browsed.removeAll(Set.copyOf(catalogs));
      return schemas;
    } catch (SQLException e) {
      if (!Errors.isRejection(e) || List.copyOf(catalogs).equals(List.of(own))) {
        throw e;
      }
    }
    if (catalogs.size() == 1) {
      return browse(connection, own, Set.copyOf(catalogs));
    }
    return Parallel.map(catalogs, one -> schemas(connection, own, List.of(one))).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Whether the principal may read the tables of the schema's catalog, as far as that decides. */
  boolean mayUse(SchemaName schema) {
    return schema.database() == null || !browsed.contains(schema.database());
  }

  Scope scope(String own, Collection<SchemaName> schemas) {
    return new Scope(own, schemas.stream().distinct().toList(), Set.copyOf(browsed));
  }

  private List<SchemaName> browse(Connection connection, String own, Set<String> catalogs)
      throws SQLException {
    browsed.addAll(catalogs);
    try {
      return schemas(connection, own, catalogs, catalogs);
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      return List.of();
    }
  }

  private static List<SchemaName> schemas(
      Connection connection, String own, Collection<String> catalogs, Set<String> browsed)
      throws SQLException {
    List<SchemaName> schemas = new ArrayList<>();
    Sql.forEachRow(
        connection,
        "SELECT catalog_name, schema_name FROM %s WHERE schema_name <> 'information_schema'"
            .formatted(
                Scope.rows(
                    catalogs,
                    browsed,
                    "schemata",
                    catalog -> "catalog_name = " + Sql.DIALECT.string(catalog))),
        row -> schemas.add(SchemaName.of(own, row.getString(1), row.getString(2))));
    return schemas;
  }
}
