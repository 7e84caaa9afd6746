package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.cell;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.guard.Guard;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

class DemoTest {
  private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");
  @TempDir static Path folder;
  private static Warehouse demo;

  @BeforeAll
  static void open() {
    demo =
        Demo.warehouse(
            WarehouseOptions.DEFAULTS, "1GB", () -> NOON, new UserCache(folder.resolve("first")));
  }

  @AfterAll
  static void close() {
    demo.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) BETWEEN 3000 AND 4000 AND count(DISTINCT status) = 4 FROM stg_voyages",
        "SELECT count(DISTINCT vessel_name) = count(*) FROM dim_vessels",
        "SELECT bool_and(contact_email LIKE '%.example') FROM dim_charterers",
        "SELECT avg(tce_usd_per_day) BETWEEN 10000 AND 20000 AND min(tce_usd_per_day) < 0"
            + " AND max(completed_on) < '2027-01-01' FROM fct_voyage_economics",
        "SELECT sum(port_cost_usd) = (SELECT sum(port_cost_usd) FROM fct_port_calls)"
            + " FROM fct_voyage_economics",
        "SELECT count(*) > 1.5 * count(DISTINCT voyage_id) AND max(received_at) < '2027-01-01'"
            + " FROM raw_fixture_messages",
        "SELECT bool_and(tce > tce_usd_per_day OR tce_usd_per_day < 0)"
            + " FROM legacy_voyage_pnl JOIN fct_voyage_economics USING (voyage_id)",
        "SELECT count(*) = 1500 AND max(occurred_at)::DATE = '2026-12-31'"
            + " AND count(DISTINCT occurred_at::DATE) = 1095 FROM fct_incidents",
        "SELECT count(*) = 1 FROM dim_staff s ANTI JOIN dim_staff b ON b.staff_id = s.reports_to",
        "SELECT count(DISTINCT vessel_class) = 4 FROM fct_voyage_economics JOIN stg_voyages s"
            + " USING (voyage_id) JOIN dim_vessels v ON v.vessel_id = s.vessel_id"
            + " WHERE laycan_start >= '2026-10-01'"
      })
  void theDataHoldsTogether(String fact) {
    assertThat(cell(demo, fact)).isEqualTo(true);
  }

  @Test
  void itIsTheSameOnEveryRunAndKeepsUpWithTheDate() {
    String total = "SELECT sum(voyage_result_usd) FROM fct_voyage_economics";
    String loaded = "SELECT max(loaded_at) FROM fct_voyage_economics";
    AtomicReference<Instant> now = new AtomicReference<>(NOON);
    try (Warehouse running =
        Demo.warehouse(
            WarehouseOptions.DEFAULTS, "1GB", now::get, new UserCache(folder.resolve("second")))) {
      assertThat(cell(running, total)).isEqualTo(cell(demo, total));
      assertThat(cell(running, loaded)).isEqualTo("2027-01-01T00:00:00");
      now.set(NOON.plus(Duration.ofDays(30)));
      assertThat(cell(running, loaded)).isEqualTo("2027-01-31T00:00:00");
    }
  }

  @Test
  void itsCatalogMatchesItsTablesAndItsMetricsRun() {
    Catalog catalog =
        Catalog.merge(
            demo.metadata(),
            demo.dialect(),
            List.of(CatalogFile.parse("demo", Demo.catalog())),
            true);
    assertThat(catalog.unmatched()).isEmpty();
    assertThat(catalog.tables()).hasSize(11);
    for (Table table : catalog.tables()) {
      String from = " FROM " + table.name();
      assertThat(table.restrictions().withheld()).isNull();
      assertThat(
              cell(demo, "SELECT count(*) - count(DISTINCT " + table.grain().get(0) + ")" + from))
          .isEqualTo(0L);
    }
    Guard guard = new Guard(catalog);
    for (var metric : guard.metrics().listed()) {
      String sql = "SELECT MEASURE(" + metric.name() + ") FROM metrics()";
      assertThat(cell(demo, guard.check(sql, 1).sql())).isNotNull();
    }
  }

  @Test
  void aSecondServerReadsTheFileThatTheFirstBuilt() {
    String file = "SELECT database_name || ' ' || path FROM duckdb_databases() WHERE readonly";
    UserCache same = new UserCache(folder.resolve("first"));
    try (Warehouse second = Demo.warehouse(WarehouseOptions.DEFAULTS, "1GB", () -> NOON, same)) {
      assertThat(cell(second, file)).isEqualTo(cell(demo, file)).asString().startsWith("demo ");
    }
  }
}
