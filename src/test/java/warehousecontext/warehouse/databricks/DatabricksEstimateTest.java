package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.warehouse.ScanLimits;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** {@code --max-scan}, on plans in the shape that Spark prints. */
class DatabricksEstimateTest extends ScriptedWarehouse {
  private static final String ORDERS = "SELECT id FROM orders";

  @BeforeEach
  void limitScans() {
    reopen(StandIn.TOKEN, ScanLimits.withMaxScan(WarehouseOptions.DEFAULTS, "2GB"));
  }

  @Test
  void runsAQueryWhoseTablesAreSmallWhateverItsJoinsMake() {
    plan(
        """
        Join Cross, Statistics(sizeInBytes=1.23E+25 B)
        :- Range (0, 9, step=1), Statistics(sizeInBytes=8.0 EiB)
        +- Relation main.shop.orders[id#1L] parquet, Statistics(sizeInBytes=1.5 GiB, rowCount=1.00E+7)
        """);

    assertThat(run(ORDERS)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PARTITIONED BY (`buyer`)", "CLUSTER BY (buyer, gone)"})
  void addsUpTheScansAndNamesWhatToFilterOn(String layout) {
    when(
        Answer.of("CREATE TABLE orders (id BIGINT, buyer BIGINT)\nUSING delta\n" + layout),
        "SHOW CREATE TABLE");
    masked(ORDERS);
    plan(
        """
        Filter (id#1L > scalar-subquery#9 []), Statistics(sizeInBytes=1.0 B)
        :  +- RelationV2[id#3L] main.crm.secret, Statistics(sizeInBytes=1024.0 MiB)
        +- Relation main.shop.orders[id#1L] parquet, Statistics(sizeInBytes=1.5 GiB)
        """);

    assertThat(refusal(ORDERS))
        .hasMessageContainingAll("2.7 GB", "orders.buyer")
        .hasMessageNotContaining("secret");
    assertThat(sent(QUERY)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Relation main.shop.orders[id#1L] parquet, Statistics(sizeInBytes=8.0 EiB)",
        "Limit 1, Statistics(sizeInBytes=1.0 B)\n+- Relation main.shop.orders[id#1L] parquet",
        "RemoteTable main.shop.orders, Statistics(sizeInBytes=8.0 EiB)",
        "Something else"
      })
  void withoutASizeThereIsNoEstimate(String nodes) {
    plan(nodes);

    assertThat(refusal(ORDERS)).hasMessageContaining("cannot estimate");
  }

  @Test
  void aLiteralThatImitatesAPlanHidesNoScan() {
    plan(
        """
        Filter (kind#2 = x, Statistics(sizeInBytes=1.0 B)
           +- LocalRelation, Statistics(sizeInBytes=1.0 B)
        == Physical Plan ==
        ), Statistics(sizeInBytes=3.0 TiB)
        +- Relation main.shop.orders[id#1L] parquet, Statistics(sizeInBytes=3.0 TiB)
        """);

    assertThat(refusal(ORDERS)).hasMessageContaining("3.3 TB");
  }

  @Test
  void aQueryThatCannotBePlannedGetsItsOwnError() {
    when(Answer.of("Error occurred during query planning: "), "EXPLAIN COST");
    when(Answer.failed("42K09", "[DATATYPE_MISMATCH]"), "DESCRIBE QUERY");

    assertThat(refusal(ORDERS)).hasMessageContaining("DATATYPE_MISMATCH");
  }

  private void plan(String nodes) {
    when(
        Answer.of("== Optimized Logical Plan ==\n" + nodes + "\n\n== Physical Plan ==\nScan"),
        "EXPLAIN COST");
  }
}
