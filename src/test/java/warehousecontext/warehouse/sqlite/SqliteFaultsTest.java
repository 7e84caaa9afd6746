package warehousecontext.warehouse.sqlite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static warehousecontext.warehouse.Expect.refused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

class SqliteFaultsTest {
  private static final String SOUND = "CREATE TABLE sound AS SELECT 7 AS n";

  @TempDir Path folder;

  @AfterEach
  void letTheFolderBeRemoved() {
    folder.toFile().setWritable(true);
  }

  /** In each, {@code ~} stands for a byte that is not UTF-8. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'view', 'odd', 0, 'CREATE VIEW odd AS SELECT * FROM gone'",
        "'view', 'odd', 0, 'CREATE VIEW odd AS SELECT FROM WHERE'",
        "'view', 'odd', 0, 'CREATE VIEW odd AS SELECT no_such_function(n) FROM sound'",
        "'table', 'odd', 0, 'CREATE VIRTUAL TABLE odd USING no_such_module(a)'",
        "'table', 'odd', 3, 'CREATE TABLE odd (a TEXT PRIMARY KEY COLLATE no_such) WITHOUT ROWID'",
        "'table', 'od~', 3, 'CREATE TABLE od~ (a)'",
        "'table', 'odd', 3, 'CREATE TABLE odd (a /* r~sum~ */)'",
        "'table', 'odd', 3, 'CREATE TABLE odd (a~ REFERENCES sound (n))'"
      })
  void oneBrokenObjectCostsOnlyItself(String entry) throws SQLException {
    try (Warehouse warehouse = open(withSchemaEntry(entry))) {
      assertThat(rows(warehouse, guard(warehouse, "SELECT n FROM sound")))
          .containsExactly(List.of(7L));
    }
  }

  @Test
  void aColumnWhoseNameIsNotUtf8IsNotTakenForText() throws SQLException {
    Path file = withSchemaEntry("'table', 'odd', 3, 'CREATE TABLE odd (a, b~)'");
    try (Warehouse warehouse = open(file)) {
      assertThat(rows(warehouse, guard(warehouse, "SELECT a FROM odd")))
          .containsExactly(List.of(1L));
      assertThatThrownBy(() -> rows(warehouse, guard(warehouse, "SELECT * FROM odd")))
          .hasMessageContaining("no such column");
    }
  }

  @Test
  void anIdleWalFileInAReadOnlyFolderIsAnswered() throws SQLException {
    Path file = write("PRAGMA journal_mode = WAL", SOUND);
    makeReadOnly();
    try (Warehouse warehouse = open(file)) {
      assertThat(rows(warehouse, guard(warehouse, "SELECT n FROM sound")))
          .containsExactly(List.of(7L));
    }
  }

  @Test
  void aLogThatCannotBeReadInAReadOnlyFolderIsNamed() throws SQLException, IOException {
    Path file = write("PRAGMA journal_mode = WAL", SOUND);
    Files.writeString(Path.of(file + "-wal"), "left by a crash");
    makeReadOnly();
    try (Warehouse warehouse = open(file)) {
      assertThatThrownBy(warehouse::metadata).hasMessageContaining("the folder is read-only");
    }
  }

  @Test
  void aVerdictOutlivesNewRowsButNotANewDefinition() throws SQLException {
    try (Warehouse warehouse = open(write(SOUND, "CREATE VIEW v AS SELECT n FROM sound"))) {
      GuardedQuery query = guard(warehouse, "SELECT sum(n) FROM v");
      write("INSERT INTO sound VALUES (1)");
      assertThat(rows(warehouse, query)).containsExactly(List.of(8L));
      write("DROP VIEW v", "CREATE VIEW v AS SELECT -n AS n FROM sound");
      assertThatThrownBy(() -> rows(warehouse, query)).isSameAs(Warehouse.REDEFINED);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CREATE TABLE bystander (a), true",
    "CREATE INDEX by_n ON sound (n), false",
    "ALTER TABLE sound ADD COLUMN m, false"
  })
  void aVerdictFallsOnlyWithWhatItsQueryReaches(String change, boolean stands) throws SQLException {
    try (Warehouse warehouse = open(write(SOUND, "CREATE VIEW v AS SELECT n FROM \"SOUND\""))) {
      GuardedQuery query = guard(warehouse, "SELECT n FROM v");
      write(change);

      assertThat(catchThrowable(() -> rows(warehouse, query)))
          .isSameAs(stands ? null : Warehouse.REDEFINED);
    }
  }

  /** The first table and the last grow together, so their counts differ only if a write got in. */
  @Test
  @Timeout(30)
  void aWriterNeedNotWaitForAllOfTheMetadataToBeRead() throws Exception {
    Path file =
        write(
            IntStream.range(100, 350)
                .mapToObj("CREATE TABLE t%d (n);"::formatted)
                .collect(joining("", "BEGIN;", "COMMIT"))
                .split(";"));
    ScheduledExecutorService writes = Executors.newSingleThreadScheduledExecutor();
    try (Warehouse warehouse = open(file);
        Connection writer = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      Statements.execute(
          writer,
          "PRAGMA synchronous = OFF",
          "PRAGMA busy_timeout = 30000",
          "CREATE TRIGGER both AFTER INSERT ON t100 BEGIN INSERT INTO t349 VALUES (1); END");
      Runnable insert =
          () -> catchThrowable(() -> Statements.execute(writer, "INSERT INTO t100 VALUES (1)"));
      writes.scheduleWithFixedDelay(insert, 0, 20, TimeUnit.MILLISECONDS);

      List<Table> tables;
      do {
        warehouse.nameWasMissing();
        tables = warehouse.metadata().tables();
      } while (tables.get(0).storage().rowCount().equals(tables.get(249).storage().rowCount()));
      assertThat(tables).hasSize(250);
    } finally {
      writes.shutdownNow();
    }
  }

  @Test
  void aQueryThatBuildsTooMuchIsRefusedAndTheNextIsAnswered() throws SQLException {
    String sql = "SELECT " + "hex(zeroblob(100000000 + n)), ".repeat(20) + "1 FROM sound";
    try (Warehouse warehouse = open(write(SOUND))) {
      refused(Refusal.Code.TOO_LARGE, () -> rows(warehouse, Unguarded.query(sql)));
      assertThat(rows(warehouse, Unguarded.query("SELECT 1"))).hasSize(1);
    }
  }

  /** The entry takes the place of a table on page 3. */
  private Path withSchemaEntry(String entry) throws SQLException {
    return write(
        SOUND,
        "CREATE TABLE replaced AS SELECT 1, 2",
        "PRAGMA writable_schema = ON",
        "UPDATE sqlite_schema SET (type, name, rootpage, sql) = ("
            + entry.replace("~", "' || CAST(x'e9' AS TEXT) || '")
            + ") WHERE name = 'replaced'",
        "UPDATE sqlite_schema SET tbl_name = name");
  }

  private void makeReadOnly() {
    folder.toFile().setWritable(false, false);
    assumeFalse(Files.isWritable(folder), "This user can write to any folder");
  }

  private Path write(String... statements) throws SQLException {
    Path file = folder.resolve("shop.db");
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      Statements.execute(writer, statements);
    }
    return file;
  }

  private static Warehouse open(Path file) {
    WarehouseOptions options = WarehouseOptions.DEFAULTS;
    return new Warehouse(new SqliteBackend(file, options, "64MB"), options);
  }

  private static GuardedQuery guard(Warehouse warehouse, String sql) {
    return new Guard(Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(), true))
        .check(sql, 9);
  }

  private static List<List<Object>> rows(Warehouse warehouse, GuardedQuery query) {
    return warehouse.run(query, new Cancellation()).values();
  }
}
