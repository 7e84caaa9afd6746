package warehousecontext.warehouse.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.evidence.FormCases;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.evidence.GuardProperties.Site;
import warehousecontext.evidence.Keywords;
import warehousecontext.evidence.QueryGenerator.Generated;
import warehousecontext.evidence.Twin;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The dialect against SQLite's own reading of the same text. */
class SqliteDialectTest {
  private static final Dialect DIALECT = Dialect.named("sqlite");

  private static final FormCases FORMS = new FormCases("sqlite");

  private static Connection first;
  private static Connection second;
  private static GuardProperties properties;
  private static Guard guard;

  @BeforeAll
  static void loadTwins(@TempDir Path folder) throws SQLException {
    first = load(Twin.FIRST, folder.resolve("one.db"));
    second = load(Twin.SECOND, folder.resolve("two.db"));
    properties =
        new GuardProperties(
            DIALECT, new Site(first, "one", "main"), new Site(second, "two", "main"));
    try (Warehouse warehouse =
        SqliteFiles.open(folder.resolve("one.db"), WarehouseOptions.DEFAULTS)) {
      guard = new Guard(Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    first.close();
    second.close();
  }

  @Test
  void theEnginesKeywordsAreQuoted() throws SQLException {
    Keywords.assertQuoted(DIALECT, List.of(first.getMetaData().getSQLKeywords().split(",")));
  }

  @Test
  void generatedQueriesAreRightOrRefusedAndTwinsAgree() {
    properties.check(400);
  }

  @Test
  void eachFormGetsTheEnginesOwnAnswer() {
    FORMS.assertAnswered(properties);
  }

  @Test
  void aViewOfEachFormIsMaskedJustWherePiiReaches(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("forms.db");
    try (Connection twin = load(Twin.FIRST, file)) {
      FORMS.createViews(twin);
    }
    try (Warehouse warehouse = SqliteFiles.open(file, WarehouseOptions.DEFAULTS)) {
      FORMS.assertTraced(Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true));
    }
  }

  @ParameterizedTest
  @CsvFileSource(
      resources = "idioms.sql",
      delimiter = '¦',
      quoteCharacter = '§',
      numLinesToSkip = 1)
  void answersAsSqliteDoes(String sql) {
    var finding =
        properties.judge(new Generated(sql, sql.matches(".*ORDER BY [^()]*")), guard, guard);
    assertThat(finding.outcome())
        .as(finding.detail())
        .isIn(Outcome.ANSWERED, Outcome.ANSWERED_FROM_PII_TABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT 'a\\', upper(email) FROM members -- '           ¦ PII
          SELECT /* /* */ upper([EMAIL]) FROM members -- */      ¦ PII
          SELECT id FROM members WHERE tier < "email"            ¦ PII
          SELECT email e FROM members WHERE e GLOB 'a*'          ¦ PII
          SELECT id, max(email) FROM members                     ¦ PII
          SELECT group_concat(id ORDER BY email) FROM members    ¦ PII
          SELECT j.value FROM members, json_each(email) j        ¦ PII
          SELECT "teir" FROM members                             ¦ UNKNOWN_COLUMN
          SELECT 1 WHERE (1, 'a', 1, 'b', 2) IN members          ¦ SYNTAX
          SELECT id FROM members INDEXED BY members_by_email     ¦ UNSUPPORTED
          SELECT id FROM members WHERE tier MATCH 'email:a'      ¦ UNSUPPORTED
          SELECT load_extension('x')                             ¦ FUNCTION
          SELECT * FROM pragma_table_info('members')             ¦ FUNCTION
          SELECT sql FROM sqlite_schema                          ¦ UNKNOWN_TABLE
          SELECT * FROM dbstat                                   ¦ UNKNOWN_TABLE
          PRAGMA query_only = OFF                                ¦ NOT_SELECT
          """)
  void refuses(String sql, Refusal.Code code) {
    refused(code, () -> guard.check(sql, 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT now()                                                   ¦ datetime('now')
          SELECT extract(year FROM at) FROM events                       ¦ CAST(strftime('%Y', ts) AS INTEGER)
          SELECT date_trunc('month', at) FROM events                     ¦ date(ts, 'start of month')
          SELECT id FROM members WHERE tier ILIKE 'a%'                   ¦ lower(a) LIKE lower(b)
          SELECT id::int FROM members                                    ¦ CAST(x AS type)
          SELECT id FROM events WHERE day > DATE '2026-01-01'            ¦ the string alone
          SELECT at - INTERVAL '7 days' FROM events                      ¦ datetime(ts, '-7 days')
          SELECT value FROM generate_series(1, 5)                        ¦ WITH RECURSIVE n (i)
          """)
  void saysWhatToWriteInstead(String sql, String advice) {
    assertThatThrownBy(() -> guard.check(sql, 1)).hasMessageContaining(advice);
  }

  private static Connection load(Twin twin, Path file) throws SQLException {
    Connection connection = twin.load(DriverManager.getConnection("jdbc:sqlite:" + file), DIALECT);
    Statements.execute(connection, twin.indexes().toArray(String[]::new));
    Statements.execute(
        connection,
        // The properties run on plain connections, and the backend sets this on its own.
        "PRAGMA automatic_index = OFF",
        "CREATE TABLE events (id INTEGER PRIMARY KEY, day, at, doc, key, [order], end, left, date)",
        """
        INSERT INTO events VALUES
          (1, '2026-01-02', '2026-01-02 10:20', '{"a": [1, 2], "b": {"c": "x"}, "n": 1}', 1, 2, 3, 4, 5),
          (2, '2026-01-04', '2026-02-03 23:50', '{"a": [], "n": 5}', 6, 7, 8, 9, 0)\
        """);
    return connection;
  }
}
