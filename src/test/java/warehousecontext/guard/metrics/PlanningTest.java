package warehousecontext.guard.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.StarSchema;
import warehousecontext.guard.Guard;
import warehousecontext.sql.Dialect;

/** Requests that a plain reading would answer wrongly, or not at all. */
class PlanningTest {
  private static final Dialect DUCKDB = Dialect.named("duckdb");
  private static final StarSchema STAR = new StarSchema();
  private static final String DATES =
      """
      tables:
        calendar: { grain: on_day }
        sales: { columns: { sold_on: { references: calendar.on_day } } }
      """;
  private static final Guard GUARD = guard(DATES);

  @AutoClose private static Connection duckDb;

  @BeforeAll
  static void load() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    STAR.load(duckDb, DUCKDB);
  }

  @Test
  void nestedPlansShareOneBudget() {
    String level = "SELECT MEASURE(revenue) + MEASURE(units) FROM metrics() WHERE 1 IN (";
    assertRefused(level.repeat(30) + "SELECT 1" + ")".repeat(30), "The query has more than");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, (%s) FROM buyers",
        "SELECT * FROM buyers, (%s) m",
        "SELECT 1 FROM regions JOIN main.Buyers ON true WHERE EXISTS (SELECT * FROM (%s))",
        "SELECT * FROM regions AS buyers, LATERAL (%s)"
      })
  void aColumnOfTheQueryAroundIsNotTakenForADimension(String outer) {
    String inner = "SELECT MEASURE(revenue) FROM metrics() WHERE sales.buyer_id = buyers.id";
    assertRefused(outer.formatted(inner), "buyers.id names a table of the query around");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH m AS (%s) SELECT sum(revenue) FROM buyers JOIN m USING (id)",
        "SELECT sum(revenue) FROM buyers JOIN (%s) m USING (id)",
        "SELECT sum((SELECT revenue FROM (%s) m WHERE m.id = b.id)) FROM buyers b"
      })
  void aTableThatDoesNotEncloseItLeavesTheDimensionAlone(String outer) {
    assertSame(
        GUARD,
        outer.formatted("SELECT buyers.id, MEASURE(revenue) FROM metrics() GROUP BY 1"),
        "SELECT sum(amount) FROM sales WHERE buyer_id <= 8");
  }

  @ParameterizedTest
  @CsvSource({
    "running, WHERE calendar.fortnight > 2 GROUP BY metric_time__month",
    "running, GROUP BY calendar.fortnight",
    "last_month, WHERE calendar.fortnight > 2 GROUP BY metric_time__month"
  })
  void aTableOfDatesCannotCutHistory(String metric, String clauses) {
    assertRefused(
        "SELECT MEASURE(%s) FROM metrics() %s".formatted(metric, clauses),
        "Write metric_time in place of calendar.fortnight");
  }

  @Test
  void aTableOfDatesOnASurrogateKeyCannotCutHistory() {
    Guard guard =
        guard(
            """
      tables:
        calendar: { grain: fortnight }
        sales: { columns: { amount: { references: calendar.fortnight } } }
      """);
    String sql =
        "SELECT MEASURE(running) FROM metrics() WHERE calendar.on_day > '2024-02-01' GROUP BY metric_time__month";

    assertThatThrownBy(() -> guard.check(sql, 100))
        .hasMessageContaining("Write metric_time in place of calendar.on_day");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH m AS (%s) SELECT * FROM m WHERE y >= 2024",
        "SELECT * FROM (%s) m JOIN regions ON m.y IN ('2024')"
      })
  void aQueryAroundCannotCompareAPeriodWithAYear(String outer) {
    assertRefused(
        outer.formatted(
            "SELECT metric_time__year AS y, MEASURE(revenue) FROM metrics() GROUP BY 1"),
        "Compare it with a whole date");
  }

  @Test
  void aStoredColumnWithAPeriodsNameIsLeftAlone() {
    assertSame(
        GUARD,
        "WITH m AS (SELECT metric_time__year AS id, MEASURE(revenue) FROM metrics() GROUP BY 1) SELECT count(*) AS n FROM buyers WHERE id > 2",
        "SELECT count(*) AS n FROM buyers WHERE id > 2");
  }

  @Test
  void aBalanceByATableOfDatesIsTakenInEachPeriod() {
    assertSame(
        GUARD,
        "SELECT calendar.fortnight, MEASURE(last_sales) FROM metrics() GROUP BY 1 ORDER BY 1",
        """
        SELECT fortnight, sum(amount) FROM (
          SELECT * FROM sales JOIN calendar ON on_day = sold_on WHERE buyer_id IS NOT NULL
          QUALIFY sold_on = max(sold_on) OVER (PARTITION BY buyer_id, fortnight))
        GROUP BY 1 ORDER BY 1
        """);
  }

  @Test
  void aConditionOnDaysChoosesTheMonthsThatLookBackToWholeMonths() {
    assertSame(
        GUARD,
        "SELECT MEASURE(last_month) FROM metrics() WHERE metric_time__day BETWEEN '2024-03-01' AND '2024-03-15' GROUP BY metric_time__month",
        "SELECT sum(amount) FROM sales WHERE month(sold_on) = 2");
  }

  @Test
  void aDbtFilterReadsDbtsMetricAndNotTheCatalogsNamesake() {
    assertSame(
        guard("tables: { sales: { metrics: { revenue: { sql: count(*) } } } }"),
        "SELECT MEASURE(loyal_revenue) FROM metrics()",
        "SELECT sum(s) FROM (SELECT sum(amount) s FROM sales WHERE buyer_id > 0 GROUP BY buyer_id) WHERE s > 300");
  }

  @ParameterizedTest
  @CsvSource({
    "periods, edge, running",
    "periods, edge, five_days_ago",
    "periods, edge, last_fortnight",
    "per_entity, edge, loyal_revenue",
    "shops, edge, last_sales",
    "shops, taken_at, last_sales"
  })
  void aTableOrKeyMayHaveANameThatThePlanUses(String table, String column, String metric)
      throws SQLException {
    StarSchema star = new StarSchema();
    star.add(table, "id", 1, column, "first");
    String keys =
        "tables: { %s: { grain: id }, buyers: { columns: { region_id: { references: %<s.id } } } }";
    Guard guard = new Guard(star.catalog(DUCKDB, "memory", "main", keys.formatted(table)));
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(
          "CREATE OR REPLACE TABLE %s AS SELECT 1 id, 'first' AS %s".formatted(table, column));
    }
    String sql =
        "SELECT metric_time__month, %s, MEASURE(%s) FROM metrics() GROUP BY 1, 2 ORDER BY 1, 2";
    String plain = sql.formatted("CASE buyers.region_id WHEN 1 THEN 'first' END", metric);
    assertSame(guard, sql.formatted(table + "." + column, metric), GUARD.check(plain, 100).sql());
  }

  private static Guard guard(String file) {
    return new Guard(STAR.catalog(DUCKDB, "memory", "main", file));
  }

  private static void assertRefused(String sql, String reason) {
    assertThatThrownBy(() -> GUARD.check(sql, 100)).hasMessageContaining(reason);
  }

  private static void assertSame(Guard guard, String sql, String plain) {
    Reply expected = Reply.of(duckDb, plain);
    assertThat(expected.rows()).isNotEmpty();
    assertThat(Reply.of(duckDb, guard.check(sql, 100).sql())).isEqualTo(expected);
  }
}
