package warehousecontext.warehouse.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;

/** What is read from the system catalog, and the personal data that is traced through it. */
class PostgresMetadataTest {
  private static final String SCHEMA =
      """
      CREATE TYPE mood AS ENUM ('calm', 'it''s, "odd"');
      CREATE TABLE people (id int PRIMARY KEY, email text, mood mood, city varchar(9), joined date, doc jsonb,
        handle text GENERATED ALWAYS AS (split_part(email, '@', 1)) STORED,
        twice int GENERATED ALWAYS AS (id * 2) STORED) PARTITION BY RANGE (id);
      CREATE TABLE people_low PARTITION OF people FOR VALUES FROM (0) TO (9);
      CREATE TABLE people_high PARTITION OF people FOR VALUES FROM (9) TO (99);
      CREATE INDEX ON people_low (lower(email));
      INSERT INTO people VALUES (1, 'a@one.example', 'calm', 'oslo', '2026-01-31', '{"k": 1}');
      CREATE TABLE orders (person int REFERENCES people, code text, paid bool);
      CREATE UNIQUE INDEX ON orders (code) WHERE paid;
      CREATE MATERIALIZED VIEW roster AS SELECT id, upper(email) AS label FROM people;
      COMMENT ON MATERIALIZED VIEW roster IS 'For print.';
      CREATE TABLE stamped (at date);
      CREATE TABLE reachable (email text);
      CREATE TABLE leads () INHERITS (stamped, reachable);
      CREATE TABLE staff (id int, salary int);
      INSERT INTO staff VALUES (1, 50);
      CREATE TABLE tenants AS SELECT generate_series(1, 3) AS id;
      ALTER TABLE tenants ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON tenants USING (id = 2);
      CREATE SCHEMA private;
      CREATE TABLE private.contacts AS SELECT 1 AS id, 'b@one.example' AS email;
      CREATE VIEW contacts AS SELECT id, email AS reach FROM private.contacts;
      CREATE FUNCTION best() RETURNS text LANGUAGE sql AS 'SELECT max(email) FROM public.people';
      CREATE VIEW opaque AS SELECT best() AS pick;
      CREATE ROLE analyst LOGIN;
      GRANT SELECT ON ALL TABLES IN SCHEMA public TO analyst;
      ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO analyst;
      REVOKE SELECT ON staff, people_high FROM analyst;
      GRANT SELECT (id) ON staff TO analyst;
      ANALYZE\
      """;

  private static final Set<Long> PUBLIC = Set.of(2200L);

  private static Connection admin;
  private static Agent agent;

  @BeforeAll
  static void createSchema() throws Exception {
    admin = TestServer.shared().create("described", SCHEMA);
    agent = new Agent(TestServer.shared().url("analyst", "described"));
  }

  @AfterAll
  static void close() throws SQLException {
    if (agent != null) {
      agent.close();
      admin.close();
    }
  }

  @Test
  void anEnumHasItsLabelsAndComparesWithText() {
    assertThat(agent.table("people").column("mood").orElseThrow().values().keySet())
        .containsExactly("calm", "it's, \"odd\"");
    assertThat(agent.row("SELECT mood FROM people WHERE mood = 'calm'")).containsExactly("calm");
  }

  @Test
  void aMaterialisedViewHasItsCommentAndItsSourcesPii() {
    assertThat(agent.table("roster").kind()).isEqualTo(Table.Kind.MATERIALIZED_VIEW);
    assertThat(agent.table("roster").meaning().description()).isEqualTo("For print.");
    assertThat(agent.row("SELECT * FROM roster")).containsExactly(1L, "***");
  }

  @Test
  void aTableSharesThePiiOfEachTableThatItInheritsFrom() {
    assertThat(agent.table("leads").storage().partitionOf())
        .containsExactly(agent.table("stamped").name(), agent.table("reachable").name());
    assertThat(agent.table("leads").column("email").orElseThrow().piiEvidence())
        .contains(PiiKind.DERIVED);
  }

  @Test
  void partitionsAndGeneratedColumnsCarryPii() {
    assertThat(agent.table("people_low").storage().partitionOf())
        .containsExactly(agent.table("people").name());
    assertThat(agent.row("SELECT email, handle, twice FROM people_low"))
        .containsExactly("***", "***", 2L);
  }

  @Test
  void aParentHasTheIndexesOfItsPartitions() {
    assertThat(agent.table("people").storage().indexes().values())
        .containsExactlyInAnyOrder(List.of("id"), List.of("email"));
  }

  @Test
  void aKeyToAPartitionedTableIsOneKeyAndAPartialIndexIsNone() {
    assertThat(agent.table("orders").foreignKeys())
        .containsExactly(
            new ForeignKey(List.of("person"), agent.table("people").name(), List.of("id")));
    assertThat(agent.table("orders").keys()).isEmpty();
  }

  @Test
  void whatIsNotGrantedDoesNotExist() {
    assertThat(agent.table("staff").visibleColumns()).extracting(Column::name).containsOnly("id");
    assertThat(agent.row("SELECT * FROM staff")).containsExactly(1L);
    assertThatThrownBy(() -> agent.ask("SELECT salary FROM staff"))
        .hasMessageContaining("no column");
    assertThat(agent.catalog().lookup("people_high")).isEmpty();
  }

  @Test
  void rowSecurityAppliesAndHidesTheCount() {
    assertThat(agent.row("SELECT id FROM tenants")).containsExactly(2L);
    assertThat(agent.table("tenants").storage().rowCount()).isNull();
    assertThat(agent.table("roster").storage().rowCount()).isEqualTo(1);
  }

  @Test
  void piiIsTracedIntoASchemaThatTheRoleCannotUse() {
    assertThat(agent.row("SELECT * FROM contacts")).containsExactly(1L, "***");
  }

  @Test
  void aViewOfAUsersFunctionIsMasked() {
    assertThat(agent.row("SELECT * FROM opaque")).containsExactly("***");
  }

  /** The server prints a view in its own words. One that the guard cannot read is all masked. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "city IN ('oslo', 'lima') AND city NOT LIKE 'x%' AND city ILIKE ANY (ARRAY['o%'])",
        "city SIMILAR TO 'o%' AND city LIKE 'a!%' ESCAPE '!' AND id BETWEEN 1 AND 2",
        "mood = 'calm' AND mood = ANY ('{calm}') AND id IS DISTINCT FROM 2",
        "extract(year FROM joined) + date_part('day', joined + INTERVAL '1' DAY)",
        "date_trunc('month', joined) AT TIME ZONE 'UTC' < current_timestamp(0) - INTERVAL '1 day'",
        "trim(city) || substring(city FROM 2) || position('s' IN city) || city COLLATE \"C\"",
        "(doc ->> 'k')::numeric(9, 2) + jsonb_array_length(doc #> '{a,b}') - -1",
        "jsonb_extract_path_text(doc, 'a', 'b') || (string_to_array(city, 's'))[1]",
        "CASE mood WHEN 'calm' THEN coalesce(nullif(id, 0), 1.5) ELSE NULL END",
        "sum(id) FILTER (WHERE id > 0) OVER (ORDER BY joined ROWS UNBOUNDED PRECEDING)",
        "(SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY person) FROM orders WHERE person ="
            + " id)",
        "(SELECT count(*) FROM generate_series(1, id) n, jsonb_each(doc), unnest(ARRAY[1]) WITH"
            + " ORDINALITY)",
        "(SELECT max(o.code) FROM (orders o JOIN orders p USING (person)) LEFT JOIN tenants t ON"
            + " true)",
        "(WITH c AS (VALUES (1), (2)) SELECT DISTINCT ON (1) column1 FROM c ORDER BY 1 LIMIT 1)",
        "EXISTS (SELECT FROM orders WHERE person = id)",
        "(joined, joined) OVERLAPS (joined, current_date) AND current_user = 'x'",
        "to_tsvector('english', city) @@ to_tsquery('oslo') AND B'1' = B'1'"
      })
  void aViewIsTracedColumnByColumn(String expression) throws SQLException {
    change(
        "DROP VIEW IF EXISTS traced; CREATE VIEW traced AS SELECT (%s) AS open, lower(email) AS shut FROM people"
            .formatted(expression));
    Table view = agent.table("traced");
    assertThat(view.columns())
        .as(view.sources().viewSql())
        .extracting(Column::pii)
        .containsExactly(false, true);
  }

  @Test
  void aViewRedefinedOverPiiIsMaskedFromThenOn() throws SQLException {
    change("CREATE VIEW shifting AS SELECT city::text AS label FROM people");
    assertThat(agent.row("SELECT label FROM shifting")).containsExactly("oslo");
    change("CREATE OR REPLACE VIEW shifting AS SELECT email AS label FROM people");
    assertThat(agent.row("SELECT label FROM shifting")).containsExactly("***");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRedefinitionEndsTheLullInWhichAViewWasLastChecked(boolean overtaken) throws Exception {
    String view = "VIEW lulled_" + overtaken + " AS SELECT ";
    change("CREATE " + view + "city::text AS label FROM people");
    GuardedQuery query =
        new Guard(agent.catalog()).check("SELECT label FROM lulled_" + overtaken, 9);
    try (Connection slow = TestServer.shared().admin("described")) {
      Statements.execute(slow, "BEGIN; SELECT txid_current()");
      if (overtaken) {
        Statements.execute(admin, "SELECT txid_current()");
      }
      assertThat(agent.warehouse().run(query, new Cancellation()).values())
          .containsExactly(List.of("oslo"));
      Statements.execute(slow, "CREATE OR REPLACE " + view + "email AS label FROM people; COMMIT");
    }
    assertThatThrownBy(() -> agent.warehouse().run(query, new Cancellation()))
        .isSameAs(Warehouse.REDEFINED);
  }

  @Test
  void rowsAndTemporaryTablesDoNotChangeTheVersion() throws SQLException {
    CatalogVersion version = new CatalogVersion();
    String before = version.ask(admin, PUBLIC);
    assertThat(version.ask(admin, PUBLIC)).isEqualTo(before);
    change("INSERT INTO orders VALUES (1); CREATE TEMP TABLE scratch (n int PRIMARY KEY)");
    assertThat(version.ask(admin, PUBLIC)).isEqualTo(before);
  }

  @Test
  void aChangeThatCommitsAfterALaterOneIsSeen() throws Exception {
    CatalogVersion version = new CatalogVersion();
    try (Connection slow = TestServer.shared().admin("described")) {
      Statements.execute(slow, "BEGIN; COMMENT ON TABLE orders IS 'Late.'");
      change("INSERT INTO orders VALUES (1)");
      String before = version.ask(admin, PUBLIC);
      Statements.execute(slow, "COMMIT");
      assertThat(version.ask(admin, PUBLIC)).isNotEqualTo(before);
    }
  }

  @Test
  void aCatalogLargerThanOneFetchIsReadWhole() throws SQLException {
    String columns =
        IntStream.range(0, 1500).mapToObj(i -> "c" + i + " int").collect(joining(", "));
    change("CREATE TABLE wide (" + columns + "); CREATE TABLE wider (LIKE wide, last int UNIQUE)");
    assertThat(agent.table("wider").columns()).hasSize(1501);
    assertThat(agent.table("wider").keys()).containsExactly(List.of("last"));
    change("DROP TABLE wide, wider");
  }

  private static void change(String sql) throws SQLException {
    Statements.execute(admin, sql);
    agent.warehouse().nameWasMissing();
  }
}
