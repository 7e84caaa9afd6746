package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** The backend beside other users of the database: their schemas, locks, changes and kills. */
@Timeout(60)
class NeighboursTest {
  private static final String SCHEMA =
      """
      CREATE SCHEMA raw; CREATE SCHEMA etl;
      CREATE TABLE raw.people AS SELECT 1 AS id, 'oslo' AS city, 'a@one.example' AS email;
      CREATE TABLE raw.accounts (email text PRIMARY KEY);
      CREATE TABLE raw.unread (n int);
      CREATE VIEW raw.labels AS SELECT city AS open, email AS shut FROM raw.people;
      CREATE VIEW labels AS SELECT * FROM raw.labels;
      CREATE MATERIALIZED VIEW frozen AS SELECT email AS shut FROM raw.people;
      CREATE VIEW thawed AS SELECT shut FROM frozen;
      CREATE TABLE visits (owner text REFERENCES raw.accounts);
      CREATE TABLE raw.old_visits () INHERITS (visits);
      CREATE TABLE numbers AS SELECT generate_series(1, 1000) AS n;
      CREATE VIEW total AS SELECT sum(n) AS n FROM numbers;
      CREATE MATERIALIZED VIEW etl.totals AS SELECT n FROM numbers;
      CREATE ROLE neighbour LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO neighbour\
      """;
  private static final TableName LABELS = new TableName("public", "labels");

  private static Connection admin;
  private static String url;

  @BeforeAll
  static void createSchema() throws Exception {
    admin = TestServer.shared().create("crowded", SCHEMA);
    url = TestServer.shared().url("neighbour", "crowded");
  }

  @AfterAll
  static void close() throws SQLException {
    if (admin != null) {
      admin.close();
    }
  }

  @Test
  void readsWhatViewsKeysInheritanceAndTheCatalogLeadToAndNoMore() {
    try (Agent agent = new Agent(url)) {
      assertThat(unserved(agent)).containsOnly("people", "accounts", "labels", "old_visits");
      assertThat(agent.table("visits").columns().get(0).pii()).isTrue();

      var file = CatalogFile.parse("catalog.yaml", "tables: {numbers: {upstream: [raw.unread]}}");
      agent.warehouse().alsoRead(file.names());
      assertThat(unserved(agent)).contains("unread").doesNotContain("totals");
      assertThat(
              Catalog.merge(agent.warehouse().metadata(), TestServer.DIALECT, List.of(file), true)
                  .unmatched())
          .isEmpty();
    }
  }

  @Test
  void piiIsTracedFromATableThatOnlyADbtModelNames(@TempDir Path folder) throws Exception {
    Statements.execute(
        admin,
        "CREATE TABLE etl.\"Raw Leads\" AS SELECT 1 AS id, 'b@one.example' AS email",
        "CREATE TABLE leads AS SELECT id, email AS shut FROM etl.\"Raw Leads\"",
        "GRANT SELECT ON leads TO neighbour");
    String manifest =
        """
        {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
         "nodes": {"model.shop.leads": {"resource_type": "model", "name": "leads", "schema": "public",
           "config": {"materialized": "table"},
           "compiled_code": "SELECT id, email AS shut FROM etl.\\"Raw Leads\\""}}}
        """;
    DbtManifest dbt =
        DbtManifest.read(Files.writeString(folder.resolve("manifest.json"), manifest));
    try (Agent agent = new Agent(url)) {
      agent.warehouse().alsoRead(dbt.names());
      assertThat(Served.catalog(agent.warehouse(), dbt).lookup("leads").orElseThrow().columns())
          .extracting(Column::pii)
          .containsExactly(false, true);
    }
  }

  @Test
  void aLockCostsOnlyWhatNeedsItAndOnlyWhileItLasts() throws Exception {
    try (Connection etl = TestServer.shared().admin("crowded");
        Agent agent = new Agent(url)) {
      Statements.execute(etl, "BEGIN; REFRESH MATERIALIZED VIEW etl.totals; LOCK raw.people");
      assertThat(agent.row("SELECT n FROM total")).containsExactly(500_500L);
      assertThatThrownBy(() -> agent.ask("SELECT shut FROM frozen"))
          .hasMessageContaining("locked")
          .extracting("code")
          .isEqualTo(Refusal.Code.UNAVAILABLE);
      assertThat(agent.row("SELECT shut FROM thawed")).containsExactly("***");

      Statements.execute(etl, "COMMIT");
      agent.warehouse().nameWasMissing();
      assertThat(agent.row("SELECT * FROM labels")).containsExactly("oslo", "***");

      Statements.execute(admin, "COMMENT ON TABLE visits IS 'Changed.'");
      Statements.execute(etl, "BEGIN; LOCK raw.people");
      agent.warehouse().nameWasMissing();
      assertThat(agent.table("visits").meaning().description()).isEqualTo("Changed.");
      assertThat(agent.table("frozen").restrictions().withheld()).isNull();
    }
  }

  @Test
  void aChangeElsewhereLeavesTheVersionAlone() throws Exception {
    PostgresBackend backend = backend();
    try (Connection session = backend.connect()) {
      backend.read(session, null);
      var before = backend.version(session);
      Statements.execute(
          admin, "CREATE TABLE etl.fresh (n int PRIMARY KEY); CREATE TEMP VIEW v AS SELECT 1");
      assertThat(backend.version(session)).isEqualTo(before);
      Statements.execute(admin, "COMMENT ON COLUMN raw.people.id IS 'Reached.'");
      assertThat(backend.version(session)).isNotEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE OR REPLACE VIEW raw.labels AS SELECT city AS open, email AS shut FROM raw.people",
        "ALTER TABLE raw.people RENAME TO away; ALTER TABLE raw.away RENAME TO people",
        "ALTER TABLE raw.people RENAME city TO away; ALTER TABLE raw.people RENAME away TO city",
        "ALTER SCHEMA raw RENAME TO away; ALTER SCHEMA away RENAME TO raw"
      })
  void aViewsVersionShowsAChangeBeneathItEvenIfThatIsUndone(String change) throws Exception {
    PostgresBackend backend = backend();
    try (Connection session = backend.connect()) {
      Reading reading = backend.read(session, null);
      Map<TableName, String> read = Map.of(LABELS, reading.versions().get(LABELS));
      Statements.execute(
          admin, "TRUNCATE raw.people; INSERT INTO raw.people VALUES (1, 'oslo', 'a')");
      assertThat(backend.versions(session, reading, Set.of(LABELS))).isEqualTo(read);
      Statements.execute(admin, change);
      assertThat(backend.versions(session, reading, Set.of(LABELS))).isNotEqualTo(read);
    }
  }

  @Test
  void rowsThatOneSessionLoadsAndAnalyzesAreCountedOnce() throws Exception {
    try (Connection loader = TestServer.shared().admin("crowded")) {
      Statements.execute(
          loader,
          "CREATE TABLE loaded AS SELECT generate_series(1, 20) AS n; ANALYZE loaded;"
              + " GRANT SELECT ON loaded TO neighbour");
    }
    String inserted = "SELECT pg_stat_get_tuples_inserted('loaded'::regclass)";
    eventually(() -> Statements.texts(admin, inserted).contains("20"));
    try (Agent agent = new Agent(url)) {
      assertThat(agent.table("loaded").storage().rowCount()).isEqualTo(20);
    }
  }

  @Test
  void aRowCountSurvivesAResetOfTheStatistics() throws Exception {
    // A session hands in its statistics when it ends, at the latest.
    try (Connection loader = TestServer.shared().admin("crowded")) {
      Statements.execute(
          loader,
          "CREATE TABLE counted AS SELECT generate_series(1, 5000) AS n",
          "ANALYZE counted; GRANT SELECT ON counted TO neighbour");
    }
    String live = "SELECT pg_stat_get_live_tuples('counted'::regclass)";
    while (!Statements.texts(admin, live).contains("3")) {
      try (Connection writer = TestServer.shared().admin("crowded")) {
        Statements.execute(
            writer, "SELECT pg_stat_reset()", "INSERT INTO counted VALUES (0), (0), (0)");
      }
      Thread.sleep(100);
    }
    try (Agent agent = new Agent(url)) {
      assertThat(agent.table("counted").storage().rowCount()).isEqualTo(5000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SQL_ASCII", "WIN1252"})
  void bytesThatHaveNoUtf8FormCostOnlyTheirOwnName(String encoding) throws Exception {
    String database = encoding.toLowerCase(Locale.ROOT);
    Statements.execute(
        admin, "CREATE DATABASE %s ENCODING '%s' TEMPLATE template0".formatted(database, encoding));
    try (Connection legacy = TestServer.shared().admin(database);
        Agent agent = new Agent(TestServer.shared().url("postgres", database))) {
      Statements.execute(
          legacy,
          """
          CREATE TABLE notes AS SELECT 1 AS id, 'é' AS "é"; COMMENT ON TABLE notes IS E'r\\x81sum';
          SET client_min_messages = error;
          DO $$BEGIN EXECUTE format('ALTER TABLE notes ADD %I int; CREATE TABLE %1$I ()', E'n\\x81'); END$$\
          """);
      assertThat(agent.catalog().tables())
          .extracting(table -> table.meaning().description())
          .containsExactly("r\uFFFDsum");
      assertThat(agent.row("SELECT * FROM notes")).containsExactly(1L, "é");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_cancel_backend", "pg_terminate_backend"})
  void anAdministratorsKillIsReportedAsThat(String kill) throws Exception {
    String busy =
        " FROM pg_stat_activity WHERE usename = 'neighbour' AND state = 'active' AND query LIKE '%.numbers%'";
    try (Agent agent = new Agent(url)) {
      var answer =
          CompletableFuture.supplyAsync(
              () -> agent.ask("SELECT count(*) FROM numbers a, numbers b, numbers c, numbers d"));
      // A cancel is lost if it comes between the statements of the transaction.
      while (!answer.isDone()) {
        Statements.texts(admin, "SELECT " + kill + "(pid)" + busy);
        Thread.sleep(20);
      }
      assertThatThrownBy(answer::join).hasMessageContaining("administrator");
    }
  }

  private static List<String> unserved(Agent agent) {
    return agent.warehouse().metadata().tables().stream()
        .map(Table::name)
        .filter(name -> !name.schema().equals("public"))
        .map(TableName::name)
        .toList();
  }

  private static PostgresBackend backend() {
    return new PostgresBackend(Settings.of(Map.of("DATABASE_URL", url)), WarehouseOptions.DEFAULTS);
  }
}
