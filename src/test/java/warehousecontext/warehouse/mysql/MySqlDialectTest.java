package warehousecontext.warehouse.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.mysql.TestServer.DIALECT;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.evidence.Form;
import warehousecontext.evidence.FormCases;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.evidence.GuardProperties.Site;
import warehousecontext.evidence.Keywords;
import warehousecontext.evidence.Twin;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The dialect against the server's own reading of the same text. */
class MySqlDialectTest {
  private static final FormCases FORMS =
      new FormCases(TestServer.isMariaDb() ? "mariadb" : "mysql");

  private static Connection first;
  private static Connection second;
  private static GuardProperties properties;

  @BeforeAll
  static void loadTwins() throws Exception {
    first = load(Twin.FIRST, "one");
    second = load(Twin.SECOND, "two");
    properties =
        new GuardProperties(DIALECT, new Site(first, "", "one"), new Site(second, "", "two"));
  }

  @AfterAll
  static void close() throws SQLException {
    if (second != null) {
      first.close();
      second.close();
    }
  }

  @Test
  void theEnginesKeywordsAreQuoted() {
    Keywords.assertQuoted(DIALECT, first, "SELECT word FROM information_schema.KEYWORDS");
  }

  @Test
  void generatedQueriesAreRightOrRefusedAndTwinsAgree() {
    Form lacking = TestServer.isMariaDb() ? Form.LATERAL : Form.TIES;
    properties
        .skipping(sql -> sql.contains("||") || misleadsMariaDb(sql) || lacking.isIn(sql))
        .check(300);
  }

  @Test
  void eachFormGetsTheEnginesOwnAnswer() {
    FORMS.assertAnswered(properties);
  }

  @Test
  void aViewOfEachFormIsMaskedJustWherePiiReaches() throws Exception {
    try (Connection twin = Twin.FIRST.load(TestServer.shared().create("forms"), DIALECT)) {
      FORMS.createViews(twin);
    }
    try (Warehouse warehouse =
        TestServer.shared().open("root", "forms", WarehouseOptions.DEFAULTS)) {
      FORMS.assertTraced(Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT laps + 1 x, count(*) FROM visits GROUP BY laps + 1 HAVING x > 2 ORDER BY 1",
        "SELECT laps % 2 x, count(*) n FROM visits GROUP BY x HAVING x = 1 AND n > 1",
        "SELECT id, laps * 2 twice FROM visits HAVING twice > 5 ORDER BY id",
        "SELECT id, (SELECT max(lanes) FROM clubs c WHERE c.club = v.club) m FROM visits v HAVING m"
            + " > 2 ORDER BY 1",
        "SELECT club, sum(laps) laps FROM visits GROUP BY club HAVING laps > 4 AND sum(laps) < 9"
            + " ORDER BY 1",
        "SELECT -club club FROM visits GROUP BY club HAVING club > 1 ORDER BY club",
        "SELECT club % 2 club, count(*) FROM visits GROUP BY club ORDER BY 1, 2",
        "SELECT id, -laps laps FROM visits ORDER BY laps + 0, id",
        "SELECT v.laps club, count(*) FROM members JOIN visits v USING (club) GROUP BY club ORDER"
            + " BY 1",
        "SELECT c.club, count(*) FROM clubs c JOIN visits v ON c.club = v.club GROUP BY club ORDER"
            + " BY 1",
        "SELECT -club club, club c FROM visits GROUP BY 2 HAVING club > 1 ORDER BY 2",
        "SELECT id, -laps x FROM visits ORDER BY x + 0, id",
        "SELECT club, -sum(laps) laps FROM visits GROUP BY club ORDER BY laps, club",
        "SELECT club, count(*) FROM visits GROUP BY club WITH ROLLUP",
        "SELECT * FROM members JOIN visits USING (tier, club) ORDER BY members.id, visits.id",
        "SELECT * FROM clubs RIGHT JOIN visits USING (club) ORDER BY id",
        "SELECT * FROM clubs NATURAL INNER JOIN visits ORDER BY id",
        "SELECT id FROM visits ORDER BY id LIMIT 2, 3",
        "SELECT club 'The Club', sum(laps) \"Total\", count(*)'n' FROM visits GROUP BY 1 ORDER BY"
            + " `Total`, 1",
        "SELECT club, sum(laps) total, rank() OVER (ORDER BY total DESC) FROM visits GROUP BY club"
            + " ORDER BY 1",
        "SELECT id, -laps x, club c, rank() OVER (PARTITION BY c ORDER BY x) FROM visits"
            + " ORDER BY id",
        "SELECT 1--1, 2 -- x\n"
            + ", 3 # ' \n"
            + ", 4 /* /* */, \"a\"\"b\", 'c\\'\\\\\\%\\n"
            + "\\q' AS 'an alias' FROM DUAL",
        "SELECT `Net Fee` DIV 3, laps MOD 2, mod(id, 2), !laps, ~0, id XOR 1, club <=> NULL FROM"
            + " visits ORDER BY ID",
        "SELECT BINARY 'a' = 'A', tier REGEXP '^t', tier COLLATE utf8mb4_bin, _utf8mb4'x' FROM"
            + " visits ORDER BY id",
        "SELECT date_add('2026-01-31', INTERVAL laps DAY), DATE '2026-01-31' - INTERVAL -id + 1"
            + " MONTH FROM visits ORDER BY id",
        "SELECT '2026-01-31' + INTERVAL '1:30' HOUR_MINUTE, timestampdiff(DAY, '2026-01-01',"
            + " '2026-02-01')",
        "SELECT extract(YEAR_MONTH FROM '2026-01-31'), date_format(curdate(), '%Y') > 2000,"
            + " current_date IS NULL",
        "SELECT CAST(laps AS UNSIGNED), convert(id, CHAR(3)), convert(tier USING latin1), CAST(id"
            + " AS CHAR(4) CHARSET utf8mb4) FROM visits ORDER BY id",
        "SELECT club, group_concat(DISTINCT tier ORDER BY tier DESC SEPARATOR ' | ') FROM visits"
            + " GROUP BY 1 ORDER BY 1",
        "SELECT if(laps > 2, left(tier, 1), trim(LEADING 't' FROM tier)), position('i' IN tier),"
            + " substring(tier FROM 2) FROM visits ORDER BY id",
        "SELECT json_unquote(json_extract(json_object('k', tier), '$.k')), count(DISTINCT club,"
            + " laps) FROM visits GROUP BY 1 ORDER BY 1",
        "SELECT id, sum(laps) OVER w FROM visits WINDOW w AS (ORDER BY id ROWS 1 PRECEDING) ORDER"
            + " BY id",
        "SELECT id FROM visits WHERE (club, tier) IN (SELECT club, tier FROM members) ORDER BY 1",
        "(SELECT id FROM members ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM coaches ORDER BY id"
            + " DESC LIMIT 1) ORDER BY 1"
      })
  void answersAsTheServerDoes(String sql) {
    var finding = properties.judge(sql, true);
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
          SELECT id /*!, pin + 0 */ FROM members                 ¦ SYNTAX
          SELECT id /*!50000 , pin + 0 */ FROM members           ¦ SYNTAX
          SELECT id /*M!100000 , pin + 0 */ FROM members         ¦ SYNTAX
          SELECT 'a\\\\', pin + 0 FROM members -- '              ¦ PII
          SELECT 'a' 'b'                                         ¦ UNSUPPORTED
          SELECT group_concat(id LIMIT pin) FROM members         ¦ SYNTAX
          SELECT email e, rank() OVER (ORDER BY e) FROM members  ¦ PII
          SELECT rank() OVER (ORDER BY id), -id id FROM members  ¦ AMBIGUOUS
          SELECT -id id, rank() OVER (ORDER BY id) FROM members  ¦ AMBIGUOUS
          SELECT 1--pin FROM members                             ¦ PII
          SELECT id FROM members HAVING email LIKE 'a%'          ¦ PII
          SELECT email e FROM members HAVING e LIKE 'a%'         ¦ PII
          SELECT group_concat(id ORDER BY email) FROM members    ¦ PII
          SELECT count(DISTINCT email, club) FROM members        ¦ PII
          SELECT -id id FROM members ORDER BY +id                ¦ AMBIGUOUS
          SELECT tier || 'x' FROM members                        ¦ UNSUPPORTED
          SELECT @x := id FROM members                           ¦ UNSUPPORTED
          SELECT @@datadir                                       ¦ UNSUPPORTED
          SELECT id FROM members INTO OUTFILE 'x'                ¦ UNSUPPORTED
          SELECT id FROM members LOCK IN SHARE MODE              ¦ UNSUPPORTED
          SELECT id FROM members FORCE INDEX (members_by_email)  ¦ UNSUPPORTED
          SELECT id FROM members PROCEDURE ANALYSE()             ¦ SYNTAX
          SELECT sleep(1)                                        ¦ FUNCTION
          SELECT load_file('x')                                  ¦ FUNCTION
          SELECT one.upper('x')                                  ¦ FUNCTION
          SELECT user FROM mysql.user                            ¦ UNKNOWN_TABLE
          SELECT _rowid FROM members                             ¦ UNKNOWN_COLUMN
          """)
  void refuses(String sql, Refusal.Code code) {
    Guard guard = new Guard(Twin.catalog(DIALECT, "", "one", true));
    refused(code, () -> guard.check(sql, 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT date_trunc('month', now())    ¦ date_format(ts, '%Y-%m-01')
          SELECT CAST(id AS TEXT) FROM members ¦ CAST(x AS CHAR)
          SELECT * FROM generate_series(1, 3)  ¦ WITH RECURSIVE
          """)
  void saysWhatToWriteInstead(String sql, String advice) {
    Guard guard = new Guard(Twin.catalog(DIALECT, "", "one", true));
    assertThatThrownBy(() -> guard.check(sql, 1)).hasMessageContaining(advice);
  }

  /** In a window it can take a RIGHT JOIN's merged column for the left one. MySQL does not. */
  private static boolean misleadsMariaDb(String sql) {
    return sql.matches("(?s)(?=.*RIGHT)(?=.*OVER).*(USING|NATURAL).*");
  }

  private static Connection load(Twin twin, String database) throws Exception {
    Connection connection = twin.load(TestServer.shared().create(database), DIALECT);
    Statements.execute(connection, twin.indexes().toArray(String[]::new));
    // MariaDB orders tied rows of a temporary table in memory by their addresses, which vary.
    Statements.execute(connection, "/*M! SET tmp_memory_table_size = 0 */");
    return connection;
  }
}
