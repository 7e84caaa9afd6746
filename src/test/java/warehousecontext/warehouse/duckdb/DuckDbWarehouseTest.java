package warehousecontext.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.cell;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.refusal;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

@Timeout(60)
class DuckDbWarehouseTest {
  @TempDir Path folder;

  @Test
  void readsEverySchemaWithItsCommentsKeysAndDefinitions() throws SQLException {
    Path file =
        write(
            folder.resolve("shop.duckdb"),
            """
            CREATE SCHEMA Sales;
            CREATE TABLE People (Id INTEGER PRIMARY KEY, email VARCHAR UNIQUE,
              tier ENUM('it''s', 'a, b'), past ENUM('x')[], loud VARCHAR AS (upper(email)));
            CREATE TABLE visits (person INTEGER, FOREIGN KEY (PERSON) REFERENCES people (ID));
            CREATE VIEW Sales.ids AS SELECT id FROM People;
            CREATE MACRO Sales.Twice(x) AS 2 * x;
            COMMENT ON TABLE People IS 'Customers.';
            COMMENT ON COLUMN People.email IS 'For receipts.';
            COMMENT ON VIEW Sales.ids IS 'Only ids.';
            INSERT INTO People (id) FROM range(5);
            DELETE FROM People WHERE id < 2;
            """);
    try (Warehouse warehouse = DuckDbFiles.open(file, TestOptions.serving("sales", "MAIN"))) {
      Metadata metadata = warehouse.metadata();
      Table people =
          Table.builder("main", "People")
              .description("Customers.")
              .rowCount(3L)
              .column("Id", "INTEGER")
              .column(Column.of("email", "VARCHAR").withDescription("For receipts."))
              .column(Column.of("tier", "ENUM").withValues(List.of("it's", "a, b")))
              .column("past", "ENUM[]")
              .column(Column.of("loud", "VARCHAR").withGeneratedAs("CAST(upper(email) AS VARCHAR)"))
              .key("Id")
              .key("email")
              .build();
      assertThat(metadata.database()).isEqualTo("shop");
      assertThat(metadata.ownSchemas()).containsExactly("Sales", "main");
      assertThat(metadata.userFunctions()).containsExactly("twice");
      assertThat(metadata.tables()).hasSize(3).startsWith(people);
      assertThat(metadata.tables().get(1).foreignKeys())
          .containsExactly(ForeignKey.of("person", people.name(), "Id"));
      Table view = metadata.tables().get(2);
      assertThat(view.sources().viewSql())
          .isEqualTo("CREATE VIEW Sales.ids AS SELECT id FROM People;");
      assertThat(view.meaning().description()).isEqualTo("Only ids.");
      assertThat(view.columns()).hasSize(1);
    }
    try (Warehouse warehouse = open(file)) {
      assertThat(warehouse.metadata().ownSchemas()).containsExactly("main");
      assertThat(warehouse.metadata().tables()).hasSize(3);
    }
  }

  @Test
  void aSchemaThatDoesNotExistIsNamed() throws SQLException {
    Path file = write(folder.resolve("shop.duckdb"), "CREATE SCHEMA sales");
    try (Warehouse warehouse = DuckDbFiles.open(file, TestOptions.serving("sale"))) {
      assertThatThrownBy(warehouse::metadata)
          .hasMessageContaining("The schema sale does not exist")
          .hasMessageContaining("main, sales");
    }
  }

  @Test
  void aMissingFileIsNotCreatedAndIsServedOnceItAppears() throws SQLException {
    Path file = folder.resolve("late.duckdb");
    try (Warehouse warehouse = open(file)) {
      assertThat(refusal(warehouse, "SELECT 1").code()).isEqualTo(Code.UNAVAILABLE);
      assertThatThrownBy(warehouse::metadata).hasMessageContaining("late.duckdb does not exist");
      assertThat(folder).isEmptyDirectory();
      write(file, "CREATE TABLE t AS SELECT 7");
      assertThat(cell(warehouse, "FROM t")).isEqualTo(7L);
    }
  }

  @Test
  void aFileOfAnotherKindIsUnavailable() throws IOException {
    try (Warehouse warehouse = open(Files.writeString(folder.resolve("t.csv"), "a\n1\n"))) {
      assertThatThrownBy(warehouse::metadata).hasMessageContaining("not a valid DuckDB");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a;threads=1.db", "it's a, b.v2.db", "memory.db", "temp.db", "main.db", "x"})
  void aFileNameStaysText(String name) throws SQLException {
    assertServed(folder.resolve(name));
  }

  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @ValueSource(strings = {"a?mode=rw.db", "md:a*.db", "a\"b.db"})
  void aFileNameThatWindowsForbidsStaysText(String name) throws SQLException {
    assertServed(folder.resolve(name));
  }

  @Test
  void anIdleFileCanBeWrittenByAnotherProcessAndTheChangeIsSeen() throws Exception {
    Path file = write(folder.resolve("shared.duckdb"), "CREATE TABLE t AS SELECT 1");
    try (Warehouse warehouse = open(file)) {
      Metadata first = warehouse.metadata();
      assertThat(warehouse.metadata()).isSameAs(first);

      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      ProcessBuilder command = new ProcessBuilder(java, Writer.class.getName(), file.toString());
      command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      Process writer = command.start();
      try {
        assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("writing");
        Refusal busy = refusal(warehouse, "FROM t");
        assertThat(busy.code()).isEqualTo(Code.UNAVAILABLE);
        assertThat(busy).hasMessageContaining("Another process is writing");
        writer.getOutputStream().close();
        assertThat(writer.waitFor()).isZero();
      } finally {
        writer.destroy();
      }

      assertThat(warehouse.metadata().tables()).hasSize(2);
      assertThat(cell(warehouse, "FROM arrivals")).isEqualTo(7L);
    }
  }

  private static void assertServed(Path file) throws SQLException {
    try (Warehouse warehouse = open(write(file, "CREATE TABLE t AS SELECT 7"))) {
      String database = warehouse.dialect().quote(warehouse.metadata().database());
      assertThat(cell(warehouse, "FROM " + database + ".main.t")).isEqualTo(7L);
    }
  }

  private static Warehouse open(Path file) {
    return DuckDbFiles.open(file, WarehouseOptions.DEFAULTS);
  }

  /** Waits until it can lock the file, adds a table, and keeps the lock until its input ends. */
  static final class Writer {
    public static void main(String[] arguments) throws Exception {
      try (Connection engine = DuckDbDriver.startEngine()) {
        while (!attach(engine, Path.of(arguments[0]))) {
          Thread.sleep(100);
        }
        Statements.execute(engine, "CREATE TABLE shared.arrivals AS SELECT 7");
        System.out.println("writing");
        System.in.readAllBytes();
      }
    }

    private static boolean attach(Connection engine, Path file) {
      try {
        Statements.execute(engine, "ATTACH " + Sql.literal(file));
        return true;
      } catch (SQLException locked) {
        return false;
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aQueryCheckedBeforeTheFileChangedIsRefusedEvenIfAnotherCallHasSeenTheChange()
      throws SQLException, IOException {
    String script =
        "CREATE TABLE t AS SELECT 1 AS id, 'a@b.example' AS email; CREATE VIEW v AS SELECT %s AS x"
            + " FROM t";
    Path file = write(folder.resolve("shop.duckdb"), script.formatted("id"));
    Path next = write(folder.resolve("next.duckdb"), script.formatted("email"));
    try (Warehouse warehouse = open(file)) {
      GuardedQuery query = guard(warehouse).check("SELECT x FROM v", 1);
      Files.move(next, file, StandardCopyOption.REPLACE_EXISTING);
      warehouse.metadata();
      assertThat(refusal(warehouse, query)).hasMessageContaining("Send the query again");
      assertThat(cell(warehouse, "SELECT x FROM v")).isEqualTo("a@b.example");
    }
  }

  @Test
  void aBrokenViewOverPersonalDataDoesNotNameWhatItReads() throws SQLException {
    String script =
        """
        CREATE TABLE layoffs (email VARCHAR, severance INTEGER);
        CREATE VIEW v AS SELECT email, layoffs.severance AS amount FROM layoffs;
        ALTER TABLE layoffs DROP severance;
        """;
    Path file = write(folder.resolve("shop.duckdb"), script);
    try (Warehouse warehouse = open(file)) {
      assertThat(refusal(warehouse, guard(warehouse).check("SELECT amount FROM v", 1)))
          .hasMessageContaining("main.v is broken")
          .hasMessageNotContainingAny("layoffs", "severance");
    }
  }

  /** DuckDB 1 stored the name of a view's own database. Version 2 keeps only that of another. */
  @Test
  void aViewThatNamesTheFileByItsOldNameSaysSo() throws SQLException {
    Path file =
        write(
            folder.resolve("renamed.duckdb"),
            """
            CREATE TABLE t AS SELECT 7 AS n;
            ATTACH ':memory:' AS shop;
            CREATE TABLE shop.t (n INTEGER);
            CREATE VIEW v AS SELECT n FROM shop.main.t;
            """);
    try (Warehouse warehouse = open(file)) {
      assertThat(refusal(warehouse, guard(warehouse).check("SELECT n FROM v", 1)))
          .hasMessageContainingAll("main.v names the database shop", "this one is renamed");
      assertThat(cell(warehouse, "FROM t")).isEqualTo(7L);
    }
  }

  @Test
  void aViewOverAMissingTableCostsOnlyItself() throws SQLException {
    String script =
        """
        CREATE TABLE t AS SELECT 7 AS n;
        CREATE TABLE gone (n INTEGER);
        CREATE VIEW v AS SELECT * FROM gone;
        DROP TABLE gone;
        CREATE VIEW never WITH (DEFER_BINDING) AS SELECT n FROM gone;
        CREATE VIEW late WITH (DEFER_BINDING) AS SELECT n FROM t;
        """;
    try (Warehouse warehouse = open(write(folder.resolve("shop.duckdb"), script))) {
      assertThat(refusal(warehouse, guard(warehouse).check("SELECT n FROM v", 1)))
          .hasMessageContaining("main.v is broken");
      assertThat(warehouse.metadata().tables())
          .extracting(table -> table.name().name())
          .containsExactly("t", "late", "v");
      assertThat(cell(warehouse, "FROM late")).isEqualTo(7L);
    }
  }

  private static Guard guard(Warehouse warehouse) {
    return new Guard(Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(), true));
  }
}
