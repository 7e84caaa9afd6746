package warehousecontext.warehouse.mysql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseContract;
import warehousecontext.warehouse.WarehouseOptions;

class MySqlWarehouseTest extends WarehouseContract {
  private static final String WRITER = "writer:s3cret%40";

  private TestServer server;

  @Override
  protected void startEngine() throws Exception {
    server = TestServer.shared();
    server
        .create(
            "my_league",
            "CREATE USER writer IDENTIFIED BY 's3cret@'",
            "GRANT ALL ON my_league.* TO writer",
            "CREATE TABLE kinds (flag TINYINT(1), bits BIT(9), yr YEAR, doc JSON, real4 FLOAT,"
                + " at TIMESTAMP NULL, never DATETIME, someday DATE, size ENUM('s', 'it''s, l'))",
            "SET sql_mode = '', time_zone = '+00:00'",
            "INSERT INTO kinds VALUES (2, b'100000001', 1999, '{\"n\": [9007199254740993, 1.5]}',"
                + " 0.1, '2026-03-08 02:30:00', '0000-00-00', '2026-00-00', 's')",
            "CREATE TABLE flags (id INT, lit BIT(1), mask BIT(8), wide BIT(64))",
            "INSERT INTO flags VALUES (1, 1, 49, 18446744073709551615), (2, 0, 1, 513)",
            "CREATE VIEW either AS SELECT id, ifnull(mask, mask) mask FROM flags",
            "CREATE FUNCTION wipe() RETURNS INT DETERMINISTIC BEGIN DELETE FROM numbers; RETURN 1;"
                + " END")
        .close();
    giveSessionsADatabase();
  }

  /**
   * The backend selects no database, so the contract's raw statements would fail for that alone and
   * prove nothing. This does not apply to root.
   */
  private void giveSessionsADatabase() throws SQLException {
    execute("SET GLOBAL init_connect = 'USE my_league'");
  }

  @Override
  protected void restartEngine() throws Exception {
    server.restart();
    giveSessionsADatabase();
  }

  @Override
  protected Connection admin() throws SQLException {
    return server.root("my_league");
  }

  @Override
  protected Warehouse open(WarehouseOptions options) {
    return server.open(WRITER, "my_league", options);
  }

  @Override
  protected int runningQueries() throws SQLException {
    try (Connection admin = admin()) {
      String sql =
          "SELECT id FROM information_schema.processlist WHERE user = 'writer' AND info LIKE"
              + " '%numbers%'";
      return Statements.texts(admin, sql).size();
    }
  }

  @Override
  protected List<String> comments() {
    return List.of(
        "ALTER TABLE teams COMMENT 'Who plays.', MODIFY title VARCHAR(40) COMMENT 'As printed.'");
  }

  @Override
  protected List<String> otherWrites() {
    return List.of(
        "SELECT my_league.wipe()",
        "SELECT 1; DELETE FROM my_league.numbers",
        "TRUNCATE my_league.numbers",
        "CREATE TEMPORARY TABLE my_league.scratch (n INT)",
        "SELECT 1 INTO OUTFILE '" + server.folder().resolve("out") + "'",
        "LOAD DATA LOCAL INFILE '"
            + server.folder().resolve("server.log")
            + "' INTO TABLE my_league.numbers");
  }

  @Override
  protected Map<String, String> exactValues() {
    return Map.ofEntries(
        entry("18446744073709551615", "\"18446744073709551615\""),
        entry("CAST('12345678901234567890.12' AS DECIMAL(30, 2))", "\"12345678901234567890.12\""),
        entry("1.50", "1.5"),
        entry("0.1e0 + 0.2e0", "0.30000000000000004"),
        entry("1 < 2", "1"),
        entry("NULL", "null"),
        entry("X'00FF'", "\"AP8=\""),
        entry("DATE '1500-03-01'", "\"1500-03-01\""),
        // New York's clocks skip this hour.
        entry("TIMESTAMP '2026-03-08 02:30:00'", "\"2026-03-08T02:30:00\""),
        entry("TIMESTAMP '1500-03-01 00:00:00.000120'", "\"1500-03-01T00:00:00.00012\""),
        entry("CAST('09:05:00' AS TIME(3))", "\"09:05:00\""),
        entry("TIME '09:05:00.250'", "\"09:05:00.25\""),
        entry("TIME '-30:00:01'", "\"PT-30H-1S\""),
        entry("CAST(NULL AS DATETIME)", "null"),
        entry("flag FROM my_league.kinds", "2"),
        entry("bits FROM my_league.kinds", "257"),
        entry("yr FROM my_league.kinds", "1999"),
        entry("real4 FROM my_league.kinds", "0.1"),
        entry("doc FROM my_league.kinds", "{\"n\":[\"9007199254740993\",1.5]}"),
        entry("at FROM my_league.kinds", "\"2026-03-08T02:30:00Z\""),
        entry("never FROM my_league.kinds", "\"0000-00-00T00:00:00\""),
        entry("someday FROM my_league.kinds", "\"2026-00-00\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          SELECT max(lit), min(lit), max(mask), min(mask) FROM flags                      ¦ [[1, 0, 49, 1]]
          SELECT min(wide), max(wide) FROM flags                                          ¦ [[513, 18446744073709551615]]
          SELECT mask, ifnull(mask, mask), if(id, mask, lit) FROM flags ORDER BY 2        ¦ [[1, 1, 1], [49, 49, 49]]
          SELECT CASE WHEN id = 1 THEN mask END, nullif(lit, 5) FROM flags ORDER BY id    ¦ [[49, 1], [null, 0]]
          SELECT ifnull(wide, wide), (SELECT wide FROM flags WHERE id = 1) FROM flags LIMIT 1 ¦ [[18446744073709551615, 18446744073709551615]]
          SELECT (SELECT mask FROM flags WHERE id = 2)                                    ¦ [[1]]
          SELECT mask FROM either                                                         ¦ [[49], [1]]
          SELECT m FROM (SELECT ifnull(mask, mask) m FROM flags) t                        ¦ [[49], [1]]
          SELECT mask, count(*) FROM flags GROUP BY 1 HAVING mask > 1                     ¦ [[49, 1]]
          SELECT mask, count(*) FROM either GROUP BY 1 HAVING mask > 1                    ¦ [[49, 1]]
          SELECT mask, count(*) FROM either GROUP BY mask HAVING mask > 1                 ¦ [[49, 1]]
          SELECT ifnull(mask, mask) m FROM flags HAVING m > 1                             ¦ [[49]]
          SELECT id, max(mask) FROM flags GROUP BY id WITH ROLLUP                         ¦ [[1, 49], [2, 1], [null, 49]]
          SELECT lag(mask) OVER (ORDER BY id) FROM flags ORDER BY id                      ¦ [[null], [49]]
          SELECT NULL UNION ALL SELECT mask FROM flags UNION ALL SELECT min(mask) FROM flags ¦ [[null], [49], [1], [1]]
          """)
  void bitsAreTheirNumberHoweverTheyAreComputed(String sql, String rows) {
    assertThat(ask(sql)).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          WITH t (a, b) AS (VALUES (1, 'x'), (2, 'yy')) SELECT b, a FROM t  ¦ [[x, 1], [yy, 2]]
          SELECT * FROM (VALUES (1, 1)) t                                   ¦ [[1, 1]]
          VALUES (1), (1)                                                   ¦ [[1], [1]]
          SELECT id FROM flags WHERE id IN (VALUES (2), (3))                ¦ [[2]]
          WITH n (i) AS (VALUES (0), (1)) SELECT DATE '2026-01-01' + INTERVAL i DAY FROM n ¦ [[2026-01-01], [2026-01-02]]
          SELECT CAST(date_format('2026-02-17', '%Y-%m-01') AS DATE)        ¦ [[2026-02-01]]
          SELECT group_concat(id ORDER BY id DESC LIMIT 1) FROM flags       ¦ [[2]]
          SELECT group_concat(id ORDER BY id SEPARATOR '-' LIMIT 1, 5) FROM flags ¦ [[2]]
          """)
  void answersMariaDbsOwnForms(String sql, String rows) {
    assumeTrue(TestServer.isMariaDb(), "MySQL has no LIMIT in group_concat");
    assertThat(ask(sql)).hasToString(rows);
  }

  @Test
  void noStatementLoosensTheSessionForTheNext() {
    for (String loosen :
        List.of("SET SESSION TRANSACTION READ WRITE", "START TRANSACTION READ WRITE")) {
      refusal(warehouse, loosen);
      assertThat(refusal(warehouse, "DROP TABLE numbers")).hasMessageContaining("READ ONLY");
    }
  }

  @Test
  void optionsInTheUrlCannotUndoTheLockDown() {
    String path = "my_league?allowMultiQueries=true&initSql=DROP TABLE my_league.kinds";
    try (Warehouse asked = server.open(WRITER, path, WarehouseOptions.DEFAULTS)) {
      assertThat(refusal(asked, "SELECT 1; SELECT 2")).hasMessageContaining("syntax");
      assertThat(refusal(asked, "SELECT flag FROM my_league.kinds")).isNull();
    }
  }

  @Test
  void aStoredFunctionNeverAnswersForAnAllowedOne() throws SQLException {
    String lacking = TestServer.isMariaDb() ? "uuid_to_bin" : "natural_sort_key";
    execute("CREATE FUNCTION " + lacking + "(x TEXT) RETURNS TEXT DETERMINISTIC RETURN 'stored'");

    try (Warehouse fresh = server.open("root", "my_league", WarehouseOptions.DEFAULTS)) {
      assertThat(refusal(fresh, "SELECT " + lacking + "('a')")).hasMessageContaining("lacks");
      Guard guard = new Guard(Catalog.of(fresh.metadata(), fresh.dialect()));
      assertThatThrownBy(() -> guard.check("SELECT " + lacking + "('a')", 1))
          .hasMessageContaining("defines its own");
    }
  }

  @Test
  void aViewIsMaskedWhileTheAccountMayNotSeeItsSql() throws SQLException {
    execute(
        "CREATE DATABASE selling",
        "CREATE TABLE selling.leads (id INT, last_name TEXT)",
        "CREATE VIEW selling.cards AS SELECT id, last_name AS label FROM selling.leads",
        "CREATE USER seller IDENTIFIED BY 'pw'",
        "GRANT SELECT ON selling.* TO seller",
        // For init_connect.
        "GRANT SELECT ON my_league.* TO seller");
    assertThat(maskedInCards()).containsExactly("id", "label");

    execute("GRANT SHOW VIEW ON selling.* TO seller");
    assertThat(maskedInCards()).containsExactly("label");
  }

  private List<String> maskedInCards() {
    try (Warehouse seller = server.open("seller:pw", "selling", WarehouseOptions.DEFAULTS)) {
      return Served.catalog(seller).lookup("cards").orElseThrow().columns().stream()
          .filter(Column::pii)
          .map(Column::name)
          .toList();
    }
  }

  @Test
  void thePrintedRoleCanOnlyReadAndSeesViewDefinitions() throws SQLException {
    String sql = warehouse.readOnlyRoleSql().orElseThrow().replace("<password>", "pw");
    execute(sql.strip().split(";\n"));
    execute("CREATE DATABASE myxleague", "CREATE TABLE myxleague.other (n INT)");

    try (Warehouse reader =
        server.open("warehouse_reader:pw", "my_league", WarehouseOptions.DEFAULTS)) {
      Catalog catalog = Catalog.of(reader.metadata(), reader.dialect());
      GuardedQuery query =
          new Guard(catalog)
              .check(
                  "WITH c AS (SELECT n FROM numbers) SELECT max(n) FROM c JOIN (SELECT 7 m) d ON n"
                      + " = m",
                  1);

      assertThat(reader.run(query, new Cancellation()).values()).containsExactly(List.of(7L));
      assertThat(reader.excessPrivileges()).isEmpty();
      assertThat(catalog.lookup("titles").orElseThrow().sources().viewSql()).contains("teams");
      assertThat(catalog.lookup("games").orElseThrow().foreignKeys()).hasSize(1);
      assertThat(refusal(reader, "SELECT n FROM myxleague.other")).hasMessageContaining("denied");
    }
    assertThat(warehouse.excessPrivileges())
        .containsExactly("The account has ALL PRIVILEGES on `my_league`.*.");
  }

  @Test
  void readsEnumLabelsAndTheTimeOfTheLastWrite() throws SQLException {
    assertThat(table("kinds").column("size").orElseThrow().values())
        .containsOnlyKeys("s", "it's, l");

    Instant before = Instant.now().minusSeconds(2);
    execute("UPDATE kinds SET real4 = 1", "UPDATE kinds SET real4 = 0.1");
    assertThat(warehouse.lastChange(table("kinds").name()).orElseThrow().at())
        .isBetween(before, Instant.now());
    assertThat(warehouse.lastChange(table("titles").name())).isEmpty();
  }

  @Test
  void theSessionsZoneMovesDatesButNotInstants() {
    try (Warehouse east = open(TestOptions.inZone("+05:30"))) {
      GuardedQuery query = Unguarded.query("SELECT at, hour(at) FROM my_league.kinds");
      assertThat(east.run(query, new Cancellation()).values())
          .containsExactly(List.of("2026-03-08T02:30:00Z", 8L));
    }
    try (Warehouse paris = open(TestOptions.inZone("Europe/Paris"))) {
      assertThatThrownBy(paris::metadata).hasMessageContaining("time zone tables");
    }
  }

  @Test
  void saysWhyItCannotBeUsedWithoutThePassword() {
    try (Warehouse wrong = server.open("writer:hunter2", "my_league", WarehouseOptions.DEFAULTS);
        Warehouse lost = server.open(WRITER, "nowhere", WarehouseOptions.DEFAULTS);
        Warehouse strict =
            server.open(WRITER, "my_league?ssl-mode=VERIFY_IDENTITY", WarehouseOptions.DEFAULTS)) {
      assertThatThrownBy(wrong::metadata)
          .hasMessageContaining("Access denied")
          .hasMessageNotContaining("hunter2");
      assertThatThrownBy(lost::metadata).hasMessageContainingAll("nowhere", "my_league");
      assertThatThrownBy(strict::metadata).hasMessageContaining("Cannot");
    }
  }

  @Test
  void aMessageThatQuotesAValueIsWithheldAndOneAboutSyntaxIsNot() {
    assertThatThrownBy(() -> ask("SELECT extractvalue(bio, '///' ) FROM people_a"))
        .hasMessageContaining("withheld");
    assertThatThrownBy(() -> ask("SELECT id FROM people_a WHERE sum(id) > 1"))
        .hasMessageContaining("group function");
  }
}
