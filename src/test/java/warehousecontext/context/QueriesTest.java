package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.WarehouseOptions;

class QueriesTest {
  private static final int MAX_BYTES = 1_000;

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE numbers AS SELECT i AS n, 'row 🚢 ' || i AS label FROM range(300) t(i);
        CREATE TABLE "Old People" AS SELECT 1 AS id, 'a@example.org' AS email;
        CREATE TABLE wide AS SELECT %s;
        """
            .formatted(
                IntStream.range(0, 2000)
                    .mapToObj(i -> i + " AS c" + i)
                    .collect(Collectors.joining(", ")));
    WarehouseOptions tight =
        new WarehouseOptions(
            List.of(), Duration.ofSeconds(30), 100, MAX_BYTES, ZoneOffset.UTC, List.of());
    warehouse = new TestWarehouse(TestWarehouse.build(folder, script), tight);
    context = warehouse.context("tables: {Old People: {status: deprecated, use_instead: numbers}}");
  }

  private static QueryResult run(String sql) {
    QueryResult result = context.runQuery(sql, 1000, new Cancellation());
    assertThat(Json.size(result)).isLessThanOrEqualTo(MAX_BYTES);
    return result;
  }

  @Test
  void theWholeResultFillsItsCapAndTruncatedIsExactAtTheEdge() {
    QueryResult full = run("SELECT n, label FROM numbers ORDER BY n");
    int count = full.rows().size();

    assertThat(full.truncated()).isTrue();
    assertThat(Json.size(full)).isGreaterThan(MAX_BYTES - 25);
    for (int limit = count - 3; limit < count + 3; limit++) {
      QueryResult result = run("SELECT n, label FROM numbers ORDER BY n LIMIT " + limit);
      assertThat(result.truncated()).isEqualTo(result.rows().size() < limit);
    }
  }

  @Test
  void cellsCutSpeaksOnlyOfTheRowsReturned() {
    String sql =
        "SELECT repeat('x', CASE WHEN n = %s THEN 500 ELSE 50 END) FROM numbers ORDER BY n";

    assertThat(run(sql.replace("%s", "0")).warnings())
        .map(Warning::code)
        .containsExactly("cells_cut");
    assertThat(run(sql.replace("%s", "15")).warnings()).isEmpty();
  }

  @Test
  void longSqlIsCutAtAQuarterOfTheCapAndKeptWholeForTheAudit() {
    QueryResult result = run("SELECT length('" + "é".repeat(900) + "') AS n");

    assertThat(Json.write(result.rows())).isEqualTo("[[900]]");
    assertThat(result.warnings()).map(Warning::code).containsExactly("sql_cut");
    assertThat(Json.size(result.sqlExecuted()) - 2).isLessThanOrEqualTo(MAX_BYTES / 4);
    assertThat(result.wholeSql()).contains("é".repeat(900));
  }

  @Test
  void aHeaderOrRowThatCannotFitIsRefusedWithAdvice() {
    for (String sql :
        List.of(
            "SELECT " + "1 AS a_long_column_name, ".repeat(60) + "1",
            "SELECT " + "repeat('x', 99) AS a, ".repeat(8) + "1",
            "SELECT " + "repeat('x', 99) AS a, ".repeat(20) + "1")) {
      assertThatThrownBy(() -> run(sql))
          .isInstanceOfSatisfying(
              Refusal.class, e -> assertThat(e.code()).isEqualTo(Refusal.Code.TOO_LARGE))
          .hasMessageContaining("fewer");
    }
  }

  @Test
  void aSampleIsMaskedAndWarnsOfADeprecatedTable() {
    QueryResult result = context.sampleRows("old people", 5, new Cancellation());

    assertThat(Json.write(result.rows())).isEqualTo("[[1,\"***\"]]");
    assertThat(result.masked()).containsExactly("email");
    assertThat(result.warnings())
        .containsExactly(
            new Warning("deprecated", "\"Old People\" is deprecated. Use numbers instead."));
  }

  @Test
  void aTableTooWideForAReplyIsSampledInItsFirstColumns() {
    QueryResult sample = context.sampleRows("wide", 5, new Cancellation());

    assertThat(sample.columns()).startsWith("c0", "c1", "c2");
    assertThat(sample.rows().get(0)).startsWith(0L, 1L, 2L);
    assertThat(sample.warnings().get(0).code()).isEqualTo("columns_cut");
    assertThat(sample.warnings().get(0).message()).contains(sample.columns().size() + " of 2000");
    assertThat(Json.size(sample)).isLessThanOrEqualTo(MAX_BYTES);
  }
}
