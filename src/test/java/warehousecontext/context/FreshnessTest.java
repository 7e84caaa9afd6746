package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.WarehouseOptions;

/** It is 2026-03-10T12:00Z, and the zone is Tokyo's, nine hours ahead. */
class FreshnessTest {
  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE loads AS SELECT DATE '2026-03-10' AS day, 20260309 AS day_key,
          TIMESTAMP '2026-03-10 20:00:00' AS plain, TIMESTAMPTZ '2026-03-10 01:00:00+02' AS zoned,
          '2026-03-10 19:30' AS text, '2026-03-10T10:00:00+0100' AS zoned_text, 1773140400 AS unix,
          '03/10/2026' AS american, DATE '9999-12-31' AS planned, 'infinity'::DATE AS endless,
          NULL::DATE AS undated, DATE '1990-01-01' AS date_of_birth;
        CREATE TABLE report AS SELECT TIMESTAMPTZ '2026-03-10 11:00:00+00' AS built;
        CREATE TABLE vacant (day DATE);
        """;
    WarehouseOptions inTokyo =
        new WarehouseOptions(
            List.of(), Duration.ofSeconds(30), 2000, 24_000, ZoneId.of("Asia/Tokyo"), List.of());
    warehouse = new TestWarehouse(TestWarehouse.build(folder, script), inTokyo);
  }

  private static Freshness freshness(String table, String column) {
    String entry = ": {freshness_column: " + column + ", expected_freshness_hours: 13}}";
    return warehouse.context("tables: {" + table + entry).tableFreshness(table, new Cancellation());
  }

  @ParameterizedTest
  @CsvSource({
    "day, 2026-03-09T15:00:00Z, 21, stale",
    "day_key, 2026-03-08T15:00:00Z, 45, stale",
    "plain, 2026-03-10T11:00:00Z, 1, fresh",
    "zoned, 2026-03-09T23:00:00Z, 13, fresh",
    "text, 2026-03-10T10:30:00Z, 1.5, fresh",
    "zoned_text, 2026-03-10T09:00:00Z, 3, fresh",
    "unix, 2026-03-10T11:00:00Z, 1, fresh"
  })
  void datesATableByAnyKindOfColumn(String column, String at, String age, String status) {
    Freshness freshness = freshness("loads", column);

    assertThat(freshness.lastUpdated()).isEqualTo(at);
    assertThat(freshness.ageHours()).hasToString(age);
    assertThat(freshness.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "loads, american, ISO 8601",
    "loads, endless, ISO 8601",
    "loads, planned, future",
    "loads, undated, null",
    "loads, date_of_birth, personal data",
    "loads, missing, freshness_column",
    "vacant, day, empty"
  })
  void saysWhyItCannotDateATable(String table, String column, String cause) {
    Freshness freshness = freshness(table, column);

    assertThat(freshness.status()).isEqualTo("unknown");
    assertThat(freshness.lastUpdated()).isNull();
    assertThat(freshness.basis()).contains(cause);
  }

  @Test
  void aFreshTableNamesItsStaleSourcesAndQueriesOfBothWarnWithoutAskingAgain() {
    WarehouseContext context =
        warehouse.context(
            """
            tables:
              loads: {freshness_column: day, expected_freshness_hours: 12}
              vacant: {upstream: [loads]}
              report: {upstream: [vacant], freshness_column: built, expected_freshness_hours: 12}
            """);

    Freshness report = context.tableFreshness("report", new Cancellation());
    warehouse.queries().clear();
    QueryResult result = context.runQuery("SELECT 1 FROM loads, report", 1, new Cancellation());

    assertThat(report.status()).isEqualTo("fresh");
    assertThat(report.staleUpstream()).containsExactly("loads");
    assertThat(result.warnings()).singleElement().asString().contains("report is built from loads");
    assertThat(warehouse.queries()).containsExactly(result.sqlExecuted());
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void closingTheWarehouseStopsACheckThatOutlivedItsCall(@TempDir Path own) throws SQLException {
    Path file = TestWarehouse.build(own, "CREATE VIEW slow AS FROM range(10_000_000_000_000) r(i)");
    WarehouseOptions patient =
        new WarehouseOptions(
            List.of(), Duration.ofMinutes(5), 2000, 24_000, ZoneId.of("UTC"), List.of());
    try (TestWarehouse slow = new TestWarehouse(file, patient)) {
      WarehouseContext context =
          slow.context("tables: {slow: {freshness_column: i, expected_freshness_hours: 1}}");

      QueryResult result = context.runQuery("SELECT i FROM slow LIMIT 1", 1, new Cancellation());

      assertThat(Json.write(result.rows())).isEqualTo("[[0]]");
    }
    // DuckDB refuses a writer while the reader's query still has the file open.
    assertThat(TestWarehouse.build(own, "DROP VIEW slow")).isEqualTo(file);
  }
}
