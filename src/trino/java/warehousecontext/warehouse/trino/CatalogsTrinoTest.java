package warehousecontext.warehouse.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Answers;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** Several catalogs at once, and the ways in which a view can carry personal data between them. */
class CatalogsTrinoTest {
  private static final List<List<Object>> MASKED = List.of(List.of("***", "Oslo"));
  private static final String SHOUT = " AS SELECT replace(email, '@', ' ') AS shout, city FROM ";

  private static TestServer server;
  private static Agent agent;

  @BeforeAll
  static void createTables() throws Exception {
    server = TestServer.shared();
    String person = " AS SELECT 1 AS id, 'ann@one.example' AS email, 'Oslo' AS city";
    String lookalike = " AS SELECT 1 AS id, 'Oslo' AS city, 'nothing much' AS note";
    server
        .create(
            "lake",
            "crm",
            "CREATE TABLE leads WITH (partitioning = ARRAY['email'])" + person,
            "CREATE MATERIALIZED VIEW kept COMMENT 'Nightly.'" + SHOUT + "lake.crm.leads",
            "REFRESH MATERIALIZED VIEW kept")
        .close();
    server
        .create(
            "memory",
            "shop",
            "CREATE TABLE people" + lookalike,
            "CREATE TABLE orders AS SELECT 1 AS buyer, 5 AS amount",
            "CREATE TABLE nested AS SELECT CAST(ROW('ann', 1) AS row(email varchar, n int)) AS who, 'Oslo' AS city",
            "CREATE TABLE policed AS SELECT id, 'a' AS denied, 'b' AS blurred FROM UNNEST(ARRAY[1, 2, 3]) t(id)",
            "CREATE TABLE secret_plans (n int)",
            "CREATE VIEW secret_leads AS SELECT * FROM lake.crm.leads",
            "CREATE VIEW vouched" + SHOUT + "secret_leads",
            "CREATE VIEW peeking AS SELECT upper(denied) AS shout, 'Oslo' AS city FROM policed WHERE id = 1",
            "CREATE VIEW paths AS SELECT \"$path\" AS place, city FROM lake.crm.leads",
            "CREATE VIEW bounds AS SELECT partition.email AS least FROM lake.crm.\"leads$partitions\"")
        .close();
    server
        .create(
            "raw",
            "crm",
            "CREATE TABLE people AS SELECT 1 AS id, 'Oslo' AS city, 'ann one.example' AS note, 'ann@one.example' AS email",
            "CREATE VIEW staged AS SELECT id, city, replace(email, '@', ' ') AS note FROM people",
            "CREATE VIEW memory.shop.spelled" + SHOUT + "raw.crm.people",
            "CREATE VIEW memory.shop.deep AS SELECT note, city FROM raw.crm.staged")
        .close();
    agent = new Agent(server.open("reader", "memory/shop"));
  }

  @AfterAll
  static void close() {
    agent.close();
  }

  @Test
  void aViewIsTracedIntoACatalogThatIsNotServed() {
    assertThat(agent.rows("SELECT * FROM spelled")).isEqualTo(MASKED);
    assertThat(agent.rows("SELECT * FROM deep")).isEqualTo(MASKED);
    assertThatThrownBy(() -> agent.ask("SELECT id FROM raw.crm.people"))
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).isEqualTo(Refusal.Code.UNKNOWN_TABLE));
  }

  @Test
  void catalogsAreServedAndJoinedTogether() {
    try (Agent both = new Agent(server.open("reader", "memory/shop", "shop", "*.cr*"))) {
      assertThat(both.warehouse().metadata().schemas())
          .map(SchemaName::toString)
          .containsExactly("shop", "lake.crm", "raw.crm");
      assertThat(
              both.rows("SELECT p.email, amount FROM orders JOIN raw.crm.people p ON p.id = buyer"))
          .containsExactly(List.of("***", 5L));
    }
  }

  @Test
  void aPatternDoesNotServeIcebergsListOfAllTables() {
    try (Agent wide = new Agent(server.open("reader", "memory/shop", "shop", "lake.*"))) {
      assertThat(wide.warehouse().metadata().schemas())
          .map(SchemaName::toString)
          .contains("lake.crm")
          .doesNotContain("lake.system");
    }
  }

  /** Read from its own schema, the first would be over shop.people, which has nothing personal. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT note, city FROM people",
        "WITH people AS (SELECT * FROM people) SELECT note, city FROM people",
        "SELECT note, city FROM away.people"
      })
  void aViewsNamesMeanWhatTheyDidWhereItWasCreated(String sql) throws Exception {
    server
        .create(
            "raw",
            "away",
            "CREATE VIEW people AS SELECT * FROM raw.crm.staged",
            "CREATE OR REPLACE VIEW memory.shop.moved AS " + sql)
        .close();
    try (Agent fresh = new Agent(server.open("reader", "memory/shop"))) {
      assertThat(fresh.rows("SELECT * FROM moved")).isEqualTo(MASKED);
    }
  }

  @Test
  void aViewThatIsRedefinedIsGuardedAgain() throws Exception {
    try (Connection admin = server.admin("memory", "shop");
        Agent fresh = new Agent(server.open("reader", "memory/shop"))) {
      Statements.execute(admin, "CREATE VIEW turncoat AS SELECT note AS shout, city FROM people");
      assertThat(fresh.rows("SELECT * FROM turncoat"))
          .containsExactly(List.of("nothing much", "Oslo"));

      Statements.execute(admin, "CREATE OR REPLACE VIEW turncoat" + SHOUT + "raw.crm.people");

      assertThat(fresh.rows("SELECT * FROM turncoat")).isEqualTo(MASKED);
    }
  }

  @Test
  void aViewThatIsPutBackAfterTheQueryIsStillNoticed() throws Exception {
    String plain =
        "CREATE OR REPLACE VIEW flicker AS SELECT note AS shout, city FROM memory.shop.people";
    Settings settings = Settings.of(Map.of("DATABASE_URL", server.url("reader", "memory/shop")));
    TrinoBackend backend = new TrinoBackend(settings, WarehouseOptions.DEFAULTS);
    Set<TableName> view = Set.of(new TableName("shop", "flicker"));
    try (backend;
        Connection admin = server.admin("memory", "shop");
        Connection connection = backend.connect()) {
      Statements.execute(admin, plain);
      Reading reading = backend.read(connection, null);
      Statements.execute(admin, plain.replace("note", "upper(note)"));
      var query = Unguarded.query("SELECT * FROM flicker");
      Answers.of(bounds -> backend.run(connection, query, bounds, new Cancellation()));
      Statements.execute(admin, plain);

      assertThat(backend.versions(connection, reading, view)).isEmpty();
      backend.afterUse(connection);
      assertThat(reading.versions())
          .containsAllEntriesOf(backend.versions(connection, reading, view));
    }
  }

  @Test
  void aMaterializedViewIsTracedAndAnIcebergTableDated() {
    try (Agent lake = new Agent(server.open("reader", "lake/crm"))) {
      assertThat(lake.rows("SELECT * FROM kept")).isEqualTo(MASKED);
      assertThat(lake.table("crm.kept").kind()).isEqualTo(Table.Kind.MATERIALIZED_VIEW);
      assertThat(lake.table("crm.kept").meaning().description()).isEqualTo("Nightly.");
      assertThat(lake.warehouse().lastChange(new TableName("crm", "leads")).orElseThrow().at())
          .isBetween(Instant.now().minusSeconds(3600), Instant.now());
      assertThat(agent.warehouse().lastChange(new TableName("shop", "orders"))).isEmpty();
    }
  }

  /** Read from its own schema, it would be over twins.people, which has nothing personal. */
  @Test
  void aFreshMaterializedViewIsNotTracedToANamesakeOfItsSource() throws Exception {
    try (Connection admin =
            server.create("lake", "twins", "CREATE TABLE people (note varchar, city varchar)");
        Connection elsewhere = server.admin("raw", "crm");
        Agent twins = new Agent(server.open("reader", "lake/twins"))) {
      Statements.execute(
          elsewhere,
          "CREATE MATERIALIZED VIEW lake.twins.copied AS SELECT replace(email, '@', ' ') AS note FROM people",
          "REFRESH MATERIALIZED VIEW lake.twins.copied");
      Statements.execute(
          admin, "CREATE VIEW above AS SELECT note, 'Oslo' AS city FROM lake.twins.copied");

      assertThatThrownBy(() -> twins.ask("SELECT note FROM copied"))
          .hasMessageContaining("catalog.schema.table");
      assertThat(twins.rows("SELECT * FROM above")).isEqualTo(MASKED);
    }
  }

  /** A file's path holds its partition's values, and these tables hold each column's bounds. */
  @Test
  void hiddenColumnsAndMetadataTablesShowNothingPersonal() {
    try (Agent lake = new Agent(server.open("reader", "lake/crm"))) {
      assertThat(
              List.of(
                  "SELECT \"$path\" FROM leads",
                  "SELECT id FROM leads l WHERE l.\"$partition\" LIKE '%ann%'",
                  "SELECT * FROM \"leads$partitions\"",
                  "SELECT * FROM \"leads$files\"",
                  "SELECT * FROM \"kept$materialized_view_storage\"",
                  "SELECT query FROM system.runtime.queries",
                  "SELECT * FROM information_schema.views"))
          .allSatisfy(
              sql ->
                  assertThatThrownBy(() -> lake.ask(sql))
                      .isInstanceOfSatisfying(
                          Refusal.class,
                          e ->
                              assertThat(e.code())
                                  .isIn(Refusal.Code.UNKNOWN_TABLE, Refusal.Code.UNKNOWN_COLUMN)));
    }
    assertThat(agent.rows("SELECT place FROM paths")).containsExactly(List.of("***"));
    assertThat(agent.rows("SELECT least FROM bounds")).containsExactly(List.of("***"));
  }

  @Test
  void aRowWithAPersonalFieldIsMasked() {
    assertThat(agent.rows("SELECT * FROM nested")).isEqualTo(MASKED);
  }

  @Test
  void trinosOwnRulesHoldAndItsRowFilterIsToldOf() {
    try (Agent limited = new Agent(server.open("limited", "memory/shop"))) {
      QueryResult result = limited.ask("SELECT * FROM policed ORDER BY id");

      assertThat(result.rows()).containsExactly(List.of(1L, "x"), List.of(2L, "x"));
      assertThat(result.warnings()).singleElement().asString().contains("row_security");
      assertThat(limited.table("shop.policed").restrictions().maskedByWarehouse())
          .containsExactly("blurred");
      assertThat(limited.warehouse().metadata().tables())
          .noneMatch(t -> t.name().name().equals("secret_plans"));
    }
  }

  @Test
  void aViewIsTracedThroughWhatTheUserMayNotSee() {
    try (Agent limited = new Agent(server.open("limited", "memory/shop"))) {
      assertThat(limited.rows("SELECT * FROM vouched")).isEqualTo(MASKED);
      assertThat(limited.rows("SELECT * FROM peeking")).isEqualTo(MASKED);
      assertThat(limited.tools().listTables(null, 50, 0).toString()).doesNotContain("secret_");
      assertThat(limited.tools().tableLineage("vouched", 3, null).toString())
          .doesNotContain("leads");
    }
  }

  @Test
  void aUserWhoCanWriteIsToldSoAndNothingIsWritten() {
    try (Agent admin = new Agent(server.open("admin", "lake/crm"))) {
      assertThat(admin.warehouse().excessPrivileges())
          .containsExactly(
              "The user may create tables in crm.", "The user may delete rows in crm.");
      assertThat(admin.rows("SELECT count(*) FROM leads")).containsExactly(List.of(1L));
    }
    assertThat(agent.warehouse().excessPrivileges()).isEmpty();
    assertThat(agent.warehouse().readOnlyRoleSql().orElseThrow())
        .contains("\"catalog\": \"memory\", \"allow\": \"read-only\"")
        .contains("GRANT SELECT ON \"memory\".\"shop\".\"orders\" TO USER warehouse_reader;");
  }

  @Test
  void theAccountReportFindsThatEachAssumptionHolds() {
    try (Warehouse lake = server.open("reader", "lake/crm")) {
      assertThat(lake.testAssumptions(new Cancellation()))
          .hasSize(3)
          .allMatch(finding -> finding.verdict().outcome() == Assumption.Outcome.HELD);
    }
  }

  @Test
  void aWrongCatalogOrSchemaIsAnsweredWithTheRightOnes() {
    try (Warehouse noCatalog = server.open("reader", "hive/shop");
        Warehouse noSchema = server.open("reader", "tpch")) {
      assertThatThrownBy(noCatalog::metadata)
          .hasMessageContainingAll("hive does not exist", "lake, memory");
      assertThatThrownBy(noSchema::metadata)
          .hasMessageContainingAll("default does not exist", "tiny");
    }
  }

  @Test
  void aCatalogThatIsDownCostsOnlyTheViewsOverIt(@TempDir Path storage) throws Exception {
    try (Connection admin =
        server.create("memory", "outage", "CREATE TABLE fine AS SELECT 1 AS n")) {
      Statements.execute(
          admin,
          """
          CREATE CATALOG shaky USING iceberg WITH ("iceberg.catalog.type" = 'TESTING_FILE_METASTORE',
            "hive.metastore.catalog.dir" = 'local:///', "fs.local.enabled" = 'true', "local.location" = '%s')"""
              .formatted(storage),
          "CREATE SCHEMA shaky.s",
          "CREATE TABLE shaky.s.t (email varchar, city varchar)",
          "CREATE VIEW stranded" + SHOUT + "shaky.s.t");
      Files.writeString(storage.resolve("s/t/.trinoSchema"), "not JSON");
      try (Agent during = new Agent(server.open("reader", "memory/outage", "outage", "*.crm"))) {
        assertThat(during.rows("SELECT n FROM fine")).containsExactly(List.of(1L));
        assertThatThrownBy(() -> during.ask("SELECT * FROM stranded"))
            .hasMessageContaining("cannot read now");
      } finally {
        Statements.execute(admin, "DROP CATALOG shaky");
      }
    }
  }

  @Test
  void aReadingTakesAFewStatementsHoweverManySchemasItCovers() throws Exception {
    String source = UUID.randomUUID().toString();
    try (Warehouse all = server.open("reader", "tpch/tiny?source=" + source, "*");
        Connection admin = server.admin("system", "runtime")) {
      assertThat(all.metadata().tables()).hasSizeGreaterThan(70);
      assertThat(
              Statements.texts(admin, "SELECT query FROM queries WHERE source = '" + source + "'"))
          .hasSize(5);
    }
  }
}
