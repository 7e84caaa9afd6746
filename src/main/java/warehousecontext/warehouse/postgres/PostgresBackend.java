package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** The PostgreSQL database that {@code DATABASE_URL} names, through pgjdbc. */
public final class PostgresBackend implements JdbcBackend {
  /** A pattern for the variables that it reads. Other programs own names like PGADMIN_PORT. */
  public static final String VARIABLES = "DATABASE_URL|PGCONNECT_TIMEOUT|PG(?!DATA\\b)[A-Z]+";

  /** The driver holds a whole result in memory. Past this, the query runs again with cells cut. */
  private static final long BUFFER_BYTES = 32L << 20;

  /** How many rows of an export are asked for at a time, and how many after an overflow. */
  private static final int ROWS_A_PAGE = 2000;

  private static final int WIDE_ROWS_A_PAGE = 8;

  private static final int OLDEST_VERSION = 12;

  private final Settings settings;
  private final WarehouseOptions options;
  private final Address address;

  private final Set<GuardedQuery> overflowed =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** For a connection that has just answered a query, the lull that the server was then in. */
  private final Map<Connection, Lull> lulls = Collections.synchronizedMap(new WeakHashMap<>());

  private final CatalogVersion catalogVersion = new CatalogVersion();
  private final Set<String> named = ConcurrentHashMap.newKeySet();
  private volatile @Nullable MetadataReader latest;

  public PostgresBackend(Settings settings, WarehouseOptions options) {
    this.settings = settings;
    this.options = options;
    this.address = new Address(settings);
  }

  @Override
  public Dialect dialect() {
    return Dialect.named("postgres");
  }

  @Override
  public String address() {
    return "PostgreSQL at " + address.hosts();
  }

  @Override
  public Connection connect() throws SQLException {
    Properties properties = address.properties();
    // A named statement belongs to a session, which a pooler does not keep.
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("assumeMinServerVersion", String.valueOf(OLDEST_VERSION));
    properties.setProperty("tcpKeepAlive", "true");
    long silence = Math.min(Integer.MAX_VALUE / 1000, options.timeout().toSeconds() + 70);
    properties.setProperty("socketTimeout", String.valueOf(silence));
    long buffer = Math.max(BUFFER_BYTES, 2L * options.maxResultBytes());
    properties.setProperty("maxResultBuffer", String.valueOf(buffer));
    return Objects.requireNonNull(new Driver().connect(address.jdbcUrl(), properties));
  }

  /** The lock is in each transaction; see {@link Transactions}. */
  @Override
  public void lockDown(Connection connection) throws SQLException {
    BaseConnection session = connection.unwrap(BaseConnection.class);
    if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
      throw new SQLException("PostgreSQL " + OLDEST_VERSION + " or later is needed.");
    }
    // The driver splits a transaction's text into statements by the session's rule for strings.
    if (!session.getStandardConformingStrings()) {
      Statements.execute(connection, "SET standard_conforming_strings = on");
    }
  }

  @Override
  public void afterUse(Connection connection) throws SQLException {
    lulls.remove(connection);
    Transactions.end(connection);
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {

    MetadataReader reader =
        new MetadataReader(connection, address, options.schemas(), named, latest);
    latest = reader;
    return reader.reading();
  }

  @Override
  public boolean alsoRead(Set<String> names) {
    return named.addAll(names);
  }

  @Override
  public Optional<String> version(Connection connection) throws SQLException {
    MetadataReader reader = latest;
    if (reader != null && reader.hasUnblocked(connection)) {
      return Optional.of("unblocked at " + System.nanoTime());
    }
    return Optional.of(
        catalogVersion.ask(connection, reader == null ? Set.of() : reader.watched()));
  }

  @Override
  public Map<TableName, String> versions(
      Connection connection, Reading reading, Set<TableName> tables) throws SQLException {
    return reader().versions(connection, tables, lulls.get(connection));
  }

  @Override
  public Duration metadataAge() {
    return Duration.ofSeconds(1);
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement, Bounds bounds) throws SQLException {
    // The transaction sets the server's own limit. The driver's is only a timer in this process.
    statement.setQueryTimeout(0);
    Connection connection = statement.getConnection();
    if (latest == null) {
      read(connection, null);
    }
    MetadataReader reader = reader();
    reader.overloads.refuseIn(query.sql(), reader.tables(query.tables()));
    int version = connection.getMetaData().getDatabaseMajorVersion();
    String path = reader.searchPath.statements(query);
    Results results = new Results(reader.types, bounds.options().fetchedCellChars());
    boolean cut = overflowed.contains(query) && !query.outputs().isEmpty();
    String sql = cut ? results.cutSql(query.sql(), query.outputs().size()) : query.sql();
    String begin = Transactions.begin(query, path, reader.assignments, version, bounds.options());
    Fetch.RowReader rows = cut ? results.cutReader() : results.reader();
    return bounds.whole()
        ? Transactions.inPages(begin, sql, cut ? WIDE_ROWS_A_PAGE : ROWS_A_PAGE, rows)
        : Transactions.atOnce(begin, sql, rows);
  }

  @Override
  public ResultSet execute(Statement statement, String sql) throws SQLException {
    ResultSet rows = Transactions.nextRows(statement, statement.execute(sql));
    Connection connection = statement.getConnection();
    Transactions.lullAfterRows(statement).ifPresent(lull -> lulls.put(connection, lull));
    return rows;
  }

  @Override
  public Tally run(Connection connection, GuardedQuery query, Bounds bounds, Cancellation stop)
      throws SQLException {
    try {
      return JdbcBackend.super.run(connection, query, bounds, stop);
    } catch (SQLException e) {
      if (Errors.isOverflow(e)) {
        overflowed.add(query);
      }
      throw e;
    }
  }

  @Override
  public List<SchemaName> schemasWithTables(Connection connection, Metadata metadata)
      throws SQLException {
    return MetadataReader.schemasWithTables(connection);
  }

  @Override
  public Optional<String> readOnlyRoleSql(Connection connection, Metadata metadata) {
    return Optional.of(
        Roles.readOnlySql(metadata, reader().searchPath.extensionSchemas(metadata.ownSchemas())));
  }

  @Override
  public List<String> missingPrivileges() {
    MetadataReader reader = reader();
    return reader.searchPath.missingPrivileges(reader.served());
  }

  @Override
  public Optional<String> timeZone(Connection connection) throws SQLException {
    CatalogQueries queries = new CatalogQueries();
    Session session = new Session(queries, address);
    queries.run(connection);
    return session.timeZone();
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    return Roles.excessPrivileges(connection);
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  @Override
  public boolean isLost(SQLException error) {
    return Errors.isLost(error);
  }

  @Override
  public boolean mayRunAgain(SQLException error) {
    return Errors.isOverflow(error);
  }

  /** Only a wrong password: a role that does not exist yet should work as soon as it does. */
  @Override
  public boolean risksLockOut(SQLException error) {
    return "28P01".equals(error.getSQLState());
  }

  @Override
  public String redact(String message) {
    return settings.redact(message);
  }

  private MetadataReader reader() {
    return Objects.requireNonNull(latest, "The metadata is read first");
  }
}
