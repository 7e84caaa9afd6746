package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.cell;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.refusal;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.run;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.Target;

class LockDownTest {
  @TempDir static Path folder;
  private static Path file;
  private static Warehouse warehouse;

  @BeforeAll
  static void open() throws SQLException, IOException {
    Files.writeString(folder.resolve("other.csv"), "a\n1\n");
    file =
        write(
            folder.resolve("shop.duckdb"),
            """
            CREATE TABLE t AS SELECT 'a' AS s, 1 AS n;
            CREATE SCHEMA marts;
            CREATE VIEW marts.v AS SELECT n FROM t;
            CREATE MACRO upper(x) AS 'shadow';
            CREATE MACRO sum(x) AS 'shadow';
            CREATE MACRO count_star() AS -1;
            CREATE MACRO "||"(a, b) AS 'shadow';
            CREATE MACRO array_extract(a, b) AS 'shadow';
            CREATE MACRO "nullif"(a, b) AS 'shadow';
            CREATE MACRO list_aggr(a, b) AS 'shadow';
            CREATE MACRO "left"(a, b) AS 'shadow';
            CREATE MACRO strlen(a) AS error('shadow');
            CREATE MACRO range(n) AS TABLE SELECT 'shadow';
            CREATE MACRO duckdb_tables() AS TABLE SELECT 'shadow';
            """);
    warehouse = DuckDbFiles.open(file, WarehouseOptions.DEFAULTS);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO shop.main.t VALUES ('b', 2) | read-only
          DROP TABLE shop.main.t | read-only
          CREATE TABLE shop.main.u (a INTEGER) | read-only
          COPY (SELECT 1) TO 'FOLDER/shop.duckdb' (FORMAT csv, USE_TMP_FILE false) | Permission
          COPY (SELECT 1) TO 'FOLDER/new.csv' | Permission
          EXPORT DATABASE 'FOLDER/export' | Permission
          SELECT * FROM read_blob('FOLDER/shop.duckdb') | Permission
          SELECT * FROM 'FOLDER/other.csv' | Permission
          SELECT * FROM glob('FOLDER/*') | Permission
          ATTACH 'FOLDER/new.duckdb' | Permission
          DETACH DATABASE IF EXISTS shop; ATTACH 'FOLDER/shop.duckdb' | `Permission|already attached`
          LOAD 'FOLDER/none.duckdb_extension' | Permission
          SET enable_external_access = true | locked
          RESET disabled_filesystems | locked
          SET temp_directory = 'FOLDER' | locked
          SET memory_limit = '100GB' | locked
          """)
  void theConnectionAloneRefuses(String statement, String reason) throws Exception {
    byte[] before = Files.readAllBytes(file);
    String sql = statement.replace("FOLDER", folder.toString());
    for (boolean spills : List.of(false, true)) {
      DuckDbEngine engine = new DuckDbEngine();
      Target target =
          new Target("", file.toString(), List.of(), "", ZoneOffset.UTC, 256_000_000, spills);
      try (Connection open = engine.open(target)) {
        assertThat(Statements.texts(open, "FROM shop.marts.v")).containsExactly("1");
        assertThatThrownBy(() -> Statements.execute(open, sql))
            .isInstanceOf(SQLException.class)
            .hasMessageFindingMatch(reason);
      } finally {
        engine.release();
      }
    }
    assertThat(file).hasBinaryContent(before);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("shop.duckdb", "other.csv");
  }

  @Test
  void storedMacrosShadowNoBuiltInWhetherNamedOrImplied() {
    String sql =
        """
        SELECT upper(s), s.upper(), s || 'b', [n][1], nullif(n, 2), list_sum([n, n]), repeat(s, 2),
          (SELECT count(*) + sum(n) FROM shop.main.t), (SELECT * FROM range(1))
        FROM shop.main.t""";
    assertThat(run(warehouse, sql).values())
        .containsExactly(List.of("A", "A", "ab", 1L, 1L, 2L, "aa", 2L, 0L));
  }

  @Test
  void storedMacrosDoNotReachTheMetadata() {
    assertThat(warehouse.metadata().tables().get(0).storage().rowCount()).isEqualTo(1);
    assertThat(warehouse.metadata().userFunctions()).contains("upper", "||", "duckdb_tables");
  }

  @Test
  void aViewStillFindsBareNamesInTheMainSchema() {
    assertThat(cell(warehouse, "SELECT n FROM shop.marts.v")).isEqualTo(1L);
  }

  @Test
  void nothingOutlivesTheQueryThatMadeIt() {
    refusal(warehouse, "SELECT 1; CREATE TEMP MACRO lower(x) AS 'left over'");
    assertThat(cell(warehouse, "SELECT lower('A')")).isEqualTo("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM people",
        "SELECT id FROM people LIMIT 7",
        "SELECT id FROM people WHERE id IN (9, 400, 17, 3)",
        "SELECT id FROM people ORDER BY id % 2 LIMIT 20",
        "SELECT list(id), first(id), count(DISTINCT email) FROM people WHERE id < 50",
        "SELECT id % 3, list(id), count(DISTINCT email) FROM people WHERE id < 50 GROUP BY 1"
            + " ORDER BY 1",
        "SELECT id, row_number() OVER (), count(DISTINCT email) OVER () FROM people",
        "SELECT a.id FROM people a JOIN people b ON a.id = b.id + 1"
      })
  void anIndexOnPersonalDataGivesNoRowOrder(String sql, @TempDir Path twins) throws SQLException {
    List<Rows> answers = new ArrayList<>();
    for (String email : List.of("10000 + i", "90000 - i")) {
      String script =
          "CREATE TABLE people (id INTEGER UNIQUE, email VARCHAR PRIMARY KEY);"
              + "CREATE INDEX covering ON people (email, id);"
              + ("INSERT INTO people SELECT i, " + email + " FROM range(500) t(i)");
      Path twin = write(twins.resolve("twin" + answers.size() + ".duckdb"), script);
      try (Warehouse one = DuckDbFiles.open(twin, WarehouseOptions.DEFAULTS)) {
        answers.add(run(one, sql));
      }
    }
    assertThat(answers.get(0)).isEqualTo(answers.get(1));
  }
}
