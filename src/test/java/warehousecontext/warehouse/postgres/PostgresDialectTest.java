package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.postgres.TestServer.DIALECT;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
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
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The dialect against the server's own reading of the same text. */
class PostgresDialectTest {
  private static final String EVENTS =
      """
      CREATE TYPE stage AS ENUM ('open', 'done');
      CREATE TABLE events (id int PRIMARY KEY, kind stage, day date, at timestamptz, tags text[], doc jsonb,
        "user" text, "order" int);
      INSERT INTO events VALUES
        (1, 'done', '2026-01-02', '2026-01-02 10:20Z', '{a,b}', '{"a": [[1], [2]], "b": {"c": "x"}, "n": 1}', 'u', 2),
        (2, 'open', '2026-01-04', '2026-02-03 23:50Z', '{}', '{"a": [], "b": {}, "n": 5}', 'v', 1)\
      """;

  private static final FormCases FORMS = new FormCases("postgres");

  private static Connection first;
  private static Connection second;
  private static GuardProperties properties;
  private static Guard guard;

  @BeforeAll
  static void loadTwins() throws Exception {
    first = load(Twin.FIRST, "one");
    second = load(Twin.SECOND, "two");
    properties =
        new GuardProperties(
            DIALECT, new Site(first, "one", "public"), new Site(second, "two", "public"));
    String url = TestServer.shared().url("postgres", "one");
    try (Warehouse warehouse = TestServer.open(url, WarehouseOptions.DEFAULTS)) {
      guard = new Guard(Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true));
    }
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
    Keywords.assertQuoted(DIALECT, first, "SELECT word FROM pg_get_keywords()");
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
  void aViewOfEachFormIsMaskedJustWherePiiReaches() throws Exception {
    assertTraced(FORMS, "forms");
  }

  @Test
  void jsonTableIsAnsweredAndTraced() throws Exception {
    assumeTrue(first.getMetaData().getDatabaseMajorVersion() >= 17, "it came in release 17");
    FormCases newer = new FormCases("postgres17");
    newer.assertAnswered(properties);
    assertTraced(newer, "newer_forms");
  }

  private static void assertTraced(FormCases cases, String database) throws Exception {
    try (Connection twin = Twin.FIRST.load(TestServer.shared().create(database), DIALECT)) {
      cases.createViews(twin);
    }
    String url = TestServer.shared().url("postgres", database);
    try (Warehouse warehouse = TestServer.open(url, WarehouseOptions.DEFAULTS)) {
      cases.assertTraced(Catalog.merge(warehouse.metadata(), DIALECT, List.of(), true));
    }
  }

  @ParameterizedTest
  @CsvFileSource(
      resources = "idioms.sql",
      delimiter = '¦',
      quoteCharacter = '§',
      numLinesToSkip = 1)
  void answersAsTheServerDoes(String sql) {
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
          SELECT 'a\\', upper(email) FROM members -- '                ¦ PII
          SELECT E'a\\\\', upper(email) FROM members -- '             ¦ PII
          SELECT /* /* */ ' */ upper(email) FROM members -- '         ¦ PII
          SELECT $a$ $$ $a$, upper(email) FROM members -- $$          ¦ PII
          SELECT DISTINCT ON (email) id FROM members                  ¦ PII
          SELECT array_agg(id ORDER BY email) FROM members            ¦ PII
          SELECT mode() WITHIN GROUP (ORDER BY email) FROM members    ¦ PII
          SELECT count(*) FILTER (WHERE email ~ '^a') FROM members    ¦ PII
          SELECT x FROM members, unnest(ARRAY[email]) x               ¦ PII
          SELECT upper(b) FROM members m (a, b)                       ¦ PII
          SELECT m.to_json FROM members m                             ¦ UNKNOWN_COLUMN
          SELECT ctid FROM members                                    ¦ UNKNOWN_COLUMN
          SELECT 'members'::regclass                                  ¦ UNSUPPORTED
          SELECT id FROM members FOR UPDATE                           ¦ UNSUPPORTED
          SELECT id INTO copy FROM members                            ¦ UNSUPPORTED
          SELECT pg_read_file('postgresql.conf')                      ¦ FUNCTION
          SELECT set_config('search_path', 'public', true)            ¦ FUNCTION
          SELECT query_to_xml('TABLE members', true, true, '')        ¦ FUNCTION
          SELECT public.upper('x')                                    ¦ FUNCTION
          SELECT most_common_vals FROM pg_catalog.pg_stats            ¦ UNKNOWN_TABLE
          COPY members TO STDOUT                                      ¦ NOT_SELECT
          WITH d AS (DELETE FROM visits RETURNING id) SELECT * FROM d ¦ NOT_SELECT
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
          SELECT club, sum(laps) t FROM visits GROUP BY 1 HAVING t > 1 ¦ Repeat its expression
          SELECT json_agg(t) FROM (SELECT id FROM visits) t            ¦ json_build_object('id', t.id)
          SELECT id, email FROM members GROUP BY id, email             ¦ no key of members is known
          """)
  void saysWhatToWriteInstead(String sql, String advice) {
    assertThatThrownBy(() -> guard.check(sql, 1)).hasMessageContaining(advice);
  }

  private static Connection load(Twin twin, String database) throws Exception {
    Connection connection = twin.load(TestServer.shared().create(database, EVENTS), DIALECT);
    // The properties run on plain connections, which lack the settings of the backend's own.
    Statements.execute(
        connection,
        "SELECT set_config(name, 'off', false) FROM pg_settings WHERE name ="
            + " 'enable_presorted_aggregate'");
    return connection;
  }
}
