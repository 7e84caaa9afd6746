package warehousecontext.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.context.TestWarehouse;

/** {@code init} and {@code check} on a warehouse that declares no key. */
class GuessedKeysTest {
  private static final String SCRIPT =
      """
      CREATE TABLE dim_companies AS SELECT i AS company_id, nullif(i // 2, 0) AS parent_id, i || '@one.example' AS email
        FROM range(1, 21) t(i);
      CREATE TABLE stg_crm__companies AS SELECT company_id FROM dim_companies;
      CREATE TABLE statuses AS SELECT i AS id FROM range(3) t(i);
      CREATE TABLE regions AS SELECT i // 2 AS id FROM range(8) t(i);
      CREATE TABLE products AS SELECT i AS p_prodkey FROM range(5) t(i);
      CREATE TABLE orders AS SELECT i AS id, 1 + i % 21 AS billing_company_id, i % 3 AS status_id, i % 3 AS region_id,
        i % 50 AS prodkey, i % 3 AS quantity FROM range(200) t(i);
      CREATE TABLE order_lines AS SELECT i // 2 AS order_id, i % 2 AS line_no, i % 5 AS l_prodkey FROM range(400) t(i);
      CREATE TABLE lineitem AS SELECT i // 2 AS l_orderkey, i % 2 AS l_linenumber FROM range(8) t(i);
      CREATE TABLE order_notes AS SELECT i AS order_id FROM range(5) t(i);
      CREATE TABLE payments AS SELECT i AS paid, i AS amount FROM range(50) t(i);
      CREATE TABLE drafts (id INTEGER, order_id INTEGER);
      """;

  @TempDir static Path folder;
  private static Path database;
  private static String starter;

  @BeforeAll
  static void init() throws SQLException {
    database = TestWarehouse.build(folder, SCRIPT);
    starter = Run.of("init", "--duckdb", database).out();
  }

  private static String check(String catalog) throws IOException {
    Path file = Files.writeString(folder.resolve("catalog.yaml"), catalog);
    return Run.of("check", "--duckdb", database, "--catalog", file).out();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dim_companies      | [company_id] dim_companies.company_id
          stg_crm__companies | [company_id] dim_companies.company_id
          orders             | [id] dim_companies.company_id statuses.id
          order_lines        | [order_id, line_no] orders.id products.p_prodkey
          order_notes        | orders.id
          lineitem           | [l_orderkey, l_linenumber] orders.id
          regions            | ''
          payments           | ''
          drafts             | ''
          """)
  void guessesOnlyWhatNamesSuggestAndTheDataConfirms(String table, String guesses) {
    String entry = starter.split("\n  " + table + ":", 2)[1].split("\n  \\w", 2)[0];

    assertThat(
            Pattern.compile("(?:grain|references): (.*)  # a guess")
                .matcher(entry)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.joining(" ")))
        .isEqualTo(guesses);
  }

  @Test
  void checkPassesWhatInitGuessed() throws IOException {
    assertThat(check(starter)).doesNotContain("grain");
  }

  @Test
  void checkReportsEachGrainThatIsNotUnique() throws IOException {
    String catalog =
        """
        tables:
          regions: {grain: id}
          orders: {grain: [status_id, region_id]}
          dim_companies: {grain: email}
          drafts: {grain: [id, order_id]}
        """;

    assertThat(check(catalog).lines().filter(line -> line.contains("has the grain")))
        .satisfiesExactly(
            line -> assertThat(line).contains("problem: orders", "200 rows have 3 different"),
            line -> assertThat(line).contains("problem: regions", "8 rows have 4 different"));
  }
}
