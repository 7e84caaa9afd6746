package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.ScanLimits;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** {@code --max-scan} on Spark's own plans. Each day of events is about 40 kB. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EstimateSparkTest {
  private static final String TABLES =
      """
      CREATE TABLE events USING parquet PARTITIONED BY (day) AS SELECT id, string(id % 7) AS kind, id % 10 AS day FROM range(100000);
      ANALYZE TABLE events COMPUTE STATISTICS;
      CREATE TABLE unmeasured USING parquet PARTITIONED BY (day) AS SELECT 1 AS id, 1 AS day;
      CREATE VIEW clicks AS SELECT id, day FROM events WHERE kind = '1'\
      """;
  private static final WarehouseOptions OPTIONS =
      ScanLimits.withMaxScan(WarehouseOptions.DEFAULTS, "100KB");

  private final LocalSpark spark = new LocalSpark("costs");
  private Warehouse warehouse;
  private WarehouseContext context;

  @BeforeAll
  void load() {
    Arrays.stream(TABLES.split(";")).forEach(spark.session::sql);
    warehouse = spark.open(OPTIONS, "events", "none");
    Knowledge none = new Knowledge(List.of(), false, Notes.none());
    context = new WarehouseContext(warehouse, OPTIONS, 1000, none, Clock.systemUTC());
  }

  @AfterAll
  void stop() {
    warehouse.close();
    spark.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(id) FROM events WHERE day = 1",
        "SELECT sum(id) FROM clicks WHERE day = 1",
        "SELECT count(*) FROM events, range(3) WHERE day = 1",
        "SELECT count(*) FROM events WHERE false"
      })
  void aQueryOfOnePartitionRuns(String sql) {
    assertThat(run(sql).rows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(id) FROM events",
        "SELECT sum(id) FROM clicks",
        "SELECT (SELECT max(id) FROM events) FROM events WHERE day = 1",
        "SELECT id FROM events WHERE day = 1 AND id IN (SELECT id + 1 FROM events)",
        "WITH e AS (SELECT id, rand() AS r FROM events) SELECT count(*) FROM e a JOIN e b ON a.r < b.r",
        "SELECT id FROM events WHERE kind <> '\\n== Physical Plan ==\\n'"
      })
  void aQueryOfAllPartitionsIsRefusedWithTheColumnToFilterOn(String sql) {
    assertThatThrownBy(() -> run(sql)).hasMessageContainingAll("would scan about", "events.day");
  }

  @Test
  void aTableWithoutStatisticsHasNoEstimate() {
    assertThatThrownBy(() -> run("SELECT id FROM unmeasured"))
        .hasMessageContaining("cannot estimate");
  }

  @Test
  void aWrongQueryGetsItsOwnError() {
    assertThatThrownBy(() -> run("SELECT id + array(1) FROM events"))
        .hasMessageContaining("DATATYPE_MISMATCH");
  }

  private QueryResult run(String sql) {
    return context.runQuery(sql, 100, new Cancellation());
  }
}
