package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Parser;
import org.postgresql.core.TransactionState;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.order.Steering;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;

/**
 * The read-only transactions that everything runs in. Each sets all it relies on and is rolled
 * back, so it needs nothing of the session, which a pooler may change between two of them.
 */
final class Transactions {
  private Transactions() {}

  /**
   * The statements that start a query's transaction.
   *
   * @param path the statements that set the search path
   * @param session see {@link Session#assignments}
   */
  static String begin(
      GuardedQuery guarded,
      String path,
      List<String> session,
      int serverVersion,
      WarehouseOptions options) {
    Steering steering = guarded.steering();
    List<String> settings = new ArrayList<>();
    long millis = Math.min(Integer.MAX_VALUE, options.timeout().toMillis() + 100);
    settings.add("statement_timeout = " + millis);
    settings.add(Session.strings(guarded.checkedAgainst().modes()));
    settings.addAll(session);
    settings.add("TIME ZONE " + zone(options.timeZone()));
    settings.addAll(
        List.of("escape_string_warning = off", "bytea_output = hex", "extra_float_digits = 1"));
    if (!steering.indexes().isEmpty()) {
      settings.add("enable_indexonlyscan = off");
    }
    // A condition on one part of an index gives rows in the order of the others. Bitmap scans,
    // which give them in the table's order, can still use every index.
    if (steering.lookups()) {
      settings.add("enable_indexscan = off");
    }
    // One sort, for count(DISTINCT email), would feed every aggregate. A view can hold such a
    // count.
    if (steering.ownSorts() && serverVersion >= 16) {
      settings.add("enable_presorted_aggregate = off");
    }
    return "BEGIN READ ONLY; SET LOCAL "
        + String.join("; SET LOCAL ", settings)
        + "; "
        + path
        + "; ";
  }

  /**
   * A query with its transaction, to be sent in one round trip. The snapshot comes last: inside the
   * transaction, under REPEATABLE READ, it would be from before the query took its locks.
   */
  static Fetch atOnce(String begin, String sql, Fetch.RowReader reader) throws SQLException {
    return new Fetch(begin + enclosed(sql) + "; ROLLBACK; SELECT " + Lull.SNAPSHOT, reader);
  }

  /**
   * A query behind a cursor, planned for all its rows; the transaction stays open. The driver's own
   * fetch size needs a named statement, which a pooler does not keep.
   */
  static Fetch inPages(String begin, String sql, int rows, Fetch.RowReader reader)
      throws SQLException {
    String cursor = "SET LOCAL cursor_tuple_fraction = 1; DECLARE export NO SCROLL CURSOR FOR ";
    String page = "FETCH " + rows + " FROM export";
    return new Fetch(begin + cursor + enclosed(sql) + "; " + page, reader, page);
  }

  /** In parentheses only a query parses, and alone it cannot end the transaction. */
  private static String enclosed(String sql) throws SQLException {
    String query = "(" + sql + ")";
    if (sql.contains(";")
        && Parser.parseJdbcSql(query, true, false, true, false, false).size() > 1) {
      throw new Refusal(Refusal.Code.NOT_SELECT, "Only one SELECT statement can run.");
    }
    return query;
  }

  /** Ends one that a cursor has left open, or an error, after which the server skips ROLLBACK. */
  static void end(Connection connection) throws SQLException {
    if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
      Statements.execute(connection, "ROLLBACK");
    }
  }

  /** The statement's current result if that has rows, or else the next that has. */
  static ResultSet nextRows(Statement statement, boolean atRows) throws SQLException {
    boolean rows = atRows;
    while (!rows && statement.getUpdateCount() != -1) {
      rows = statement.getMoreResults();
    }
    return Objects.requireNonNull(statement.getResultSet(), "The statement has no rows");
  }

  /** What {@link #atOnce} found after the query, whose rows stay open. */
  static Optional<Lull> lullAfterRows(Statement statement) throws SQLException {
    while (!statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)) {
      if (statement.getUpdateCount() == -1) {
        return Optional.empty();
      }
    }
    ResultSet snapshot = statement.getResultSet();
    return snapshot.next() ? Lull.at(snapshot.getString(1)) : Optional.empty();
  }

  /** Written as a name, an offset would count westwards. */
  private static String zone(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      return offset.getTotalSeconds() == 0 ? "'UTC'" : "INTERVAL '" + offset + "' HOUR TO MINUTE";
    }
    return "'" + zone.getId() + "'";
  }
}
