package warehousecontext.warehouse.sqlite;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseContract;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.EngineProcesses;
import warehousecontext.warehouse.process.Session;

class SqliteWarehouseTest extends WarehouseContract {
  @TempDir static Path folder;

  @Override
  protected void startEngine() throws SQLException {
    execute(
        "CREATE TABLE kinds (doc JSON, broken JSON, at DATETIME, flag BOOLEAN, loose INTEGER, cost"
            + " DECIMAL(9, 2))",
        "INSERT INTO kinds VALUES ('{\"n\": [9007199254740993, 1.5]}', '{oops', '2026-03-08"
            + " 02:30:00', 1, 'n/a', 1.5)",
        "CREATE TABLE fans (email TEXT, id INTEGER, team INTEGER)",
        "INSERT INTO fans VALUES ('c', 1, 1), ('b', 2, 1), ('a', 3, 1)",
        "CREATE VIEW paired AS SELECT f.id, count(f.email) OVER () AS known FROM numbers CROSS JOIN"
            + " fans f ON f.team = n");
  }

  /** The nearest thing to a restart: another file takes this one's place. */
  @Override
  protected void restartEngine() throws IOException {
    Path copy = Files.copy(file(), folder.resolve("copy.db"));
    Files.move(copy, file(), StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  protected Connection admin() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file() + "?synchronous=off");
  }

  @Override
  protected Warehouse open(WarehouseOptions options) {
    return SqliteFiles.open(file(), options);
  }

  @Override
  protected int runningQueries() {
    return EngineProcesses.busy();
  }

  @Override
  protected List<String> comments() {
    return List.of(
        "DROP TABLE teams",
        """
        CREATE TABLE teams ( -- Who plays.
          id INTEGER PRIMARY KEY,
          title VARCHAR(40) UNIQUE -- As printed.
        )\
        """);
  }

  @Override
  protected List<String> otherWrites() {
    return List.of("PRAGMA user_version = 7", "CREATE TEMP TABLE scratch (n)", "VACUUM", "ANALYZE");
  }

  @Override
  protected Map<String, String> exactValues() {
    return Map.ofEntries(
        entry("9007199254740993", "\"9007199254740993\""),
        entry("0.1 + 0.2", "0.30000000000000004"),
        entry("-1e999", "\"-Infinity\""),
        entry("1 < 2", "1"),
        entry("NULL", "null"),
        entry("x'00ff'", "\"AP8=\""),
        entry("x''", "\"\""),
        entry("'a' || char(0) || 'b'", "\"a\\u0000b\""),
        entry("doc FROM kinds", "{\"n\":[\"9007199254740993\",1.5]}"),
        entry("broken FROM kinds", "\"{oops\""),
        entry("at FROM kinds", "\"2026-03-08 02:30:00\""),
        entry("flag FROM kinds", "1"),
        entry("loose FROM kinds", "\"n/a\""),
        entry("cost FROM kinds", "1.5"));
  }

  @Test
  void twinsAgreeThroughTheBackend() throws Exception {
    assertTwinsAgreeOnGeneratedQueries(200);
  }

  /** A statement without rows fails in any case, so this asks the connection itself. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM numbers",
        "DELETE FROM sqlite_schema",
        "ATTACH 'FOLDER/other.db' AS other",
        "VACUUM INTO 'FOLDER/other.db'",
        "SELECT load_extension('FOLDER/other.db')"
      })
  void theLockHoldsEvenWithQueryOnlySwitchedOff(String sql) throws SQLException {
    try (SqliteBackend backend = SqliteFiles.backend(file(), WarehouseOptions.DEFAULTS);
        Session session = backend.connect()) {
      session.ask("COMMIT");
      session.ask("PRAGMA query_only = OFF");
      assertThatThrownBy(() -> session.ask(sql.replace("FOLDER", folder.toString())))
          .hasMessageFindingMatch("readonly database|too many attached|not authorized");
    }
    assertThat(folder.resolve("other.db")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT f.id, count(f.email) OVER () FROM numbers CROSS JOIN fans f ON f.team = n",
        "SELECT id FROM paired"
      })
  void anAutomaticIndexDoesNotSortByPii(String sql) {
    assertThat(ask(sql)).extracting(row -> row.get(0)).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aTableWithoutRowIdsIsReadInTheOrderOfItsKey() throws SQLException {
    change(
        "CREATE TABLE cards (id INTEGER PRIMARY KEY, email TEXT UNIQUE, bio TEXT) WITHOUT ROWID",
        "INSERT INTO cards VALUES (1, 'b', ''), (2, 'a', '')");
    assertThat(ask("SELECT group_concat(id) FROM cards")).containsExactly(List.of("1,2"));
  }

  @Test
  void aViewThatPicksRowsThroughAnIndexOnPiiIsRefused() throws SQLException {
    change("CREATE VIEW firsts AS SELECT id FROM people_b LIMIT 3");
    refused(Refusal.Code.PII, () -> ask("SELECT id FROM firsts"));
  }

  @Test
  void aViewKeepsItsOwnOrderThoughItsTableHasAnIndexOnPii() throws SQLException {
    change(
        "CREATE TABLE buyers (id INTEGER PRIMARY KEY, email TEXT UNIQUE, spent INT)",
        "INSERT INTO buyers VALUES (1, 'c', 5), (2, 'a', 7), (3, 'b', 9)",
        "CREATE VIEW best AS SELECT id, spent FROM buyers ORDER BY spent DESC",
        "CREATE VIEW best_again AS SELECT id FROM best",
        "CREATE VIEW best_within AS SELECT id FROM (SELECT id FROM buyers ORDER BY spent DESC)",
        "CREATE VIEW by_email AS SELECT id FROM buyers ORDER BY email",
        "CREATE VIEW \"by\"\"email\" AS SELECT id FROM buyers ORDER BY email",
        "CREATE VIEW quoting AS SELECT id FROM \"by\"\"email\"");
    for (String view : List.of("best", "best_again", "best_within")) {
      assertThat(ask("SELECT * FROM " + view + " LIMIT 2"))
          .as(view)
          .extracting(row -> row.get(0))
          .containsExactly(3L, 2L);
    }
    for (String view : List.of("by_email", "quoting")) {
      assertThatThrownBy(() -> ask("SELECT id FROM " + view)).hasMessageContaining("an index on");
    }
  }

  @Test
  void aViewsQuotedTextIsTracedUnlessItCouldBeAColumn() throws SQLException {
    change(
        "CREATE TABLE leads (id, email)",
        "INSERT INTO leads VALUES (1, 'a@one.example')",
        "CREATE VIEW labelled AS SELECT id, \"lead\" kind, email FROM leads",
        "CREATE VIEW made_up AS SELECT \"UPPER( email )\" x FROM (SELECT UPPER( email ) FROM"
            + " leads)",
        "CREATE VIEW unlisted AS SELECT \"json\" x FROM leads, json_each(json_quote(email))");
    assertThat(ask("SELECT * FROM labelled")).containsExactly(List.of(1L, "lead", "***"));
    assertThat(ask("SELECT x FROM made_up")).containsExactly(List.of("***"));
    assertThat(ask("SELECT x FROM unlisted")).containsExactly(List.of("***"));
  }

  @Test
  void theRefusalOfAViewThatCannotBeTracedSaysSo() throws SQLException {
    change("CREATE VIEW opaque AS SELECT id FROM people_a NOT INDEXED ORDER BY id DESC");
    assertThatThrownBy(() -> ask("SELECT id FROM opaque WHERE id = 1"))
        .hasMessageContainingAll("opaque cannot be traced", "Query the tables")
        .hasMessageNotContaining("such as an id");
  }

  @Test
  void aRowIdThatStandsForPiiIsPii() throws SQLException {
    change("CREATE TABLE citizens (ssn INTEGER PRIMARY KEY)", "INSERT INTO citizens VALUES (77)");
    assertThatThrownBy(() -> ask("SELECT rowid + 0 FROM citizens")).isInstanceOf(Refusal.class);
  }

  @Test
  void generatedColumnsAndFullTextTablesCarryPii() throws SQLException {
    change(
        "CREATE TABLE users (id, email, handle AS (substr(email, 1, 1)), twice GENERATED ALWAYS AS"
            + " (id * 2) STORED)",
        "INSERT INTO users VALUES (1, 'a@one.example')",
        "CREATE VIEW named AS SELECT id AS rowid, email AS body FROM users",
        "CREATE VIRTUAL TABLE found USING fts5(body, content='named')",
        "CREATE VIRTUAL TABLE notes USING fts5(line, email)",
        "INSERT INTO notes VALUES ('hello', 'a@one.example')");
    assertThat(ask("SELECT handle, twice FROM users")).containsExactly(List.of("***", 2L));
    assertThat(ask("SELECT body FROM found")).containsExactly(List.of("***"));
    assertThat(ask("SELECT email FROM notes")).containsExactly(List.of("***"));
    assertThatThrownBy(() -> ask("SELECT c1 FROM notes_content")).hasMessageContaining("no table");
  }

  @Test
  void aForeignKeyMayLeaveOutItsColumnsAndChangeTheirCase() throws SQLException {
    change("CREATE TABLE kits (team REFERENCES TEAMS)");
    assertThat(table("kits").foreignKeys())
        .containsExactly(new ForeignKey(List.of("team"), table("teams").name(), List.of("id")));
  }

  @Test
  void commentsStayWithTheirColumns() throws SQLException {
    change(
        """
        CREATE TABLE remarks (
          /* Before, (with) marks. */
          a TEXT DEFAULT '-- no, comment',
          b DECIMAL(9, 2), -- After.
          c
        )\
        """);
    assertThat(table("remarks").columns())
        .extracting(Column::description)
        .containsExactly("Before, (with) marks.", "After.", null);
  }

  @Test
  void aBrokenViewTakesNoOtherWithItAndCountsFollowTheRows() throws SQLException {
    change("CREATE VIEW orphan AS SELECT * FROM gone", "CREATE TABLE tally (n)");
    assertThat(catalog().lookup("orphan")).isEmpty();
    assertThat(table("tally").storage().rowCount()).isZero();
    change("INSERT INTO tally VALUES (1)", "DROP VIEW orphan");
    assertThat(table("tally").storage().rowCount()).isEqualTo(1);
  }

  @Test
  void aMessageThatQuotesAValueIsWithheldAndOneAboutTheTextIsNot() {
    assertThatThrownBy(() -> ask("SELECT json_extract('{}', bio) FROM people_a"))
        .hasMessageContaining("withheld");
    assertThatThrownBy(() -> ask("SELECT id FROM people_a WHERE sum(id) > 1"))
        .hasMessageContaining("misuse of aggregate");
  }

  @Test
  void readsWhatAWriterInWalModeHasCommittedUnderAnyFileName() throws SQLException {
    Path odd = folder.resolve("live #1 %20 mode=rw.db");
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + odd);
        Warehouse live = SqliteFiles.open(odd, WarehouseOptions.DEFAULTS)) {
      Statements.execute(
          writer,
          "PRAGMA journal_mode = WAL",
          "CREATE TABLE t AS SELECT 1",
          "BEGIN",
          "DELETE FROM t");
      assertThat(live.run(Unguarded.query("SELECT count(*) FROM t"), new Cancellation()).values())
          .containsExactly(List.of(1L));
    }
  }

  @Test
  void aViewsQuotedNameThatMayBeAHiddenColumnIsNotTakenForText() throws SQLException {
    change(
        "CREATE TABLE senders AS SELECT '[1]' AS email",
        "CREATE VIEW unpacked AS SELECT coalesce(NULL, \"json\") AS j FROM senders,"
            + " json_each(email)");
    assertThat(ask("SELECT j FROM unpacked")).containsExactly(List.of("***"));
  }

  @Test
  void localTimeIsRefusedWhereItWouldNotBeTheServersZone() {
    try (Warehouse elsewhere = open(TestOptions.inZone("+01:23"))) {
      GuardedQuery local = Unguarded.query("SELECT datetime('2026-01-01', 'localtime')");
      assertThatThrownBy(() -> elsewhere.run(local, new Cancellation()))
          .hasMessageContaining("not +01:23");
      assertThat(
              elsewhere
                  .run(Unguarded.query("SELECT 'utc' IN ('cet', 'utc')"), new Cancellation())
                  .values())
          .containsExactly(List.of(1L));
    }
  }

  @Test
  void aMissingOrForeignFileIsUnavailableAndIsNotCreated() throws IOException {
    Path missing = folder.resolve("missing.db");
    Path text = Files.writeString(folder.resolve("text.db"), "Not a database. ".repeat(9));
    for (Path path : List.of(missing, text)) {
      try (Warehouse absent = SqliteFiles.open(path, WarehouseOptions.DEFAULTS)) {
        assertThat(refused(Refusal.Code.UNAVAILABLE, absent::metadata)).contains(path.toString());
      }
    }
    assertThat(missing).doesNotExist();
  }

  /** Waits for the new reading too, which a call does only briefly. */
  private void change(String... statements) throws SQLException {
    execute(statements);
    warehouse.nameWasMissing();
  }

  private static Path file() {
    return folder.resolve("league.db");
  }
}
