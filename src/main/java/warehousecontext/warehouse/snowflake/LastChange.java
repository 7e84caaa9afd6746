package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;

/**
 * When a table's data last changed. The time of its last commit comes first: LAST_ALTERED is often
 * later, since a new comment or reclustering moves it too, and so would call stale data fresh.
 */
final class LastChange {
  /** Snowflake promises only that its commit token grows. In this form it is a time since 2001. */
  private static final String EPOCH_NANOS = "[1-8]\\d{18}";

  private LastChange() {}

  static Optional<Table.Change> of(Connection connection, String database, TableName table)
      throws SQLException {
    Optional<Table.Change> commit = commit(connection, database, table);
    return commit.isPresent() ? commit : altered(connection, database, table);
  }

  static Optional<Table.Change> commit(Connection connection, String database, TableName table)
      throws SQLException {
    try {
      return change(
          connection,
          "SELECT SYSTEM$LAST_CHANGE_COMMIT_TIME(" + Sql.nameAsText(database, table) + ")",
          "SYSTEM$LAST_CHANGE_COMMIT_TIME, roughly the last DML");
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      // Not every kind of table has one.
      return Optional.empty();
    }
  }

  /** A view's LAST_ALTERED dates only its definition. */
  private static Optional<Table.Change> altered(
      Connection connection, String database, TableName table) throws SQLException {
    return change(
        connection,
        ("SELECT DATE_PART(EPOCH_NANOSECOND, LAST_ALTERED) FROM %s"
                + " WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s AND TABLE_TYPE <> 'VIEW'")
            .formatted(
                Sql.information(table.in().databaseOr(database), "TABLES"),
                Sql.dialect().string(table.schema()),
                Sql.dialect().string(table.name())),
        "LAST_ALTERED, which DDL and maintenance also move");
  }

  private static Optional<Table.Change> change(Connection connection, String sql, String basis)
      throws SQLException {
    return Statements.texts(connection, sql).stream()
        .filter(nanos -> nanos.matches(EPOCH_NANOS))
        .map(nanos -> new Table.Change(Instant.EPOCH.plusNanos(Long.parseLong(nanos)), basis))
        .findFirst();
  }
}
