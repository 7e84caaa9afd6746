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
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.duckdb.DuckDbFiles;

/** A real DuckDB file, with a record of the queries that reach it. */
public final class TestWarehouse extends Warehouse {
  /** The time on the clock of every context made here. */
  public static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");

  private final List<String> queries = new CopyOnWriteArrayList<>();
  private final WarehouseOptions options;

  /** Whether it passes for a warehouse that bills its scans. */
  volatile boolean billed;

  /** The queries that time out. */
  volatile Predicate<String> slow = sql -> false;

  public TestWarehouse(Path file, WarehouseOptions options) {
    super(DuckDbFiles.backend(file, options), options);
    this.options = options;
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
    return new WarehouseContext(this, options, 1000, knowledge, Clock.fixed(NOW, ZoneOffset.UTC));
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
