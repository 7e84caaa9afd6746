package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.DatabaseUrl;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** The PostgreSQL database that {@code DATABASE_URL} names, through pgjdbc. */
public final class PostgresBackend implements JdbcBackend {
  /** The driver holds a whole result in memory. Past this, the query runs again with cells cut. */
  private static final long BUFFER_BYTES = 32L << 20;

  private static final int OLDEST_VERSION = 12;

  private final Settings settings;
  private final WarehouseOptions options;
  private final Address address;

  /** The text that last overflowed. Its second try comes at once, on the same worker. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<String> overflowed = ThreadLocal.withInitial(() -> "");

  private final CatalogVersion catalogVersion = new CatalogVersion();
  private volatile @Nullable Types types;
  private volatile Extensions extensions = new Extensions();

  public PostgresBackend(Settings settings, WarehouseOptions options) {
    this.settings = settings;
    this.options = options;
    this.address = new Address(DatabaseUrl.read(settings, "postgresql", "postgres"));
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
    properties.setProperty("defaultRowFetchSize", "2000");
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

  /** After an error the server skips the rest of the text, and so its ROLLBACK. */
  @Override
  public void afterUse(Connection connection) throws SQLException {
    if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
      Statements.execute(connection, "ROLLBACK");
    }
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    CatalogQueries queries = new CatalogQueries();
    Types newTypes = Types.from(queries);
    Extensions newExtensions = Extensions.from(queries);
    MetadataReader reader = new MetadataReader(queries, newExtensions);
    queries.run(connection);
    types = newTypes;
    extensions = newExtensions;
    List<String> wanted =
        options.schemas().isEmpty() ? address.schema().stream().toList() : options.schemas();
    return new Reading(reader.build(connection.getCatalog(), wanted));
  }

  @Override
  public Optional<String> version(Connection connection) throws SQLException {
    afterUse(connection);
    return Optional.of(catalogVersion.ask(connection));
  }

  @Override
  public Duration metadataAge() {
    return Duration.ofSeconds(1);
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement) throws SQLException {
    Connection connection = statement.getConnection();
    Types known = types;
    if (known == null) {
      CatalogQueries queries = new CatalogQueries();
      known = Types.from(queries);
      queries.run(connection);
      types = known;
    }
    int version = connection.getMetaData().getDatabaseMajorVersion();
    List<String> path = extensions.searchPath(query);
    String whole = Transactions.around(query.sql(), query, path, version, options);
    Results results = new Results(known, options.maxCellChars());
    boolean again = whole.equals(overflowed.get());
    overflowed.remove();
    if (!again || query.outputs().isEmpty()) {
      return new Fetch(whole, results.reader());
    }
    String cut = results.cutSql(query);
    return new Fetch(Transactions.around(cut, query, path, version, options), results.cutReader());
  }

  @Override
  public ResultSet execute(Statement statement, String sql) throws SQLException {
    try {
      return Transactions.nextRows(statement, statement.execute(sql));
    } catch (SQLException e) {
      if (isOverflow(e)) {
        overflowed.set(sql);
      }
      throw e;
    }
  }

  @Override
  public Optional<String> readOnlyRoleSql(Connection connection, Metadata metadata) {
    return Optional.of(Roles.readOnlySql(metadata));
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    return Roles.excessPrivileges(connection);
  }

  @Override
  public Failure explain(SQLException error) {
    if (isOverflow(error)) {
      return new Failure("54000", "The result is too large.", true);
    }
    String state = Objects.requireNonNullElse(error.getSQLState(), "HY000");
    ServerErrorMessage server = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
    if (server == null) {
      return new Failure(state, String.valueOf(error.getMessage()), state.startsWith("08"));
    }
    // An error with a place in the query's text was found before any row was read.
    boolean valueFree =
        server.getWhere() == null
            && (server.getPosition() > 0 || state.matches("42501|40001|57P0."));
    String hint = server.getHint() == null ? "" : " " + server.getHint();
    return new Failure(state, server.getMessage() + "." + hint, valueFree);
  }

  /** An overflow counts too: the driver closes the connection at it. */
  @Override
  public boolean isLost(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return state.startsWith("08") || state.startsWith("57P");
  }

  @Override
  public boolean mayRunAgain(SQLException error) {
    return isOverflow(error);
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

  private static boolean isOverflow(SQLException error) {
    return "08S01".equals(error.getSQLState())
        && String.valueOf(error.getMessage()).contains("maxResultBuffer");
  }
}
