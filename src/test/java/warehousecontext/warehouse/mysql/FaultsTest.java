package warehousecontext.warehouse.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The backend on a server with other settings, odd values, broken objects and other users. */
@Timeout(30)
class FaultsTest {
  private static Connection root;

  private Warehouse warehouse;

  @BeforeAll
  static void create() throws Exception {
    root =
        TestServer.shared()
            .create(
                "odd",
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                "CREATE TABLE people AS SELECT 'gold' AS tier, 'a@one.example' AS email",
                "CREATE VIEW slashed AS SELECT concat(tier, '\\\\') open, '''' mark, email shut FROM people",
                "CREATE TABLE moments (id INT, at DATETIME(3))",
                "INSERT INTO moments VALUES (1, '2003-01-00'), (2, '2003-02-31 01:02:03.5')",
                "CREATE TABLE n AS WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 900) SELECT i FROM r",
                "CREATE TABLE docs (id INT PRIMARY KEY, body LONGTEXT, raw LONGBLOB, doc JSON)",
                "INSERT INTO docs SELECT i, concat(repeat('é', 100000), 1000 - i), repeat('b', 9000), json_array(i) FROM n WHERE i <= 200",
                "CREATE TABLE gone (a INT)",
                "CREATE VIEW broken AS SELECT a, a + 1 AS b FROM gone",
                "DROP TABLE gone");
  }

  @AfterAll
  static void close() throws SQLException {
    if (root != null) {
      root.close();
    }
  }

  @BeforeEach
  void open() throws Exception {
    warehouse = TestServer.shared().open("root", "odd", WarehouseOptions.DEFAULTS);
  }

  @AfterEach
  void reset() throws SQLException {
    warehouse.close();
    Statements.execute(
        root,
        "SET GLOBAL sql_mode = DEFAULT, GLOBAL time_zone = DEFAULT, GLOBAL sql_select_limit = 18446744073709551615");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          STRICT_ALL_TABLES    ¦ count(*) FROM people WHERE "tier" = 'gold' ¦ [[0]]
          ANSI_QUOTES          ¦ count(*) FROM people WHERE "tier" = 'gold' ¦ [[1]]
          ANSI                 ¦ "tier" || '!', "email" FROM people         ¦ [[gold!, ***]]
          PIPES_AS_CONCAT      ¦ 1 || 2 + 3                                 ¦ [[15.0]]
          NO_BACKSLASH_ESCAPES ¦ 'a\\', length('\\n')                       ¦ [[a\\, 2]]
          NO_BACKSLASH_ESCAPES ¦ * FROM slashed                             ¦ [[gold\\, ', ***]]
          HIGH_NOT_PRECEDENCE  ¦ NOT 1 = 2                                  ¦ [[0]]
          NO_UNSIGNED_SUBTRACTION ¦ CAST(0 AS UNSIGNED) - 1                 ¦ [[-1]]
          EMPTY_STRING_IS_NULL ¦ '' IS NULL FROM people                     ¦ [[1]]
          ORACLE               ¦ "tier" || NULL, "email" FROM people        ¦ [[gold, ***]]
          MSSQL                ¦ [tier] FROM people                         ¦ [[gold]]
          """)
  void textIsReadUnderTheServersSqlMode(String mode, String query, String rows)
      throws SQLException {
    assumeTrue(
        TestServer.isMariaDb() || !mode.matches("EMPTY.*|ORACLE|MSSQL"), "only MariaDB has it");
    Statements.execute(root, "SET GLOBAL sql_select_limit = 1, GLOBAL sql_mode = '" + mode + "'");
    assertThat(ask("SELECT " + query)).hasToString(rows);
  }

  @Test
  void tellsTheServersOwnTimeZone() throws SQLException {
    assertThat(warehouse.timeZone().orElseThrow()).matches("[-+]\\d\\d:\\d\\d");
    Statements.execute(root, "SET GLOBAL time_zone = '+05:30'");
    assertThat(warehouse.timeZone()).contains("+05:30");
  }

  @Test
  void aDatetimeThatIsNoDayIsAsStored() {
    assertThat(ask("SELECT at FROM moments ORDER BY id"))
        .hasToString("[[2003-01-00T00:00:00], [2003-02-31T01:02:03.5]]");
  }

  @Test
  void aVectorIsAListOfNumbers() throws SQLException {
    assumeFalse(TestServer.isMariaDb(), "only MySQL has a type of its own for it");
    Statements.execute(
        root,
        "CREATE TABLE points (v VECTOR(2), g POINT)",
        "INSERT INTO points VALUES (to_vector('[1, 0.1]'), point(0, 0))");
    assertThat(ask("SELECT * FROM points").toString()).startsWith("[[[1, 0.1], AAAA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "b", "count(*)"})
  void aViewOverADroppedTableIsBroken(String items) {
    assertThat(refused(Refusal.Code.WAREHOUSE, () -> ask("SELECT " + items + " FROM broken")))
        .contains("view is broken");
  }

  @Test
  void longCellsAreCutInTheServer() throws SQLException {
    warehouse.metadata();
    long before = bytesSent();
    List<Object> first = ask("SELECT * FROM docs ORDER BY id DESC").get(0);
    assertThat(bytesSent() - before).isLessThan(4_000_000);
    assertThat(first.get(1)).asString().startsWith("ééé").endsWith("[cut]");
    assertThat(first.get(2)).asString().startsWith("YmJi").endsWith("[cut]");
    assertThat(first.get(3)).isEqualTo(List.of(200L));
  }

  @Test
  void aQueryWhoseCellsCannotBeCutIsStoppedOnceTheReplyIsFull() throws SQLException {
    warehouse.metadata();
    long before = bytesSent();
    assertThat(ask("SELECT repeat('x', 600000 + i) AS b FROM n, moments HAVING b IS NOT NULL"))
        .hasSizeLessThan(20);
    assertThat(bytesSent() - before).isLessThan(400_000_000);
    assertThat(ask("SELECT count(*) FROM n")).containsExactly(List.of(900L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          SELECT count(*), body FROM docs GROUP BY 2                          ¦ 1
          SELECT count(*), body AS b FROM docs GROUP BY b                     ¦ 1
          SELECT id, body AS b FROM docs HAVING b LIKE '%993'                 ¦ 7
          SELECT id, body FROM docs WHERE id = 3 UNION ALL SELECT id, body FROM docs ¦ 3
          SELECT id, right(concat(body, 'x'), 9000) AS b FROM docs WHERE id < 4 ORDER BY locate('997', b) DESC ¦ 3
          """)
  void cuttingChangesNoAnswer(String sql, long first) {
    assertThat(ask(sql).get(0).get(0)).isEqualTo(first);
    assertThat(ask("SELECT count(*) FROM docs")).containsExactly(List.of(200L));
  }

  @Test
  void aLockedTableCostsOnlyItself() throws Exception {
    Statements.execute(root, "CREATE TABLE a_held (email TEXT)", "CREATE TABLE z_used (n INT)");
    CompletableFuture<?> renaming;
    try (Connection migration = TestServer.shared().root("odd");
        Connection user = TestServer.shared().root("odd")) {
      Statements.execute(user, "BEGIN", "SELECT * FROM z_used");
      renaming = inBackground(migration, "RENAME TABLE a_held TO b_held, z_used TO y_used");
      awaitSession("state LIKE 'Waiting for table metadata lock'");
      assertThat(ask("SELECT tier FROM people")).containsExactly(List.of("gold"));
      Statements.execute(user, "COMMIT");
      renaming.join();
    }
    warehouse.nameWasMissing();
    assertThat(ask("SELECT * FROM b_held")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL QUERY ", "KILL "})
  void anAdministratorsKillIsReportedAsThat(String kill) throws Exception {
    var answer =
        CompletableFuture.supplyAsync(
            () -> ask("SELECT sum(a.i * b.i + c.i * d.i) FROM n a, n b, n c, n d"));
    Statements.execute(
        root, kill + awaitSession("info LIKE '%SELECT sum(%' AND id <> connection_id()"));
    assertThatThrownBy(answer::join).hasMessageContaining("administrator");
  }

  @Test
  void anAbortFreesAThreadThatWaitsForTheServer() throws Exception {
    MySqlBackend backend = TestServer.shared().backend("root", "odd", WarehouseOptions.DEFAULTS);
    try (Connection connection = backend.connect()) {
      var waiting = inBackground(connection, "DO sleep(60)");
      String id = awaitSession("info = 'DO sleep(60)'");
      backend.abort(connection);
      assertThatThrownBy(waiting::join).hasMessageContaining("Socket");
      // No second session was needed, which a server that hangs would not have given.
      assertThat(awaitSession("info = 'DO sleep(60)'")).isEqualTo(id);
      Statements.execute(root, "KILL " + id);
    }
  }

  @Test
  void aRecursionIsNotCutAtTheServersLimitOfSteps() {
    String series =
        "WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 2500)";
    assertThat(ask(series + " SELECT max(i) FROM r")).hasToString("[[2500]]");
  }

  @Test
  void aRecursionsValueIsNotCutToTheWidthOfItsFirst() throws SQLException {
    Statements.execute(root, "SET GLOBAL sql_mode = ''");
    String sql =
        "WITH RECURSIVE r (i, path) AS (SELECT 1, %s UNION ALL SELECT i + 1, concat(path, 'b') FROM r WHERE i < 3)"
            + " SELECT max(path) FROM r";

    assertThatThrownBy(() -> ask(sql.formatted("'a'"))).hasMessageContaining("CAST(path AS CHAR");
    assertThat(ask(sql.formatted("CAST('a' AS CHAR(9))"))).hasToString("[[abb]]");
  }

  private List<List<Object>> ask(String sql) {
    return warehouse.run(Served.guard(warehouse).check(sql, 1000), new Cancellation()).values();
  }

  private static CompletableFuture<?> inBackground(Connection connection, String sql) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            Statements.execute(connection, sql);
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private static String awaitSession(String condition) throws Exception {
    while (true) {
      List<String> ids =
          Statements.texts(
              root, "SELECT id FROM information_schema.processlist WHERE " + condition);
      if (!ids.isEmpty()) {
        return ids.get(0);
      }
      Thread.sleep(10);
    }
  }

  private static long bytesSent() throws SQLException {
    long[] sent = {0};
    Statements.forEachRow(
        root, "SHOW GLOBAL STATUS LIKE 'Bytes_sent'", row -> sent[0] = row.getLong(2));
    return sent[0];
  }
}
