package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.context.TestWarehouse;

class MainTest {
  @TempDir static Path folder;

  @BeforeAll
  static void files() throws SQLException, IOException {
    TestWarehouse.build(
        folder,
        "CREATE TABLE people AS FROM (VALUES (7, 'Åse', 'a@example.org'), (120, NULL,"
            + " 'b@example.org')) t(id, city, email)");
    Files.writeString(folder.resolve("bad.yaml"), "tables:\n  people:\n    ownr: me\n");
    Files.writeString(folder.resolve("bad.json"), "{");
    Files.writeString(folder.resolve("shop.db"), "SQLite format 3\0");
  }

  private static Run run(String... args) {
    return runWithInput("", args);
  }

  /** Runs a command line in which {@code ~/} stands for the test's folder. */
  private static Run runWithInput(String input, String... args) {
    return Run.withInput(
        input,
        Arrays.stream(args)
            .map(arg -> arg.startsWith("~/") ? folder.resolve(arg.substring(2)) : arg)
            .toArray());
  }

  @Test
  void aRepeatableOptionCountsOnBothSidesOfTheCommand() {
    String line = "--duckdb ~/shop.duckdb --schema missing query --schema main -";

    assertThat(runWithInput("SELECT 1", line.split(" ")).err())
        .contains("The schema missing does not exist");
  }

  @Test
  void theCommandsAreListedByHelpAndSuggestedWhenMisspelt() {
    assertThat(run("-h").out()).contains("query", "init", "check", "install");
    assertThat(run("--demo", "chek").err()).contains("Did you mean", "check");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --max-rows 5                           | --demo
          --demo --duckdb ~/shop.duckdb          | cannot be combined
          --backend duckdb                       | needs --duckdb FILE
          --backend db2                          | db2
          --duckdb ~/missing.duckdb              | missing.duckdb does not exist
          --demo --catalgo x                     | --catalog
          install cursor ~/shop.duckdb           | so write --duckdb
          --sqlite ~/shop.duckdb                 | so write --duckdb
          --duckdb ~/shop.db                     | so write --sqlite
          --demo --max-rows 0                    | --max-rows must be from 1
          --demo --timeout soon                  | soon
          --demo --duckdb-memory lots            | a size like 512MB
          --demo --max-scan 10                   | a size like 500MB
          --demo --max-scan 0GB                  | a size like 500MB
          --demo --max-scan 1.5tib               | which duckdb does not give
          --duckdb ~/shop.duckdb --max-scan 1GB  | which duckdb does not give
          --demo --data-dir ~/                   | --data-dir needs --duckdb FILE
          --duckdb ~/shop.duckdb --data-dir ~/bad.json | is not a folder
          --duckdb ~/shop.duckdb --data-dir=     | --data-dir needs a folder
          --demo --detect-pii maybe              | maybe
          --demo --time-zone Mars/Olympus        | Mars/Olympus
          --demo --env-file ~/missing.env        | missing.env does not exist
          --demo --audit-log ~/no/audit.jsonl    | --audit-log
          --duckdb ~/shop.duckdb --audit-log ~/shop.duckdb | another option
          --duckdb ~/shop.duckdb --allow-notes   | needs --catalog
          --demo --catalog ~/bad.yaml            | bad.yaml, line 3
          --demo --dbt-manifest ~/bad.json       | bad.json
          --demo query                           | SQL
          --demo query --csv --json x            | cannot be combined
          --demo --max-export-rows 0             | --max-export-rows must be from 1
          --demo --export-dir ~/bad.json         | it is not a folder
          --demo --export-dir=                   | --export-dir needs a folder
          --duckdb ~/shop.duckdb --data-dir ~/ --export-dir ~/ | could feed a view
          """)
  void aBadOptionOrFileExits2WithItsCause(String line, String cause) {
    Run run = run(line.split(" "));

    assertThat(run.err()).contains(cause).doesNotContain("\tat ", "Exception");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(folder.resolve("missing.duckdb")).doesNotExist();
  }

  @Test
  void csvIsPrintedWholeOrNotAtAll() {
    String sql = "SELECT id, city, email FROM people ORDER BY id";
    Run run = run("--duckdb", "~/shop.duckdb", "--max-export-rows=1", "query", "--csv", sql);

    assertThat(run.out()).isEqualTo("\uFEFFid,city,email\r\n7,Åse,***\r\n");
    assertThat(run.err()).contains("warning (truncated)");

    String absurd = "SELECT repeat('x', (1 + n * 2000000)::INT) FROM range(2) t(n)";
    Run failed = run("--duckdb", "~/shop.duckdb", "query", "--csv", absurd);
    assertThat(failed.err()).contains("refused (too_large): A value in column 1");
    assertThat(failed.out()).isEmpty();
    assertThat(failed.status()).isEqualTo(1);
  }

  @Test
  void helpAndVersionNeedNoWarehouse() {
    assertThat(run("--help").out()).contains("--max-result-bytes", "(24000)", "query");
    assertThat(run("query", "--help").out()).contains("--json", "--duckdb");
    assertThat(run("--version").out()).startsWith("warehouse-context-mcp ");
  }

  @Test
  void queryPrintsATable() {
    Run run = run("--duckdb", "~/shop.duckdb", "query", "SELECT * FROM people ORDER BY id");

    assertThat(run.out().lines())
        .containsExactly(
            " id  city  email", "---  ----  -----", "  7  Åse   ***", "120  NULL  ***", "(2 rows)");
    assertThat(run.status()).isZero();
  }

  @Test
  void queryReadsStandardInputAndPrintsJson() {
    Run run =
        runWithInput(
            "\uFEFF-- é\r\nSELECT 'é'", "query", "--json", "--duckdb", "~/shop.duckdb", "-");

    assertThat(run.out()).contains("\"rows\":[[\"é\"]]");
  }

  @Test
  void queryTakesSqlThatOpensWithAComment() {
    Run run = run("query", "--json", "--duckdb", "~/shop.duckdb", "-- count\nSELECT 7");

    assertThat(run.out()).contains("\"rows\":[[7]]");
  }

  @Test
  void aRefusedQueryExits1AndIsAudited() {
    Run run =
        run("query", "--duckdb", "~/shop.duckdb", "--audit-log", "~/log", "DROP TABLE people");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("refused (not_select): ");
    assertThat(folder.resolve("log")).content(UTF_8).contains("\"outcome\":\"refused\"");
  }
}
