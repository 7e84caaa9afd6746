package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Column;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;

/** Extensions' functions and named types, allowed by what the catalog says of them. */
class AdditionsTest {
  private static final String SCHEMA =
      """
      CREATE SCHEMA "Off path"; CREATE SCHEMA vault;
      CREATE EXTENSION pg_trgm SCHEMA "Off path"; CREATE EXTENSION unaccent SCHEMA "Off path";
      CREATE EXTENSION hstore; CREATE EXTENSION ltree; CREATE EXTENSION citext; CREATE EXTENSION intarray;
      CREATE EXTENSION cube; CREATE EXTENSION earthdistance; CREATE EXTENSION fuzzystrmatch; CREATE EXTENSION dblink;
      CREATE FUNCTION soundex(int) RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT 'shadow'$$;
      ALTER FUNCTION metaphone SECURITY DEFINER;
      CREATE ROLE tinkerer;
      CREATE FUNCTION adopted() RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
      ALTER FUNCTION adopted OWNER TO tinkerer; ALTER EXTENSION hstore ADD FUNCTION adopted;

      CREATE TYPE grade AS ENUM ('low', 'high');
      CREATE TYPE provider AS ENUM ('quiet.example');
      CREATE TYPE vault.illness AS ENUM ('flu');
      CREATE TYPE vault.chart AS (illnesses vault.illness[]);
      CREATE TABLE vault.charts (chart vault.chart);
      CREATE DOMAIN over_provider AS provider;
      CREATE DOMAIN percent AS int CHECK (VALUE BETWEEN 0 AND 100);
      CREATE DOMAIN slug AS citext CHECK (VALUE ~ '^[a-z]+$');
      CREATE FUNCTION is_even(int) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1 % 2 = 0';
      CREATE DOMAIN even AS int CHECK (is_even(VALUE));
      CREATE DOMAIN over_even AS even;
      CREATE DOMAIN runs_sql AS text CHECK (query_to_xml(VALUE, true, true, '') IS NOT NULL);
      CREATE DOMAIN relation AS regclass;
      CREATE TYPE parity AS ENUM ('odd');
      CREATE FUNCTION parity_of(int) RETURNS parity LANGUAGE sql AS $$SELECT 'odd'::parity$$;
      CREATE CAST (int AS parity) WITH FUNCTION parity_of(int);
      CREATE TYPE initcap AS ENUM ('Secret');

      CREATE TABLE parts (id int, title text, grade grade, email provider);
      INSERT INTO parts VALUES (1, 'Écrou', 'low', 'quiet.example'), (2, 'bolt', 'high', NULL);
      CREATE VIEW likeness AS SELECT "Off path".unaccent(title) AS plain, title OPERATOR("Off path".%) 'bolts' AS near,
        grade = 'high' AS good, id::percent AS share, "Off path".similarity(email::text, 'a') AS score, skeys(hstore('a', title))
      FROM parts\
      """;

  private static Connection admin;
  private static Agent agent;

  @BeforeAll
  static void createSchema() throws Exception {
    admin = TestServer.shared().create("added", SCHEMA);
    agent = new Agent(TestServer.shared().url("postgres", "added"));
  }

  @AfterAll
  static void close() throws SQLException {
    if (agent != null) {
      agent.close();
      admin.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT unaccent(title) FROM parts ORDER BY id                       ¦ [[Ecrou], [bolt]]
          SELECT id FROM parts WHERE title % 'bolts'                          ¦ [[2]]
          SELECT 'bolt' <<% 'a bolt', "Off path".similarity('a', 'a')         ¦ [[true, 1]]
          SELECT id FROM parts ORDER BY title <-> 'bolts' LIMIT 1             ¦ [[2]]
          SELECT levenshtein('bolt', 'boat')                                  ¦ [[1]]
          SELECT 'a=>1'::hstore || hstore('b', '2')                           ¦ [[{a=1, b=2}]]
          SELECT key, value FROM each('a=>1'::hstore)                         ¦ [[a, 1]]
          SELECT key FROM (SELECT (each('a=>1'::hstore)).key) pairs           ¦ [[a]]
          SELECT k FROM skeys(hstore 'a=>1') k                                ¦ [[a]]
          SELECT nlevel('a.b'), 'a.b'::ltree ~ 'a.*'::lquery                  ¦ [[2, true]]
          SELECT 'A'::citext = 'a', 'A'::slug = 'a'                           ¦ [[true, true]]
          SELECT sort(ARRAY[2, 1]), ARRAY[1, 2] - 1                           ¦ [[[1, 2], [2]]]
          SELECT cube(id) AS c FROM parts WHERE id = 1 GROUP BY c             ¦ [[(1)]]
          SELECT earth_distance(ll_to_earth(0, 0), ll_to_earth(0, 1))::int    ¦ [[111320]]
          SELECT id FROM parts WHERE grade = 'high'::grade                    ¦ [[2]]
          SELECT enum_range(NULL::public.grade), CAST('{low}' AS grade[])     ¦ [[[low, high], [low]]]
          SELECT 7::percent                                                   ¦ [[7]]
          SELECT email FROM parts WHERE id = 1 UNION ALL SELECT NULL          ¦ [[***], [null]]
          """)
  void answers(String sql, String rows) {
    assertThat(agent.ask(sql)).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT soundex('a')                                      ¦ FUNCTION
          SELECT metaphone('a', 1)                                 ¦ FUNCTION
          SELECT adopted()                                         ¦ FUNCTION
          SELECT set_limit(0.1)                                    ¦ FUNCTION
          SELECT dblink_build_sql_delete('parts', '1', 1, '{1}')   ¦ FUNCTION
          SELECT vault.similarity('a', 'b')                        ¦ FUNCTION
          SELECT initcap('Secret'), nlevel('a')                    ¦ FUNCTION
          SELECT similarity(email::text, 'a') FROM parts           ¦ PII
          SELECT email FROM parts UNION ALL SELECT 'quiet.example' ¦ PII
          SELECT (each('a=>1'::hstore)).to_json                    ¦ UNSUPPORTED
          SELECT enum_range(NULL::provider)                        ¦ UNSUPPORTED
          SELECT 'quiet.example'::over_provider                    ¦ UNSUPPORTED
          SELECT 'flu'::vault.illness                              ¦ UNSUPPORTED
          SELECT 2::even                                           ¦ UNSUPPORTED
          SELECT 2::over_even                                      ¦ UNSUPPORTED
          SELECT 'TABLE parts'::runs_sql                           ¦ UNSUPPORTED
          SELECT 'vault.charts'::relation                          ¦ UNSUPPORTED
          SELECT 1::parity                                         ¦ UNSUPPORTED
          """)
  void refuses(String sql, Refusal.Code code) {
    refused(code, () -> agent.ask(sql));
  }

  @Test
  void aViewThatUsesThemMasksOnlyWhatComesFromPii() {
    assertThat(agent.table("likeness").columns().stream().filter(Column::pii).map(Column::name))
        .containsExactly("score");
  }

  @Test
  void anOverloadMadeAfterTheCheckIsNotCalled() throws SQLException {
    GuardedQuery query = new Guard(agent.catalog()).check("SELECT difference(1, 2)", 1);
    Statements.execute(
        admin, "CREATE FUNCTION difference(int, int) RETURNS int LANGUAGE sql AS 'SELECT -1'");

    assertThatThrownBy(() -> agent.warehouse().run(query, new Cancellation()))
        .hasMessageContaining("defined");
  }
}
