package warehousecontext.warehouse.oracle;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/**
 * Against a real server, named by the {@code ORACLE_} settings. The account needs CREATE TABLE,
 * CREATE VIEW and a quota; objects whose names start with WCM_LIVE are made in its own schema.
 */
@EnabledIfEnvironmentVariable(
    named = "WCM_LIVE",
    matches = ".*\\boracle\\b.*",
    disabledReason = "It needs an Oracle server; set WCM_LIVE=oracle.")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OracleLiveTest {
  private Connection owner;
  private Warehouse warehouse;

  @BeforeAll
  void createObjects() throws Exception {
    Settings settings = Settings.withDefaultFile(System.getenv());
    owner = new Endpoint(settings, WarehouseOptions.DEFAULTS).connect();
    Statements.execute(
        owner,
        "CREATE TABLE wcm_live (id NUMBER(9) PRIMARY KEY, boss REFERENCES wcm_live, email"
            + " VARCHAR2(40), twice AS (id * 2), memo VARCHAR2(9) INVISIBLE)",
        "CREATE INDEX wcm_live_email ON wcm_live (email, id)",
        "COMMENT ON TABLE wcm_live IS 'People.'",
        "CREATE VIEW wcm_live_view AS SELECT id FROM wcm_live WITH READ ONLY",
        "INSERT INTO wcm_live (id, boss, email) SELECT 1, NULL, 'z' FROM dual UNION ALL SELECT 2,"
            + " 1, 'a' FROM dual");
    // A read-only transaction cannot read a table that was defined in the last few seconds.
    Thread.sleep(6000);
    List<String> own = List.of(Dictionary.account(owner));
    var options =
        new WarehouseOptions(own, Duration.ofSeconds(3), 99, 9999, ZoneOffset.UTC, List.of());
    warehouse = new Warehouse(new OracleBackend(settings, options), options);
  }

  @AfterAll
  void dropObjects() throws SQLException {
    if (warehouse != null) {
      warehouse.close();
      Statements.execute(owner, "DROP VIEW wcm_live_view", "DROP TABLE wcm_live PURGE");
      owner.close();
    }
  }

  @Test
  void readsTheDictionary() {
    Table table = catalog().lookup("wcm_live").orElseThrow();
    assertThat(table.visibleColumns())
        .extracting(Column::name)
        .containsExactly("ID", "BOSS", "EMAIL", "TWICE");
    assertThat(table.column("TWICE").orElseThrow().generatedAs()).contains("ID");
    assertThat(table.meaning().description()).isEqualTo("People.");
    assertThat(table.keys()).containsExactly(List.of("ID"));
    assertThat(table.foreignKeys()).containsExactly(ForeignKey.of("BOSS", table.name(), "ID"));
    assertThat(table.storage().indexes().values()).contains(List.of("EMAIL", "ID"));
    assertThat(catalog().lookup("wcm_live_view").orElseThrow().sources().viewSql())
        .isEqualTo("SELECT id FROM wcm_live");
    assertThat(warehouse.excessPrivileges()).anyMatch(finding -> finding.contains("owns"));
  }

  @Test
  void masksAndKeepsTheIndexOutOfTheRowOrder() {
    assertThat(ask("SELECT id, email FROM wcm_live"))
        .containsExactly(List.of(1L, "***"), List.of(2L, "***"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id, b.id FROM wcm_live a, wcm_live b WHERE a.boss = b.id(+) ORDER BY 1",
        "SELECT max(id) KEEP (DENSE_RANK FIRST ORDER BY boss), min(q'[it's]') FROM wcm_live",
        "SELECT * FROM (SELECT id, ROWNUM FROM wcm_live_view) WHERE ROWNUM = 1",
        "SELECT id FROM wcm_live MINUS SELECT 1 FROM dual ORDER BY 1",
        "SELECT * FROM (SELECT twice, id FROM wcm_live) JOIN wcm_live_view USING (id) ORDER BY 1",
        "SELECT id FROM wcm_live ORDER BY (1) DESC"
      })
  void answersAsTheServerDoes(String sql) {
    assertThat(ask(sql)).isEqualTo(unguarded(sql));
  }

  @Test
  void valuesAreExact() {
    Map<String, Object> values =
        Map.ofEntries(
            entry("9007199254740993", "9007199254740993"),
            entry("0.1f", 0.1),
            entry("to_binary_double('NaN')", "NaN"),
            entry("DATE '2026-03-08' + 2.5 / 24", "2026-03-08T02:30:00"),
            entry("TIMESTAMP '2026-03-08 02:30:00 +05:30'", "2026-03-07T21:00:00Z"),
            entry(
                "CAST(DATE '2026-03-08' AS TIMESTAMP WITH LOCAL TIME ZONE)",
                "2026-03-08T00:00:00Z"),
            entry("INTERVAL '-1-2' YEAR TO MONTH", "P-1Y-2M"),
            entry("INTERVAL '3 04:05:06.7' DAY TO SECOND", "P3DT4H5M6.7S"),
            entry("hextoraw('00FF')", "AP8="),
            entry("to_clob('text')", "text"));
    assertThat(values)
        .allSatisfy(
            (sql, value) ->
                assertThat(ask("SELECT " + sql)).as(sql).containsExactly(List.of(value)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM wcm_live FOR UPDATE",
        "DELETE FROM wcm_live",
        "TRUNCATE TABLE wcm_live"
      })
  void theConnectionRefusesToWriteWithTheGuardOff(String sql) throws SQLException {
    assertThatThrownBy(() -> unguarded(sql)).isInstanceOf(Refusal.class);
    assertThat(Statements.texts(owner, "SELECT count(*) FROM wcm_live")).containsExactly("2");
  }

  @Test
  void aTimeoutLeavesTheBackendUsable() {
    String many = "(SELECT level n FROM dual CONNECT BY level <= 9999)";
    refused(
        Refusal.Code.TIMEOUT,
        () -> unguarded("SELECT sum(a.n * b.n * c.n) FROM %s a, %<s b, %<s c".formatted(many)));
    assertThat(ask("SELECT 1")).containsExactly(List.of(1L));
  }

  private Catalog catalog() {
    return Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(), true);
  }

  private List<List<Object>> ask(String sql) {
    return warehouse.run(new Guard(catalog()).check(sql, 9), new Cancellation()).values();
  }

  private List<List<Object>> unguarded(String sql) {
    return warehouse.run(Unguarded.query(sql), new Cancellation()).values();
  }
}
