package warehousecontext.warehouse.duckdb;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;

/** Holds the file open only while it is in use: even a reader's lock keeps writers out. */
public final class DuckDbBackend implements JdbcBackend {
  /** For all running queries together. Nothing spills to disk, which the lock-down closes. */
  public static final String DEFAULT_MEMORY_LIMIT = "2GB";

  private static final Executor WHEN_IDLE =
      CompletableFuture.delayedExecutor(1500, TimeUnit.MILLISECONDS, Runnable::run);

  private final Supplier<Path> file;
  private final WarehouseOptions options;
  private final String memoryLimit;
  private @Nullable LockedInstance instance;
  private long lent;
  private long returned;

  public DuckDbBackend(Path file, WarehouseOptions options) {
    this(file, options, DEFAULT_MEMORY_LIMIT);
  }

  /** With a memory limit in DuckDB's notation, such as {@code 8GB}. */
  public DuckDbBackend(Path file, WarehouseOptions options, String memoryLimit) {
    this(file::toAbsolutePath, options, memoryLimit);
  }

  /** With a file that is asked for at each call. */
  DuckDbBackend(Supplier<Path> file, WarehouseOptions options, String memoryLimit) {
    this.file = file;
    this.options = options;
    this.memoryLimit = memoryLimit;
  }

  @Override
  public Dialect dialect() {
    return Sql.DIALECT;
  }

  @Override
  public String address() {
    return file.get().toString();
  }

  /** Each use has a session of its own, so that nothing one query sets is there for the next. */
  @Override
  public void afterUse(Connection connection) throws SQLException {
    close(connection);
  }

  @Override
  public void close(Connection connection) throws SQLException {
    if (!connection.isClosed()) {
      connection.close();
      giveBack();
    }
  }

  @Override
  public void abort(Connection connection) {}

  @Override
  public Rows run(
      Connection connection, GuardedQuery query, WarehouseOptions bounds, Cancellation stop)
      throws SQLException {
    try {
      return JdbcBackend.super.run(connection, query, bounds, stop);
    } catch (SQLException e) {
      if (Errors.endsTheEngine(e)) {
        close();
      }
      throw e;
    }
  }

  @Override
  public Reading read(Connection connection, @Nullable Reading last) throws SQLException {
    return new Reading(new MetadataReader(connection).read(options.schemas()));
  }

  @Override
  public Optional<String> version(Connection connection) {
    return Optional.of(FileVersion.of(file.get()).toString());
  }

  @Override
  public Duration metadataAge() {
    return Duration.ZERO;
  }

  @Override
  public Fetch plan(GuardedQuery query, Statement statement) throws SQLException {
    // The driver's cancel waits until planning is over, but DuckDB's own limit does not.
    statement.execute("SET SESSION max_execution_time = " + (options.timeout().toMillis() + 100));
    List<Type> types = new ArrayList<>();
    Connection connection = statement.getConnection();
    try (ResultSet columns = statement.executeQuery("DESCRIBE " + query.sql())) {
      while (columns.next()) {
        types.add(Type.parse(columns.getString("column_type")));
      }
    } catch (SQLException e) {
      if (query.readsPiiTable()) {
        refuseBrokenViews(query, connection);
      }
      throw new Errors.BeforeReading(e);
    }
    return new Projection(types, options).around(query);
  }

  /** The error of a view that no longer binds names what it reads, which may be hidden. */
  private static void refuseBrokenViews(GuardedQuery query, Connection connection)
      throws SQLException {
    String database = Sql.attachedName(connection);
    for (TableName table : query.tables()) {
      try {
        Statements.execute(connection, "DESCRIBE " + Sql.name(database, table));
      } catch (SQLException e) {
        throw new Refusal(
            Refusal.Code.WAREHOUSE,
            "The view "
                + table
                + " is broken, or reads a file. Use another table, and tell the user.");
      }
    }
  }

  @Override
  public Failure explain(SQLException error) {
    return Errors.explain(error);
  }

  /** Lets go of the file, as soon as the queries that are running have ended. */
  @Override
  public synchronized void close() {
    try {
      if (instance != null) {
        instance.close();
      }
    } catch (SQLException e) {
      // Nothing was written, so nothing is lost, and the next call opens the file afresh.
    } finally {
      instance = null;
    }
  }

  @Override
  public synchronized Connection connect() {
    FileVersion version = FileVersion.of(file.get());
    try {
      if (instance == null || !instance.version().equals(version)) {
        close();
        instance = LockedInstance.open(version, options.timeZone(), memoryLimit);
      }
      Connection connection = instance.connect();
      lent++;
      return connection;
    } catch (SQLException e) {
      close();
      throw version.unavailable(e);
    } catch (LinkageError e) {
      throw new Refusal(
          Refusal.Code.UNAVAILABLE,
          "DuckDB's native library does not load on this machine: " + e + ", " + e.getCause());
    }
  }

  private synchronized void giveBack() {
    long count = ++returned;
    if (count == lent) {
      WHEN_IDLE.execute(() -> releaseIfUnusedSince(count));
    }
  }

  private synchronized void releaseIfUnusedSince(long count) {
    if (lent == count) {
      close();
    }
  }
}
