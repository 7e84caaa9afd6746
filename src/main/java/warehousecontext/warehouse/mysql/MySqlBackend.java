package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/** The sessions of MySQL and MariaDB: read-only, and reading SQL as their own clients do. */
public final class MySqlBackend implements JdbcBackend {
  /** A pattern for the variables that it reads. */
  public static final String VARIABLES = "DATABASE_URL";

  private static final int UNKNOWN_TIME_ZONE = 1298;

  /** The driver would otherwise hold every row, however wide, before the first is cut to size. */
  private static final int ROWS_AT_A_TIME = 8;

  /** With shorter cells, reading the rest costs less than signing in again to stop it. */
  private static final int LONG_CELL_BYTES = 1 << 16;

  private final Settings settings;
  private final WarehouseOptions options;
  private final Endpoint endpoint;
  private final List<String> schemas;
  private final Session session;
  private final ServerVersion serverVersion = new ServerVersion();
  private final Set<String> named = ConcurrentHashMap.newKeySet();
  private volatile Map<TableName, InformationSchema.Known> known = Map.of();
  private volatile boolean metLock;

  public MySqlBackend(Settings settings, WarehouseOptions options) {
    this.settings = settings;
    this.options = options;
    this.session = new Session(options.timeZone());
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
    return endpoint.connect(options.timeout().plus(Session.METADATA_LIMIT));
  }

  @Override
  public void lockDown(Connection connection) throws SQLException {
    try {
      Session.rememberFirst(connection);
      session.forMetadata(connection);
      Statements.execute(connection, "SET SESSION TRANSACTION READ ONLY");
    } catch (SQLException e) {
      if (e.getErrorCode() == UNKNOWN_TIME_ZONE) {
        throw new Refusal(
            Refusal.Code.UNAVAILABLE,
            "%s does not know the time zone %s. Load its time zone tables, or give --time-zone an offset such as +01:00."
                .formatted(address(), session.zone()));
      }
      throw e;
    }
  }

  @Override
  public void abort(Connection connection) throws SQLException {
    Sockets.abort(connection);
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement, Bounds bounds) throws SQLException {
    session.startQuery(statement.getConnection(), query, bounds.options().timeout().plusSeconds(2));
    GuardedQuery steered = Plans.steered(query, statement.getConnection());
    Fetch fetch = ResultShape.fetch(steered, statement, bounds.options());
    statement.setFetchSize(ROWS_AT_A_TIME);
    return fetch;
  }

  /** On closing a result the driver reads all that is left of it, unless the query is stopped. */
  @Override
  public void skipRest(Connection connection, ResultSet result, boolean manyRows)
      throws SQLException {
    if (!manyRows && !hasLongCell(result)) {
      return;
    }
    try {
      connection.unwrap(org.mariadb.jdbc.Connection.class).cancelCurrentQuery();
      result.close();
    } catch (SQLException stoppedOrLeftToEnd) {
      // The wanted rows are in hand either way, and a lost connection shows at its next use.
    }
  }

  private static boolean hasLongCell(ResultSet row) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      byte[] cell = ResultShape.mayBeLong(columns, i, LONG_CELL_BYTES) ? row.getBytes(i) : null;
      if (cell != null && cell.length > LONG_CELL_BYTES) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void afterUse(Connection connection) throws SQLException {
    Statements.execute(connection, "ROLLBACK");
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    session.forMetadata(connection);
    var schema = new InformationSchema(connection, Session.clientsModes(connection), known);
    Reading reading = schema.read(schemas, named, address());
    known = schema.known();
    metLock = schema.metLock();
    return reading;
  }

  @Override
  public boolean alsoRead(Set<String> names) {
    return named.addAll(names);
  }

  @Override
  public Optional<String> version(Connection connection) throws SQLException {
    session.forMetadata(connection);
    Set<String> modes = Session.clientsModes(connection);
    return serverVersion
        .ask(connection)
        .map(counts -> counts + modes + (metLock ? System.nanoTime() : ""));
  }

  @Override
  public Map<TableName, String> versions(
      Connection connection, Reading reading, Set<TableName> tables) throws SQLException {
    session.forMetadata(connection);
    Set<TableName> read = new HashSet<>(tables);
    read.removeIf(table -> !reading.versions().containsKey(table));
    return InformationSchema.versions(
        connection, dialect().under(reading.metadata().modes()), read);
  }

  @Override
  public List<SchemaName> schemasWithTables(Connection connection, Metadata metadata)
      throws SQLException {
    session.forMetadata(connection);
    return Statements.texts(
            connection, "SELECT DISTINCT table_schema FROM information_schema.tables")
        .stream()
        .filter(schema -> !InformationSchema.SYSTEM.contains(schema))
        .map(SchemaName::own)
        .toList();
  }

  @Override
  public Optional<String> timeZone(Connection connection) throws SQLException {
    session.forMetadata(connection);
    return Optional.of(Session.clientsZone(connection));
  }

  /** InnoDB keeps the time in memory only, so it is unknown from a restart to the next write. */
  @Override
  public Optional<Table.Change> lastChange(
      Connection connection, Metadata metadata, TableName table) throws SQLException {
    session.forMetadata(connection);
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
    return Optional.of(Grants.readOnlyUser(connection, metadata.ownSchemas(), dialect()));
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    session.forMetadata(connection);
    return Grants.excess(connection);
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  @Override
  public String redact(String message) {
    return settings.redact(message);
  }
}
