package warehousecontext.warehouse.duckdb;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The bundled shipping warehouse: a DuckDB file in the user's cache, served like any other. */
public final class Demo {
  private Demo() {}

  /** It is built at the first call of each day, so that its dates keep up. */
  public static Warehouse warehouse(WarehouseOptions options) {
    return warehouse(options, InstantSource.system(), UserCache.INSTANCE);
  }

  static Warehouse warehouse(WarehouseOptions options, InstantSource clock, UserCache cache) {
    String script = Sql.resource("/demo/duckdb.sql");
    return new Warehouse(
        new DuckDbBackend(
            () -> file(cache, script, LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC)),
            options,
            DuckDbBackend.DEFAULT_MEMORY_LIMIT),
        options);
  }

  /** The text of its catalog file. */
  public static String catalog() {
    return Sql.resource("/demo/catalog.yaml");
  }

  private static Path file(UserCache cache, String script, LocalDate today) {
    String version = today + "." + Integer.toHexString(script.hashCode()) + ".duckdb";
    try {
      return cache.file("demo", version, file -> build(file, script, today));
    } catch (IOException e) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, "Cannot build the demo: " + e.getMessage());
    }
  }

  private static void build(Path file, String script, LocalDate today) throws IOException {
    try (Connection engine = Sql.startEngine()) {
      Statements.execute(
          engine,
          "ATTACH " + Sql.literal(file) + " AS demo (TYPE duckdb)",
          "USE demo",
          "SET VARIABLE today = DATE '" + today + "'",
          script,
          "CHECKPOINT");
    } catch (SQLException | LinkageError e) {
      throw new IOException(e);
    }
  }
}
