package warehousecontext.warehouse.sqlite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import warehousecontext.warehouse.ScratchDatabase;
import warehousecontext.warehouse.WarehouseOptions;

/** Makes a {@link ScratchDatabase} in a temporary file. */
public final class SqliteScratch {
  private SqliteScratch() {}

  public static ScratchDatabase create(String name) throws IOException, SQLException {
    Path file = Files.createTempFile(name, ".db");
    file.toFile().deleteOnExit();
    return new ScratchDatabase(
        DriverManager.getConnection("jdbc:sqlite:" + file + "?synchronous=off"),
        SqliteFiles.open(file, WarehouseOptions.DEFAULTS));
  }
}
