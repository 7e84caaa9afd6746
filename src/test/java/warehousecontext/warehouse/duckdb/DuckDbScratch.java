package warehousecontext.warehouse.duckdb;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import warehousecontext.warehouse.ScratchDatabase;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;

/** Makes a {@link ScratchDatabase} on DuckDB, whose file cannot be written while it is served. */
public final class DuckDbScratch {
  private DuckDbScratch() {}

  /** The backend is on a file that the script has filled, and the plain connection on a copy. */
  public static ScratchDatabase holding(Path file, List<String> script) throws SQLException {
    String whole = String.join(";", script);
    DuckDbFiles.write(file, whole);
    Connection copy = DuckDbDriver.startEngine();
    Statements.execute(copy, whole);
    return new ScratchDatabase(copy, DuckDbFiles.open(file, WarehouseOptions.DEFAULTS));
  }
}
