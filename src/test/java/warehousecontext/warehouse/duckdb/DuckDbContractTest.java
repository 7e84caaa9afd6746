package warehousecontext.warehouse.duckdb;

import static java.util.Map.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseContract;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.EngineProcesses;

@Timeout(120)
class DuckDbContractTest extends WarehouseContract {
  @TempDir static Path folder;

  @Override
  protected void startEngine() {}

  /** The nearest thing to a restart: a file that looks changed is opened by a new instance. */
  @Override
  protected void restartEngine() throws IOException {
    Files.setLastModifiedTime(file(), FileTime.from(Instant.now().minusSeconds(9)));
  }

  /** Waits, as a writer must, until the warehouse has let go of the file. */
  @Override
  protected Connection admin() throws SQLException {
    Connection engine = DuckDbDriver.startEngine();
    for (int tries = 0; ; tries++) {
      try {
        Statements.execute(engine, "ATTACH " + Sql.literal(file()), "USE league");
        return engine;
      } catch (SQLException locked) {
        if (tries == 600) {
          throw locked;
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }

  /**
   * A busy reader keeps writers out, so the change is made in a copy that takes the file's place.
   */
  @Override
  protected void migrate(String... statements) throws IOException, SQLException {
    Path copy = Files.createDirectories(folder.resolve("next")).resolve(file().getFileName());
    Files.copy(file(), copy);
    try (Connection engine = DuckDbDriver.startEngine()) {
      Statements.execute(engine, "ATTACH " + Sql.literal(copy), "USE league");
      Statements.execute(engine, statements);
    }
    Files.move(copy, file(), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  protected Warehouse open(WarehouseOptions options) {
    return DuckDbFiles.open(file(), options);
  }

  @Override
  protected int runningQueries() {
    return EngineProcesses.busy();
  }

  @Override
  protected boolean keepsLengths() {
    return false;
  }

  @Override
  protected List<String> otherWrites() {
    return List.of(
        "SELECT 1; COPY numbers TO " + Sql.literal(file()),
        "SELECT * FROM read_blob(" + Sql.literal(file()) + ")");
  }

  /** {@link ExactValuesTest} has every type. */
  @Override
  protected Map<String, String> exactValues() {
    return Map.ofEntries(
        entry("9007199254740993", "\"9007199254740993\""),
        entry("TIMESTAMP '2026-03-08 02:30:00'", "\"2026-03-08T02:30:00\""),
        entry("{'a': [1.5, NULL]}", "{\"a\":[1.5,null]}"));
  }

  private static Path file() {
    return folder.resolve("league.duckdb");
  }
}
