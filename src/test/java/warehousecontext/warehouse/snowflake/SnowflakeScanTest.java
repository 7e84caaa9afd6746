package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Refusal.Code.OVER_MAX_SCAN;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.StandIn.rows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.ScanLimits;

class SnowflakeScanTest extends OnAccount {
  private static final String SCAN =
      "\"operation\":\"TableScan\",\"objects\":[\"SHOP.SALES.ORDERS\"]";

  @BeforeEach
  void limitScansOfAClusteredTable() {
    options = ScanLimits.withMaxScan(options, "1MB");
    account.table("SHOP.SALES.ORDERS", "ID PLACED").clusteringKey = "LINEAR(to_date(placed))";
  }

  @Test
  void runsAQueryThatIsWithinTheLimit() {
    plan(900, SCAN + ",\"bytesAssigned\":900");

    assertThat(orders().columns()).hasSize(1);
  }

  @Test
  void refusesALargerOneAndNamesTheClusteringKey() {
    plan(5_000_000_000L, SCAN + ",\"bytesAssigned\":5000000000");

    assertThat(refused(OVER_MAX_SCAN, this::orders)).contains("GB", "PLACED");
    assertThat(SNOWFLAKE.sql("LIMIT 6"))
        .allMatch(sql -> sql.startsWith("EXPLAIN USING JSON SELECT"));
  }

  @Test
  void countsWhatOnlyTheTotalShows() {
    plan(5_000_000_000L, SCAN + ",\"bytesAssigned\":1");

    refused(OVER_MAX_SCAN, this::orders);
  }

  @ParameterizedTest
  @ValueSource(strings = {SCAN, "\"operation\":\"SecureView\",\"objects\":[\"SHOP.HR.PAY\"]"})
  void aReadWithoutASizeIsNotTakenForFree(String step) {
    plan(0, step);

    assertThat(refused(OVER_MAX_SCAN, this::orders)).doesNotContain("PAY");
  }

  private QueryResult orders() {
    return context().runQuery("select id from orders", 5, new Cancellation());
  }

  private static void plan(long total, String step) {
    SNOWFLAKE.on("LIMIT 6", rows("ID"));
    SNOWFLAKE.on(
        "EXPLAIN",
        rows(
            "content",
            "{\"GlobalStats\":{\"bytesAssigned\":%d},\"Operations\":[[{\"operation\":\"Result\"},{%s}]]}"
                .formatted(total, step)));
  }
}
