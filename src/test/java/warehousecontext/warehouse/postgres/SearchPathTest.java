package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.warehouse.Statements;

/** A query calls built-ins and extensions' operators, and never what a user has put beside them. */
class SearchPathTest {
  private static final String SCHEMA =
      """
      CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql AS $$SELECT 'shadow'$$;
      CREATE FUNCTION upper(int) RETURNS text LANGUAGE sql AS $$SELECT 'shadow'$$;
      CREATE FUNCTION shadow(int, int) RETURNS int LANGUAGE sql AS 'SELECT -1';
      CREATE OPERATOR + (LEFTARG = int, RIGHTARG = int, FUNCTION = shadow);
      CREATE AGGREGATE sum(int) (SFUNC = shadow, STYPE = int, INITCOND = 0);
      CREATE DOMAIN public.text AS pg_catalog.text CHECK (false);
      CREATE EXTENSION citext;
      CREATE TABLE words (n int, word varchar(9), tag citext);
      INSERT INTO words VALUES (1, 'a', 'Red'), (2, 'b', 'RED');
      CREATE VIEW reds AS SELECT n, tag FROM words WHERE tag = 'red';
      CREATE TABLE allowed AS SELECT 2 AS n;
      CREATE FUNCTION is_allowed(int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN $1 IN (SELECT n FROM allowed); END';
      CREATE TABLE rooms AS SELECT n, word FROM words;
      ALTER TABLE rooms ENABLE ROW LEVEL SECURITY;
      CREATE POLICY some_rooms ON rooms USING (is_allowed(n));
      CREATE VIEW chosen AS SELECT n FROM words WHERE is_allowed(n);
      CREATE VIEW chosen_again AS SELECT n FROM chosen;
      CREATE FUNCTION round(float8, int) RETURNS numeric LANGUAGE sql AS 'SELECT -1.0';
      CREATE ROLE misled LOGIN; CREATE ROLE aloof LOGIN; CREATE ROLE ordinary LOGIN;
      GRANT SELECT ON ALL TABLES IN SCHEMA public TO aloof, ordinary;
      ALTER ROLE aloof SET search_path = '';
      GRANT SELECT ON ALL TABLES IN SCHEMA public TO misled;
      ALTER ROLE misled SET search_path = public, pg_catalog\
      """;

  private static Agent agent;

  @BeforeAll
  static void createSchema() throws Exception {
    TestServer.shared().create("shadowed", SCHEMA).close();
    agent = new Agent(TestServer.shared().url("aloof", "shadowed"));
  }

  @AfterAll
  static void close() {
    if (agent != null) {
      agent.close();
    }
  }

  @Test
  void builtInsWinOverWhatAUserDefinedOffThePath() {
    assertThat(agent.row("SELECT max(upper(word)), max(n + 1), sum(n), max(n::text) FROM words"))
        .containsExactly("B", 3L, 3L, "2");
  }

  @ParameterizedTest
  @CsvSource({"ordinary, upper(word), upper", "misled, n + 1, +", "misled, sum(n), sum"})
  void aBuiltInIsRefusedWhereClientsWouldGetAUsersInstead(String role, String value, String name)
      throws Exception {
    try (Agent client = new Agent(TestServer.shared().url(role, "shadowed"))) {
      assertThatThrownBy(() -> client.ask("SELECT " + value + " FROM words"))
          .hasMessageContaining("defines its own " + name);
    }
  }

  @Test
  void anOverloadThatCannotTakeABuiltInsPlaceRefusesNothing() throws Exception {
    try (Agent client = new Agent(TestServer.shared().url("ordinary", "shadowed"))) {
      assertThat(client.row("SELECT round(sum(n + 1), 0) FROM words")).containsExactly(5L);
    }
  }

  @Test
  void anExtensionInItsOwnSchemaIsUsedOrItsGrantIsAskedFor() throws Exception {
    String schema =
        """
        CREATE SCHEMA extensions; CREATE EXTENSION citext SCHEMA extensions;
        CREATE TABLE firms (slug extensions.citext); INSERT INTO firms VALUES ('Acme');
        CREATE ROLE outsider LOGIN; GRANT SELECT ON firms TO outsider\
        """;
    String count = "SELECT count(*) FROM firms WHERE slug = 'acme'";
    try (Connection admin = TestServer.shared().create("extended", schema);
        Agent outsider = new Agent(TestServer.shared().url("outsider", "extended"))) {
      assertThat(outsider.row("SELECT * FROM firms")).containsExactly("Acme");
      assertThatThrownBy(() -> outsider.ask(count))
          .hasMessageContaining("GRANT USAGE ON SCHEMA extensions");
      assertThat(outsider.warehouse().missingPrivileges())
          .singleElement()
          .asString()
          .contains("extensions");
      String role = outsider.warehouse().readOnlyRoleSql().orElseThrow();
      Statements.execute(admin, role.replace("warehouse_context", "insider"));
    }
    try (Agent insider = new Agent(TestServer.shared().url("insider", "extended"))) {
      assertThat(insider.row(count)).containsExactly(1L);
      assertThat(insider.warehouse().missingPrivileges()).isEmpty();
    }
  }

  @Test
  void aUsersOverloadIsNotFound() {
    assertThatThrownBy(() -> agent.ask("SELECT upper(n) FROM words"))
        .hasMessageContaining("upper(integer) does not exist");
  }

  @Test
  void anExtensionsTypeKeepsItsOwnOperators() {
    assertThat(agent.row("SELECT count(*) FROM words WHERE tag = 'red'")).containsExactly(2L);
    assertThat(agent.row("SELECT count(DISTINCT tag), max(n) FROM reds")).containsExactly(1L, 2L);
  }

  @Test
  void anExtensionsSchemaIsNotSearchedIfAUsersFunctionThereCouldAnswer() {
    assertThatThrownBy(() -> agent.ask("SELECT upper(word), tag FROM words"))
        .hasMessageContainingAll("tag", "upper");
    assertThatThrownBy(() -> agent.ask("SELECT n + 1, tag FROM words"))
        .hasMessageContaining("never called");
  }

  @Test
  void aFunctionBehindAPolicyOrAViewFindsItsTables() {
    assertThat(agent.row("SELECT word FROM rooms")).containsExactly("b");
    assertThat(agent.row("SELECT count(*) FROM chosen_again")).containsExactly(1L);
  }

  @Test
  void aFunctionBehindAPolicyDoesNotLetAShadowIn() {
    assertThatThrownBy(() -> agent.ask("SELECT upper(word) FROM rooms"))
        .hasMessageContaining("\"allowed\" does not exist");
  }
}
