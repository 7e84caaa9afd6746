package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.warehouse.Statements;

/** A session's settings. They are set anew for each use, so that no statement can loosen them. */
record Session(ZoneId timeZone) {
  static final Duration METADATA_LIMIT = Duration.ofMinutes(2);

  /**
   * MariaDB skips comments for versions of MySQL from 5.7, and MySQL skips those for MariaDB.
   * MySQL's usual sort buffer cannot hold one wide row of a view that is read sorted. A recursion
   * is bounded by time alone: at its own limit of steps, MariaDB returns the rows so far as if they
   * were all.
   */
  @SuppressWarnings("InlineFormatString") // It is too long to read inline.
  private static final String PIN =
      """
      SET SESSION sql_mode = %s, lock_wait_timeout = %s,
        time_zone = '%s', sql_select_limit = 18446744073709551615, sql_auto_is_null = 0,
        group_concat_max_len = 16777216, sort_buffer_size = 8388608
        /*!50708 , max_execution_time = %d */
        /*!80003 , cte_max_recursion_depth = 4294967295 */
        /*M! , max_statement_time = %d, max_error_count = 1024, max_recursive_iterations = 4294967295,
          join_cache_level = greatest(@@global.join_cache_level, %d) */
      """;

  /**
   * MariaDB's level for hash joins. Without them, a table whose index is off limits would be joined
   * in square time; with them, the planner passes over indexes that are quicker.
   */
  private static final int HASH_JOINS = 4;

  /** What a new client has for a variable: the server's, unless {@code init_connect} sets it. */
  private static final String CLIENTS =
      "if(@@global.init_connect LIKE '%%%s%%', @first_%1$s, @@global.%1$s)";

  /** An offset stands for the zone of the server's machine, which has no name there. */
  private static final String CLIENTS_ZONE =
      """
      SELECT if(zone <> 'SYSTEM', zone, timestampdiff(SECOND, utc_timestamp(), convert_tz(utc_timestamp(), '+00:00', zone)))
      FROM (SELECT %s AS zone) z\
      """
          .formatted(CLIENTS.formatted("time_zone"));

  /** Runs before anything else is set. */
  static void rememberFirst(Connection connection) throws SQLException {
    Statements.execute(
        connection,
        "SET @first_sql_mode = @@session.sql_mode, @first_time_zone = @@session.time_zone");
  }

  /** The sql_mode of the database's own clients. */
  static Set<String> clientsModes(Connection connection) throws SQLException {
    String modes = Statements.texts(connection, "SELECT " + CLIENTS.formatted("sql_mode")).get(0);
    return Stream.of(modes.split(",", -1))
        .filter(mode -> mode.matches("\\w+"))
        .collect(Collectors.toSet());
  }

  static String clientsZone(Connection connection) throws SQLException {
    String zone = Statements.texts(connection, CLIENTS_ZONE).get(0);
    return zone.matches("-?\\d+") ? id(ZoneOffset.ofTotalSeconds(Integer.parseInt(zone))) : zone;
  }

  /**
   * Starts a read-only transaction that reads SQL in the modes that the guard read it in. It is
   * also strict, or a recursion would cut each later value to the width of the first.
   */
  void startQuery(Connection connection, GuardedQuery query, Duration limit) throws SQLException {
    Set<String> modes = new TreeSet<>(query.checkedAgainst().modes());
    modes.add("STRICT_ALL_TABLES");
    String mode = "'" + String.join(",", modes) + "'";
    pin(connection, mode, "DEFAULT", limit, query.steering().lookups() ? HASH_JOINS : 0);
    Statements.execute(
        connection, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY");
  }

  /**
   * Definitions are printed in one way, and a lock is waited for as briefly as can be. The mode is
   * a number, as {@code ''} is null under EMPTY_STRING_IS_NULL.
   */
  void forMetadata(Connection connection) throws SQLException {
    pin(connection, "0", "1 /*M! - 1 */", METADATA_LIMIT, 0);
  }

  /** An offset needs no time zone tables on the server. */
  String zone() {
    return id(timeZone.normalized());
  }

  private void pin(Connection connection, String modes, String lockWait, Duration limit, int joins)
      throws SQLException {
    Statements.execute(
        connection,
        String.format(
            Locale.ROOT, PIN, modes, lockWait, zone(), limit.toMillis(), limit.toSeconds(), joins));
  }

  private static String id(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId();
  }
}
