package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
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
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Estimate;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.SchemaChoice;
import warehousecontext.warehouse.TableReader;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** Unity catalogs, as a Databricks SQL warehouse serves them. */
public final class DatabricksBackend implements JdbcBackend {
  /** A pattern for the variables that it reads. */
  public static final String VARIABLES =
      "DATABRICKS_(HOST|HTTP_PATH|CLIENT_ID|CLIENT_SECRET|TOKEN|CATALOG|SCHEMA)";

  /** Half the ten minutes that a tag may be old when it is used. */
  static final Duration METADATA_AGE = Duration.ofMinutes(5);

  /** Each character that the printer escapes. */
  static final String ESCAPED = "'\"\\${x}";

  private final Endpoint endpoint;
  private final Settings settings;
  private final WarehouseOptions options;
  private final Login login;
  private final InformationSchema source;
  private final Set<String> named = ConcurrentHashMap.newKeySet();

  /** Checks the settings, and throws a {@code BadSetting} with the cause. */
  public DatabricksBackend(Settings settings, WarehouseOptions options) {
    this(Endpoint.from(settings), settings, options);
  }

  DatabricksBackend(Endpoint endpoint, Settings settings, WarehouseOptions options) {
    this.endpoint = endpoint;
    this.settings = settings;
    this.options = options;
    this.login = new Login(endpoint, settings, options);
    this.source =
        new InformationSchema(new Catalogs(), new Tags(options.declaringTags()), new TableMemory());
  }

  @Override
  public Dialect dialect() {
    return Sql.DIALECT;
  }

  @Override
  public String address() {
    return "Databricks at " + endpoint.host();
  }

  @Override
  public boolean sleeps() {
    return true;
  }

  /** A session that has ended turns a statement away unread; see {@link #mayRunAgain}. */
  @Override
  public Duration trustedIdle() {
    return Duration.ofMinutes(1);
  }

  @Override
  public Connection connect() throws SQLException {
    return login.connect(this::check);
  }

  /** The settings went with the request for the session. This checks that it reads SQL as meant. */
  private void check(Connection connection) throws SQLException {
    Sql.forEachRow(
        connection,
        "SELECT current_catalog(), current_timezone(), " + Sql.DIALECT.string(ESCAPED),
        row -> {
          if ("hive_metastore".equals(row.getString(1))) {
            throw unsafe("hive_metastore has no tags. Set DATABRICKS_CATALOG to a Unity catalog.");
          }
          if (!ZoneId.of(row.getString(2)).getRules().equals(options.timeZone().getRules())) {
            throw unsafe("it did not take the time zone " + options.timeZone() + ".");
          }
          if (!ESCAPED.equals(row.getString(3))) {
            throw unsafe("it does not read backslash escapes in strings as the guard does.");
          }
        });
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    List<String> session = new ArrayList<>();
    Sql.forEachRow(
        connection,
        "SELECT current_catalog(), current_schema()",
        row -> session.addAll(List.of(row.getString(1), row.getString(2))));
    String schema = settings.get("DATABRICKS_SCHEMA").map(Sql::unquoted).orElse(session.get(1));
    SchemaChoice choice = new SchemaChoice(options.schemas(), session.get(0), schema);
    return source.served(connection, choice, Set.copyOf(named));
  }

  @Override
  public boolean alsoRead(Set<String> names) {
    return named.addAll(names);
  }

  @Override
  public Map<TableName, String> versions(
      Connection connection, Reading reading, Set<TableName> tables) throws SQLException {
    return source.versionsOf(connection, reading.metadata().database(), tables);
  }

  @Override
  public Duration metadataAge() {
    return METADATA_AGE;
  }

  @Override
  public Optional<TableReader<Connection>> tableReader(Metadata bulk) {
    return Optional.of(new SourceFollower(source, bulk));
  }

  @Override
  public Optional<Table.Change> lastChange(
      Connection connection, Metadata metadata, TableName table) throws SQLException {
    boolean stored =
        metadata.tables().stream().anyMatch(t -> t.name().equals(table) && !t.isView());
    return stored
        ? History.lastChange(connection, Sql.name(metadata.database(), table))
        : Optional.empty();
  }

  @Override
  public List<SchemaName> schemasWithTables(Connection connection, Metadata metadata)
      throws SQLException {
    return Catalogs.schemasWithTables(connection, metadata.database());
  }

  @Override
  public Optional<String> readOnlyRoleSql(Connection connection, Metadata metadata) {
    List<SchemaName> known = metadata.tables().stream().map(table -> table.name().in()).toList();
    return Optional.of(
        Grants.readOnly(served(metadata), source.catalogs().scope(metadata.database(), known)));
  }

  @Override
  public List<String> excessPrivileges(Connection connection, Metadata metadata)
      throws SQLException {
    return Grants.excess(connection, served(metadata));
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement, Bounds bounds) {
    return Projection.plan(query.sql(), query.outputs().size(), bounds.options());
  }

  /**
   * An export that is too large for a reply runs again in a session that downloads its result. A
   * smaller one then needs no route to the workspace's storage.
   */
  @Override
  public Tally run(Connection connection, GuardedQuery query, Bounds bounds, Cancellation stop)
      throws SQLException {
    try {
      return JdbcBackend.super.run(connection, query, bounds, stop);
    } catch (SQLException e) {
      if (!bounds.whole() || !Errors.overflowsReply(e)) {
        throw e;
      }
    }
    try (Connection downloading = login.connectToDownload(this::check)) {
      return JdbcBackend.super.run(downloading, query, bounds, stop);
    }
  }

  @Override
  public boolean estimates() {
    return true;
  }

  @Override
  public Optional<Estimate> estimate(GuardedQuery query, Statement statement) throws SQLException {
    return new CostPlan(query.checkedAgainst().database(), source.memory())
        .estimate(query.sql(), statement);
  }

  @Override
  public List<Assumption<Connection>> assumptions(Metadata metadata) {
    return new Assumptions(metadata, served(metadata), login, source).all();
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  /** The driver repeats a request that did not arrive, so only a lost session is tried again. */
  @Override
  public boolean isLost(SQLException error) {
    return Errors.sessionIsLost(error);
  }

  @Override
  public boolean mayRunAgain(SQLException error) {
    return Errors.sessionIsLost(error);
  }

  /** Neither a token nor a secret can lock a principal out, and either may start to work. */
  @Override
  public boolean risksLockOut(SQLException error) {
    return false;
  }

  @Override
  public String redact(String message) {
    return settings.redact(message);
  }

  private Scope served(Metadata metadata) {
    return source.catalogs().scope(metadata.database(), metadata.schemas());
  }

  private Refusal unsafe(String cause) {
    return new Refusal(Refusal.Code.UNAVAILABLE, "Cannot use " + address() + ": " + cause);
  }
}
