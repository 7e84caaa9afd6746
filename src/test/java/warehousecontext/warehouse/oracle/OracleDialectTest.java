package warehousecontext.warehouse.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.evidence.GuardProperties.Site;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.Twin;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;

/** The printed SQL, run on H2's Oracle mode. What H2 lacks is only compared as text. */
class OracleDialectTest {
  private static final Dialect ORACLE = Dialect.named("oracle");
  private static final Table PEOPLE =
      Table.builder("HR", "PEOPLE")
          .column("ID", "NUMBER")
          .column("BOSS", "NUMBER")
          .column(Column.of("EMAIL", "VARCHAR2(40)").withPii(PiiKind.DECLARED))
          .build();

  private static Connection first;
  private static Connection second;
  private static GuardProperties properties;

  @BeforeAll
  static void loadTwins() throws SQLException {
    first = Twin.FIRST.load(h2(), ORACLE);
    second = Twin.SECOND.load(h2(), ORACLE);
    properties =
        new GuardProperties(ORACLE, new Site(first, "", "PUBLIC"), new Site(second, "", "PUBLIC"));
  }

  @AfterAll
  static void close() throws SQLException {
    first.close();
    second.close();
  }

  @Test
  void generatedQueriesAreRightOrRefusedAndTwinsAgree() {
    properties.skipping(H2Quirks::touch).check(300);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 + 1 FROM dual",
        "SELECT d.dummy, 2 FROM (SELECT 'X' dummy FROM sys.DUAL) d",
        "SELECT id, email FROM members WHERE ROWNUM <= 3",
        "SELECT id, rn FROM (SELECT id, ROWNUM rn FROM (SELECT id FROM visits ORDER BY id)) WHERE"
            + " rn > 7",
        "SELECT club FROM members MINUS SELECT club FROM clubs ORDER BY 1",
        "SELECT id FROM visits ORDER BY id DESC OFFSET 2 ROWS FETCH NEXT 3 ROWS ONLY",
        "SELECT id FROM visits ORDER BY laps DESC NULLS LAST, id FETCH FIRST ROW ONLY",
        "SELECT nvl('', 'empty is null'), 'o''hare', 'a\\b' || NULL FROM dual",
        "SELECT decode(tier, 'gold', 1, 0), nvl2(club, 'y', 'n') FROM members ORDER BY id",
        "SELECT club, listagg(tier, ', ') WITHIN GROUP (ORDER BY id) FROM visits GROUP BY club"
            + " ORDER BY 1",
        "SELECT to_char(add_months(DATE '2026-01-31', 1) + INTERVAL '2' DAY, 'YYYY-MM-DD') FROM"
            + " dual",
        "SELECT extract(YEAR FROM TIMESTAMP '2026-01-31 10:00:00'), INTERVAL '1-2' YEAR TO MONTH"
            + " FROM dual",
        "SELECT count(*) FROM visits WHERE sysdate > DATE '2000-01-01' AND regexp_like(tier, '^t')",
        "SELECT \"Net Fee\", CAST(laps AS VARCHAR2(5)), ratio_to_report(id) OVER () FROM visits"
            + " ORDER BY id"
      })
  void answersOracleIdiomsAsTheEngineDoes(String sql) {
    var finding = properties.judge(sql, true);
    assertThat(finding.outcome())
        .as(finding.detail())
        .isIn(Outcome.ANSWERED, Outcome.ANSWERED_FROM_PII_TABLE);
  }

  @Test
  void aMatchIsNotNumberedByRownum() {
    String sql = "SELECT id, ROWNUM FROM (SELECT min(id) id FROM members GROUP BY email)";
    assertThatThrownBy(() -> matchingEmail().check(sql, 5))
        .hasMessageContaining("could show the order");
  }

  @Test
  void aMatchAfterInGetsNoSortWhichOracleWouldReject() {
    String sql = "SELECT id FROM members WHERE id IN (SELECT min(id) FROM members GROUP BY email)";
    assertThat(matchingEmail().check(sql, 5).sql())
        .contains("GROUP BY")
        .doesNotContain("ORDER BY 1)");
  }

  private static Guard matchingEmail() {
    Layer file =
        CatalogFile.parse("catalog.yaml", "tables: {members: {columns: {email: {match: true}}}}");
    Metadata metadata = Twin.catalog(ORACLE, "", "PUBLIC", true).metadata();
    return new Guard(Catalog.merge(metadata, ORACLE, List.of(file), false));
  }

  @Test
  void valuesArePrintedAsAUnionWhichEveryReleaseTakes() {
    Guard guard = new Guard(Twin.catalog(ORACLE, "", "PUBLIC", true));
    String printed = guard.check("SELECT b, a FROM (VALUES (1, 'x'), (2, 'y')) t (a, b)", 5).sql();
    assertThat(printed).doesNotContain("VALUES");
    assertThat(Reply.of(first, printed).rows())
        .containsExactly(List.of("x", "1"), List.of("y", "2"));
  }

  @Test
  void groupsByTheItemThatAPositionOrAnAliasNames() {
    Guard guard = new Guard(Twin.catalog(ORACLE, "", "PUBLIC", true));
    for (String key : List.of("1", "k")) {
      String sql = "SELECT lanes + 1 k, count(*) FROM clubs GROUP BY " + key + " ORDER BY 1";
      String printed = guard.check(sql, 2).sql();
      assertThat(printed).contains("GROUP BY CLUBS.LANES + 1");
      assertThat(Reply.of(first, printed).rows()).contains(List.of("3", "2"), List.of("7", "1"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1                                  | FROM SYS.DUAL FETCH FIRST 11 ROWS ONLY
          SELECT * FROM dual                        | (SELECT 'X' AS "DUMMY" FROM SYS.DUAL) "DUAL"
          SELECT id FROM people LIMIT 3             | PEOPLE FETCH FIRST 3 ROWS ONLY
          SELECT q'[it's ]] --]', Q'!a'b!' FROM dual | SELECT 'it''s ]] --' AS "it_s", 'a''b' AS
          SELECT 1 FROM people a, people b WHERE a.boss = b.id(+) | A.BOSS = B.ID (+)
          SELECT max(id) KEEP (DENSE_RANK LAST ORDER BY boss DESC) FROM people | max(PEOPLE.ID) KEEP (DENSE_RANK LAST ORDER BY PEOPLE.BOSS DESC)
          SELECT min(id) KEEP (DENSE_RANK FIRST ORDER BY id) OVER () FROM people | KEEP (DENSE_RANK FIRST ORDER BY PEOPLE.ID) OVER ()
          WITH r (n) AS (SELECT id FROM people UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r | WITH "__recursive_1"(ID) AS (SELECT
          SELECT k FROM people p, LATERAL (SELECT p.id k FROM people) l | , LATERAL (SELECT "__P".ID AS K FROM
          SELECT "1_N" FROM (SELECT id, boss FROM people) PIVOT (count(id) n FOR boss IN (1)) | PIVOT (count("ID") FOR "BOSS" IN (1 AS "v1"))) "t_1"
          SELECT k, n FROM people UNPIVOT (n FOR k IN (id AS 'own', boss)) | UNPIVOT ("v1" FOR "v_label" IN ("ID" AS 'own', "BOSS"))
          SELECT id FROM people SAMPLE (10) p       | HR.PEOPLE SAMPLE (10) P FETCH
          SELECT id FROM people ORDER BY id OFFSET 1 ROW FETCH NEXT 2 ROWS WITH TIES | OFFSET 1 ROWS FETCH FIRST 2 ROWS WITH TIES) "result" FETCH FIRST 11 ROWS ONLY
          SELECT * FROM json_table('[]', '$[*]' COLUMNS (kg NUMBER PATH '$.kg')) j | json_table('[]', '$[*]' COLUMNS ("KG" NUMBER PATH '$.kg')) J
          SELECT CAST(id AS VARCHAR2(9 CHAR)), INTERVAL '100' DAY(3) FROM people | VARCHAR2(9 CHAR))
          SELECT /*+ PARALLEL(64) */ id FROM people | SELECT PEOPLE.ID FROM
          """)
  void printsWhatOnlyOracleRuns(String sql, String part) {
    assertThat(guard(PEOPLE).check(sql, 10).sql()).contains(part);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT dbms_random.value(1, 2) FROM dual                   | FUNCTION
          SELECT dbms_random.value FROM dual                         | UNKNOWN_TABLE
          SELECT orders_seq.nextval FROM dual                        | UNKNOWN_TABLE
          SELECT my_function(id) FROM people                         | FUNCTION
          SELECT my_function FROM people                             | UNKNOWN_COLUMN
          SELECT "upper"(id) FROM people                             | FUNCTION
          SELECT xmltype('<a/>') FROM dual                           | FUNCTION
          SELECT sys_context('USERENV', 'HOST') FROM dual            | FUNCTION
          SELECT * FROM TABLE(my_function())                         | FUNCTION
          SELECT id FROM people@elsewhere                            | UNSUPPORTED
          SELECT upper@elsewhere('a') FROM dual                      | UNSUPPORTED
          SELECT id FROM people FOR UPDATE                           | UNSUPPORTED
          SELECT id FROM people CONNECT BY PRIOR id = boss           | UNSUPPORTED
          SELECT rowid FROM people                                   | UNKNOWN_COLUMN
          SELECT * FROM all_users                                    | UNKNOWN_TABLE
          BEGIN NULL; END;                                           | NOT_SELECT
          WITH FUNCTION f RETURN NUMBER IS BEGIN RETURN 1; END; SELECT f FROM dual | NOT_SELECT
          SELECT q'[never closed' FROM dual                          | SYNTAX
          SELECT max(id) KEEP (DENSE_RANK ORDER BY id) FROM people   | SYNTAX
          SELECT max(id) KEEP (DENSE_RANK FIRST ORDER BY email) FROM people | PII
          SELECT 1 FROM people a, people b WHERE a.id = b.email(+)   | PII
          SELECT email, count(*) FROM people GROUP BY 1              | PII
          """)
  void refuses(String sql, Refusal.Code code) {
    refused(code, () -> guard(PEOPLE).check(sql, 10));
  }

  @Test
  void refusesAnAllowedFunctionThatASchemaObjectIsNamedLike() {
    assertThatThrownBy(
            () -> guard(PEOPLE, "any_value").check("SELECT any_value(id) FROM people", 1))
        .hasMessageContaining("defines its own any_value");
  }

  @Test
  void scansOnlyTablesThatHaveAnIndexOnPii() {
    Table keyed = PEOPLE.toBuilder().index("PK", List.of("ID")).build();
    Table indexed = keyed.toBuilder().index("BY_EMAIL", List.of("EMAIL", "ID")).build();
    String sql = "SELECT DISTINCT a.id FROM people a JOIN people b ON a.boss = b.id";

    assertThat(guard(keyed).check(sql, 1).sql()).startsWith("SELECT DISTINCT");
    assertThat(guard(indexed).check(sql, 1).sql())
        .startsWith("SELECT /*+ FULL(\"A\") FULL(\"B\") */ DISTINCT");
  }

  private static Guard guard(Table table, String... userFunctions) {
    var metadata = new Metadata("ERP", List.of("HR"), List.of(table), Set.of(userFunctions));
    return new Guard(Catalog.of(metadata, ORACLE));
  }

  private static Connection h2() throws SQLException {
    return DriverManager.getConnection("jdbc:h2:mem:;MODE=Oracle;DEFAULT_NULL_ORDERING=HIGH");
  }
}
