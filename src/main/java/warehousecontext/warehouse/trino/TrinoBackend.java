package warehousecontext.warehouse.trino;

import io.trino.jdbc.TrinoStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Estimate;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.SchemaChoice;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** The catalogs of one Trino cluster. */
public final class TrinoBackend implements JdbcBackend {
  /** A pattern for the variables that it reads. */
  public static final String VARIABLES = "DATABASE_URL|TRINO_(PASSWORD|TOKEN)";

  /** Reading a lake's columns opens each table's metadata, so it is not done often. */
  private static final Duration METADATA_AGE = Duration.ofMinutes(5);

  private final Settings settings;
  private final WarehouseOptions options;
  private final Endpoint endpoint;
  private final Coordinator coordinator;
  private final Findings findings;
  private final Estimates estimates;

  /** The id of the agent's query, from its start until its connection is given back. */
  private final Map<Connection, String> queryIds = new ConcurrentHashMap<>();

  private final Set<String> named = ConcurrentHashMap.newKeySet();

  /** Checks the settings, and throws a {@code BadSetting} with the cause. */
  public TrinoBackend(Settings settings, WarehouseOptions options) {
    this.settings = settings;
    this.options = options;
    this.endpoint = new Endpoint(settings);
    this.coordinator = new Coordinator(endpoint);
    this.findings = new Findings(endpoint.catalog());
    this.estimates = new Estimates(endpoint.catalog());
  }

  @Override
  public Dialect dialect() {
    return Sql.DIALECT;
  }

  @Override
  public String address() {
    return "Trino at " + endpoint.address();
  }

  /** Each request signs in anew, so a first one shows whether the others can. */
  @Override
  public Connection connect() throws SQLException {
    Connection connection = coordinator.open(options);
    Statements.texts(connection, "SELECT 1");
    return connection;
  }

  @Override
  public void afterUse(Connection connection) {
    queryIds.remove(connection);
  }

  @Override
  public void close(Connection connection) throws SQLException {
    queryIds.remove(connection);
    connection.close();
  }

  @Override
  public void close() {
    coordinator.shutDown();
  }

  /**
   * In a read-only transaction of its own. That ends before the versions are asked for: connectors
   * keep metadata for as long as one lasts, and a failed query aborts it.
   */
  @Override
  public Tally run(Connection connection, GuardedQuery query, Bounds bounds, Cancellation stop)
      throws SQLException {
    connection.setAutoCommit(false);
    Transaction transaction = () -> endTransaction(connection);
    try (transaction) {
      return JdbcBackend.super.run(connection, query, bounds, stop);
    }
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement, Bounds bounds) throws SQLException {
    return Projection.plan(query.sql(), statement, bounds.options());
  }

  @Override
  public ResultSet execute(Statement statement, String sql) throws SQLException {
    Connection connection = statement.getConnection();
    AtomicBoolean first = new AtomicBoolean(true);
    // The driver's own thread may report again after the connection has been given back.
    statement
        .unwrap(TrinoStatement.class)
        .setProgressMonitor(
            progress -> {
              if (first.getAndSet(false)) {
                queryIds.put(connection, progress.getQueryId());
              }
            });
    return statement.executeQuery(sql);
  }

  @Override
  public boolean estimates() {
    return true;
  }

  @Override
  public Optional<Estimate> estimate(GuardedQuery query, Statement statement) throws SQLException {
    return estimates.of(query.sql(), statement);
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    estimates.forget();
    SchemaChoice choice =
        new SchemaChoice(options.schemas(), endpoint.catalog(), endpoint.schema());
    return new MetadataReader(informationSchema(connection), findings)
        .read(choice, Set.copyOf(named));
  }

  @Override
  public boolean alsoRead(Set<String> names) {
    return named.addAll(names);
  }

  /** There are none if the query's own {@link Report} contradicts the reading. */
  @Override
  public Map<TableName, String> versions(
      Connection connection, Reading reading, Set<TableName> tables) throws SQLException {
    String queryId = queryIds.get(connection);
    if (queryId != null) {
      List<Table> believed =
          reading.metadata().tables().stream().filter(t -> tables.contains(t.name())).toList();
      Optional<Report> report = Report.of(coordinator.queryInfo(queryId), endpoint.catalog());
      if (report.isEmpty()) {
        findings.requireFullNames(believed);
      } else if (!findings.learn(report.get(), believed)) {
        return Map.of();
      }
    }
    // The others are sources that this user does not see, maybe in a catalog that it cannot ask.
    return informationSchema(connection)
        .versions(tables.stream().filter(reading.versions()::containsKey).toList());
  }

  @Override
  public Duration metadataAge() {
    return METADATA_AGE;
  }

  /** Iceberg's last commit that changed rows; {@code replace} only rewrites files. */
  @Override
  public Optional<Table.Change> lastChange(
      Connection connection, Metadata metadata, TableName table) throws SQLException {
    String sql =
        "SELECT to_iso8601(committed_at) FROM %s WHERE operation <> 'replace' ORDER BY committed_at DESC LIMIT 1"
            .formatted(Sql.name(endpoint.catalog(), table, "snapshots"));
    try {
      return Statements.texts(connection, sql).stream()
          .map(at -> new Table.Change(OffsetDateTime.parse(at).toInstant(), "last Iceberg commit"))
          .findFirst();
    } catch (SQLException e) {
      Errors.throwUnlessRejection(e);
      return Optional.empty();
    }
  }

  @Override
  public List<SchemaName> schemasWithTables(Connection connection, Metadata metadata)
      throws SQLException {
    return informationSchema(connection).schemasWithTables();
  }

  @Override
  public Optional<String> readOnlyRoleSql(Connection connection, Metadata metadata) {
    return Optional.of(Grants.readOnly(metadata));
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    return Grants.excess(connection, metadata);
  }

  @Override
  public List<Assumption<Connection>> assumptions(Metadata metadata) {
    return new Assumptions(metadata, coordinator, findings).all();
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  /** A secret that has stopped working must go through sign-in again, which does not persist. */
  @Override
  public boolean isLost(SQLException error) {
    return explain(error).is("08", "28");
  }

  /** A token cannot lock a user out, and its file may soon hold a new one. */
  @Override
  public boolean risksLockOut(SQLException error) {
    return endpoint.hasPassword() && JdbcBackend.super.risksLockOut(error);
  }

  @Override
  public String redact(String message) {
    return settings.redact(message);
  }

  private InformationSchema informationSchema(Connection connection) {
    return new InformationSchema(connection, endpoint.catalog());
  }

  /** If this fails, the driver would go on naming a transaction that is gone. */
  private static void endTransaction(Connection connection) throws SQLException {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }

  private interface Transaction extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }
}
