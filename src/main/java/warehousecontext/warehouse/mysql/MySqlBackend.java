package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.OrderedViews;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/** The sessions of MySQL and MariaDB: read-only, and reading SQL as the dialect describes. */
public final class MySqlBackend implements JdbcBackend {
  private static final Duration METADATA_LIMIT = Duration.ofMinutes(2);
  private static final int UNKNOWN_TIME_ZONE = 1298;
  private static final int MAY_NOT_EXPLAIN = 1345;

  /** The driver would otherwise hold every row, however wide, before the first is cut to size. */
  private static final int ROWS_AT_A_TIME = 8;

  /**
   * Of the server's own sql_mode only ONLY_FULL_GROUP_BY stays, which changes no text's meaning.
   * MariaDB skips comments for versions of MySQL from 5.7, and MySQL skips those for MariaDB.
   * Without a hash join, two tables whose indexes are off limits would be joined in square time.
   * MySQL's usual sort buffer cannot hold one wide row of a view that is read sorted.
   */
  @SuppressWarnings("InlineFormatString") // It is too long to read inline.
  private static final String PIN =
      """
      SET SESSION
        sql_mode = if(find_in_set('ONLY_FULL_GROUP_BY', @@global.sql_mode), 'ONLY_FULL_GROUP_BY', ''),
        time_zone = '%s', sql_auto_is_null = 0, sql_select_limit = 18446744073709551615,
        group_concat_max_len = 16777216,
        sort_buffer_size = 8388608
        /*!50708 , max_execution_time = %d */
        /*M! , max_statement_time = %d, join_cache_level = greatest(@@global.join_cache_level, 4) */
      """;

  private final Settings settings;
  private final WarehouseOptions options;
  private final Endpoint endpoint;
  private final List<String> schemas;
  private final OrderedViews views = new OrderedViews();

  public MySqlBackend(Settings settings, WarehouseOptions options) {
    this.settings = settings;
    this.options = options;
    this.endpoint = new Endpoint(settings);
    if (options.schemas().isEmpty() && endpoint.database().isEmpty()) {
      throw new BadSetting(
          "DATABASE_URL names no database; end it with /database, or give --schema");
    }
    this.schemas = options.schemas().isEmpty() ? List.of(endpoint.database()) : options.schemas();
  }

  @Override
  public Dialect dialect() {
    return Dialect.named("mysql");
  }

  @Override
  public String address() {
    return "MySQL at " + endpoint.hosts();
  }

  @Override
  public Connection connect() throws SQLException {
    return endpoint.connect(options.timeout().plus(METADATA_LIMIT));
  }

  @Override
  public void lockDown(Connection connection) throws SQLException {
    try {
      pin(connection, METADATA_LIMIT);
    } catch (SQLException e) {
      if (e.getErrorCode() == UNKNOWN_TIME_ZONE) {
        throw new Refusal(
            Refusal.Code.UNAVAILABLE,
            "%s does not know the time zone %s. Load its time zone tables, or give --time-zone an offset such as +01:00."
                .formatted(address(), zone()));
      }
      throw e;
    }
  }

  /** Pins the session anew each time, so that no statement can loosen it for the next. */
  @Override
  public Fetch plan(GuardedQuery query, Statement statement) throws SQLException {
    pin(statement.getConnection(), options.timeout().plusSeconds(2));
    Statements.execute(statement.getConnection(), "START TRANSACTION READ ONLY");
    if (views.atRisk(query) && mayUseUnsafeIndex(query, statement.getConnection())) {
      throw OrderedViews.refusal();
    }
    String sql = BitColumns.asNumbers(query, views.readBy(query), statement);
    statement.setFetchSize(ROWS_AT_A_TIME);
    return new Fetch(sql, Cells.rows(this::cell));
  }

  private static boolean mayUseUnsafeIndex(GuardedQuery query, Connection connection)
      throws SQLException {
    List<String> used = new ArrayList<>();
    try {
      Statements.forEachRow(
          connection,
          "EXPLAIN FORMAT=TRADITIONAL " + query.sql(),
          step -> used.addAll(List.of(String.valueOf(step.getString("key")).split("[,|]"))));
    } catch (SQLException e) {
      if (e.getErrorCode() == MAY_NOT_EXPLAIN) {
        return true;
      }
      throw e;
    }
    return used.stream().anyMatch(query.orderRisks().indexes()::containsKey);
  }

  @Override
  public void afterUse(Connection connection) throws SQLException {
    Statements.execute(connection, "ROLLBACK");
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    pin(connection, METADATA_LIMIT);
    Metadata metadata = new InformationSchema(connection, dialect()).read(schemas, address());
    views.learn(metadata);
    return new Reading(metadata);
  }

  /** InnoDB keeps the time in memory only, so it is unknown from a restart to the next write. */
  @Override
  public Optional<Table.Change> lastChange(
      Connection connection, Metadata metadata, TableName table) throws SQLException {
    // MySQL would otherwise answer from a cache that is up to a day old.
    Statements.execute(connection, "/*!80003 SET information_schema_stats_expiry = 0 */");
    List<String> seconds =
        Statements.texts(
            connection,
            """
            SELECT floor(unix_timestamp(update_time)) FROM information_schema.tables
            WHERE table_schema = ? AND table_name = ? AND update_time IS NOT NULL
            """,
            table.schema(),
            table.name());
    return seconds.stream()
        .findFirst()
        .map(text -> Instant.ofEpochSecond(Long.parseLong(text)))
        .map(at -> new Table.Change(at, "last write, from information_schema"));
  }

  @Override
  public Optional<String> readOnlyRoleSql(Connection connection, Metadata metadata)
      throws SQLException {
    return Optional.of(Grants.readOnlyUser(connection, metadata.schemas(), dialect()));
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    return Grants.excess(connection);
  }

  @Override
  public Cells.Reader cell(ResultSetMetaData columns, int column) throws SQLException {
    return MySqlCells.of(columns, column, options.timeZone());
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  @Override
  public String redact(String message) {
    return settings.redact(message);
  }

  private void pin(Connection connection, Duration limit) throws SQLException {
    Statements.execute(
        connection,
        String.format(Locale.ROOT, PIN, zone(), limit.toMillis(), limit.toSeconds()),
        "SET SESSION TRANSACTION READ ONLY");
  }

  /** An offset needs no time zone tables on the server. */
  private String zone() {
    ZoneId zone = options.timeZone().normalized();
    return zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId();
  }
}
