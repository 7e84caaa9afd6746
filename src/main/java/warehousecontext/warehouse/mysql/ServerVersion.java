package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import warehousecontext.warehouse.Statements;

/**
 * Text that changes when any definition may have: the server's counts of statements that change
 * one. It opens no table, however many there are.
 */
final class ServerVersion {
  private static final String COUNTS =
      "SHOW GLOBAL STATUS WHERE variable_name"
          + " REGEXP '^Com_((alter|create|drop|rename)_(db|table|view|index|function)$|grant|revoke)'";

  private static final long FIRST_RECHECK_SECONDS = 10;

  private List<String> counts = List.of();
  private long changedAt;

  /**
   * A statement is counted as it starts, and an ALTER may run for an hour. So the text also changes
   * 10, 30, 70… seconds after the counts last did. Behind a proxy there may be no counts.
   */
  synchronized Optional<String> ask(Connection connection) throws SQLException {
    List<String> now = new ArrayList<>();
    Statements.forEachRow(connection, COUNTS, row -> now.add(row.getString(2)));
    if (!now.equals(counts)) {
      counts = now;
      changedAt = System.nanoTime();
    }
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - changedAt);
    long round = Long.highestOneBit(1 + seconds / FIRST_RECHECK_SECONDS);
    return now.isEmpty() ? Optional.empty() : Optional.of(now + " " + round);
  }
}
