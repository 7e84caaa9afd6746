package warehousecontext.context;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.probe.Background;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.duckdb.DuckDbFiles;

/** A real DuckDB file, with a record of the queries that reach it. */
public final class TestWarehouse extends Warehouse {
  /** The time on the clock of every context made here. */
  public static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");

  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);

  private final List<String> queries = new CopyOnWriteArrayList<>();
  private final WarehouseOptions options;

  /** Whether it passes for a warehouse that bills its scans. */
  public volatile boolean billed;

  /** The queries that time out. */
  public volatile Predicate<String> slow = sql -> false;

  public TestWarehouse(Path file, WarehouseOptions options) {
    super(DuckDbFiles.backend(file, options), options);
    this.options = options;
  }

  /** With the default options, on a file that this script makes in this folder. */
  public static TestWarehouse of(Path folder, String script) throws SQLException {
    return new TestWarehouse(build(folder, script), WarehouseOptions.DEFAULTS);
  }

  /** Runs a script in a new file of this folder. */
  public static Path build(Path folder, String script) throws SQLException {
    Path file = folder.resolve("shop.duckdb");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
    return file;
  }

  public WarehouseContext context(String catalog) {
    return context(catalog, Notes.none());
  }

  public WarehouseContext context(String catalog, Notes notes) {
    Layer layer = CatalogFile.parse("catalog.yaml", catalog);
    Knowledge knowledge = new Knowledge(List.of(() -> layer), true, notes);
    return new WarehouseContext(this, options, 1000, knowledge, CLOCK);
  }

  /** With the default options, on any warehouse. */
  public static WarehouseContext context(Warehouse warehouse, Layer... layers) {
    Knowledge knowledge = Served.knowledge(layers);
    return new WarehouseContext(warehouse, WarehouseOptions.DEFAULTS, 1000, knowledge, CLOCK);
  }

  /**
   * A query's warnings, whatever the machine's load. A call waits only so long for the checks
   * behind them, so one that took that long is made again when they have ended.
   */
  public static List<Warning> settledWarnings(WarehouseContext context, String sql) {
    long start = System.nanoTime();
    List<Warning> warnings = context.runQuery(sql, 10, new Cancellation()).warnings();
    if (System.nanoTime() - start < Background.PATIENCE.toNanos()) {
      return warnings;
    }
    context.backgroundChecks().toCompletableFuture().join();
    return context.runQuery(sql, 10, new Cancellation()).warnings();
  }

  public List<String> queries() {
    return queries;
  }

  @Override
  public boolean sleeps() {
    return billed;
  }

  @Override
  public Rows run(GuardedQuery query, Cancellation cancellation) {
    queries.add(query.sql());
    if (slow.test(query.sql())) {
      throw new Refusal(Refusal.Code.TIMEOUT, "The query was stopped.");
    }
    return super.run(query, cancellation);
  }
}
