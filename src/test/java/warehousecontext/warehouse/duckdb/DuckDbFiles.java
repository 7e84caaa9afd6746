package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.MemoryBudget;

/** Makes real DuckDB files, and queries them with the guard off. */
public final class DuckDbFiles {
  private DuckDbFiles() {}

  /** Runs a script against {@code file}, creating it if need be. */
  public static Path write(Path file, String script) throws SQLException {
    try (Connection engine = DuckDbDriver.startEngine()) {
      Statements.execute(
          engine, "ATTACH " + Sql.literal(file) + " AS written", "USE written", script);
    }
    return file;
  }

  public static Warehouse open(Path file, WarehouseOptions options) {
    return new Warehouse(backend(file, options), options);
  }

  public static DuckDbBackend backend(Path file, WarehouseOptions options) {
    return new DuckDbBackend(file, options, MemoryBudget.DEFAULT, List.of());
  }

  static Rows run(Warehouse warehouse, String sql) {
    return warehouse.run(Unguarded.query(sql), new Cancellation());
  }

  static Object cell(Warehouse warehouse, String sql) {
    return run(warehouse, sql).values().get(0).get(0);
  }

  static Refusal refusal(Warehouse warehouse, String sql) {
    return refusal(warehouse, Unguarded.query(sql));
  }

  static Refusal refusal(Warehouse warehouse, GuardedQuery query) {
    Refusal refusal =
        catchThrowableOfType(Refusal.class, () -> warehouse.run(query, new Cancellation()));
    assertThat(refusal).as(query.sql()).isNotNull();
    return refusal;
  }
}
