package warehousecontext.warehouse.sqlite;

import java.nio.file.Path;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.MemoryBudget;

/** Serves SQLite files with the usual memory. */
final class SqliteFiles {
  private SqliteFiles() {}

  static Warehouse open(Path file, WarehouseOptions options) {
    return new Warehouse(backend(file, options), options);
  }

  static SqliteBackend backend(Path file, WarehouseOptions options) {
    return new SqliteBackend(file, options, MemoryBudget.DEFAULT);
  }
}
