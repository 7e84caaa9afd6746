package warehousecontext.guard.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.search.Search;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.evidence.MetricProperties;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.StarSchema;
import warehousecontext.guard.DuckDbTwins;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Pool;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;

class MetricsTest {
  private static final StarSchema STAR = new StarSchema();
  private static final Guard GUARD = guard();

  @AutoClose private static Connection duckDb;

  @BeforeAll
  static void load() throws SQLException {
    duckDb = DuckDbTwins.engine(1);
    STAR.load(duckDb, Pool.DUCKDB);
  }

  @Test
  void metricsTogetherEqualEachAlone() throws SQLException {
    try (Connection connection = DuckDbTwins.engine(1)) {
      new MetricProperties(Pool.DUCKDB, "memory", "main").check(connection, 90);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "snowflake, dateadd(",
    "oracle, add_months(",
    "databricks, INTERVAL 1 MONTH",
    "trino, date_add("
  })
  void theSameRequestsArePlannedForTheCloud(String dialect, String monthEarlier) {
    assertThat(new MetricProperties(Dialect.named(dialect), "DB", "MAIN").printed(15))
        .anyMatch(sql -> sql.contains(monthEarlier));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT buyer b, MEASURE(revenue) r FROM metrics() m WHERE m.buyer > 2 GROUP BY b HAVING r > 300 ORDER BY r DESC LIMIT 2 \
          | SELECT buyer_id, sum(amount) FROM sales WHERE buyer_id > 2 GROUP BY 1 HAVING sum(amount) > 300 ORDER BY 2 DESC LIMIT 2
          SELECT upper(buyers.tier), MEASURE(revenue) / sum(MEASURE(revenue)) OVER () FROM metrics() GROUP BY ALL ORDER BY 1 \
          | SELECT upper(tier), sum(amount) / sum(sum(amount)) OVER () FROM sales s LEFT JOIN buyers b ON b.id = buyer_id GROUP BY 1 ORDER BY 1
          SELECT buyer FROM metrics() GROUP BY 1 QUALIFY rank() OVER (ORDER BY MEASURE(revenue) DESC) = 1 \
          | SELECT buyer_id FROM sales GROUP BY 1 ORDER BY sum(amount) DESC LIMIT 1
          WITH sales AS (SELECT 1 AS amount), few AS (SELECT 3 AS id) SELECT MEASURE(revenue) FROM metrics() WHERE buyer IN (FROM few) \
          | SELECT sum(amount) FROM sales WHERE buyer_id = 3
          SELECT sale AS buyer, buyer AS who, MEASURE(revenue) FROM metrics() WHERE buyer = 2 GROUP BY 1, 2 ORDER BY 1 \
          | SELECT id, buyer_id, amount FROM sales WHERE buyer_id = 2 ORDER BY 1
          SELECT max(revenue) FROM (SELECT sale__sold_on__month, MEASURE(revenue) FROM metrics() GROUP BY 1) \
          | SELECT sum(amount) FROM sales GROUP BY month(sold_on) ORDER BY 1 DESC LIMIT 1
          SELECT MEASURE(running) FROM metrics() WHERE metric_time__month = '2024-02-01' GROUP BY metric_time__month \
          | SELECT sum(amount) FROM sales WHERE sold_on < '2024-03-01'
          SELECT MEASURE(last_month) FROM metrics() WHERE metric_time__month = '2024-02-01' GROUP BY metric_time__month \
          | SELECT sum(amount) FROM sales WHERE month(sold_on) = 1
          SELECT sales.sold_on__month, MEASURE(units) FROM metrics() WHERE sales.sold_on__extract_year = 2024 GROUP BY 1 ORDER BY 1 \
          | SELECT date_trunc('month', sold_on)::DATE, sum(quantity) FROM sale_items JOIN sales ON id = sale_id WHERE year(sold_on) = 2024 GROUP BY 1 ORDER BY 1
          SELECT buyers.tier, MEASURE(revenue) FROM metrics() GROUP BY tier ORDER BY tier \
          | SELECT tier, sum(amount) FROM sales LEFT JOIN buyers b ON b.id = buyer_id GROUP BY 1 ORDER BY 1
          SELECT b.id, MEASURE(sale_count) FROM buyers b LEFT JOIN sales s ON s.buyer_id = b.id AND amount > 90 GROUP BY 1 ORDER BY 1 \
          | SELECT id, (SELECT count(*) FROM sales WHERE buyer_id = b.id AND amount > 90) FROM buyers b ORDER BY 1
          WITH big AS (SELECT amount AS a, buyer_id FROM sales WHERE amount > 50) \
          SELECT MEASURE(revenue), MEASURE(sale_count) FROM big RIGHT JOIN buyers b ON b.id = buyer_id \
          | SELECT sum(amount), count(*) FROM sales WHERE amount > 50 AND buyer_id <= 8
          """)
  void itAgreesWithPlainSql(String sql, String plain) {
    Reply expected = Reply.of(duckDb, plain);
    assertThat(expected.rows()).isNotEmpty();
    assertThat(Reply.of(duckDb, GUARD.check(sql, 100).sql())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Did you mean MEASURE(revenue)?   | SELECT MEASURE(revenu) FROM metrics()
          Did you mean buyer__tier?        | SELECT MEASURE(revenue) FROM metrics() GROUP BY buyer__teir
          buyer__tier or buyers.tier       | SELECT MEASURE(revenue) FROM metrics() GROUP BY tier
          Use a column of sales, buyers    | SELECT MEASURE(revenue) FROM metrics() GROUP BY sale_items.quantity
          Add it to GROUP BY               | SELECT buyer, MEASURE(revenue) FROM metrics()
          personal data                    | SELECT MEASURE(revenue) FROM metrics() GROUP BY buyer__address
          personal data                    | SELECT MEASURE(units) FROM metrics() WHERE buyers.email LIKE 'a%'
          no metric_time                   | SELECT MEASURE(units) FROM metrics() GROUP BY metric_time
          has no finer grain               | SELECT MEASURE(revenue) FROM metrics() GROUP BY metric_time__hour
          group it by metric_time          | SELECT MEASURE(last_month) FROM metrics()
          group it by metric_time          | SELECT MEASURE(running) FROM metrics() WHERE metric_time > '2024-01-01'
          Group it by metric_time__month   | SELECT MEASURE(last_month) FROM metrics() GROUP BY metric_time__week
          in place of sales.sold_on        | SELECT MEASURE(running) FROM metrics() GROUP BY sales.sold_on
          in place of sales.sold_on        | SELECT MEASURE(running) FROM metrics() GROUP BY sales.sold_on__month
          no column buyers.tier__month     | SELECT MEASURE(revenue) FROM metrics() GROUP BY buyers.tier__month
          one of __day, __week             | SELECT MEASURE(revenue) FROM metrics() GROUP BY metric_time_month
          Compare it with a whole date     | SELECT MEASURE(revenue) FROM metrics() WHERE metric_time__year >= 2024
          Compare it with a whole date     | SELECT MEASURE(revenue) FROM metrics() WHERE buyer = 1 OR '2024' = sale__sold_on__year
          Compare it with a whole date     | SELECT MEASURE(units) FROM metrics() WHERE sales.sold_on__month IN ('2024-01-01', '2024-02')
          Compare it with a whole date     | SELECT metric_time__month m, MEASURE(revenue) FROM metrics() GROUP BY 1 HAVING m BETWEEN '2024-01-01' AND '2024-03'
          personal data                    | SELECT MEASURE(revenue), MEASURE(units) FROM metrics() GROUP BY buyers.tier, buyers.email
          personal data                    | SELECT MEASURE(revenue) FROM metrics() GROUP BY buyers.id, buyers.email HAVING buyers.email > 'm'
          Separate them with AND           | SELECT MEASURE(last_month) FROM metrics() WHERE buyer = 1 OR metric_time__extract_day = 1 GROUP BY metric_time
          templates are never run          | SELECT MEASURE(scripted) FROM metrics()
          in terms of itself               | SELECT MEASURE(circle) FROM metrics()
          Use HAVING                       | SELECT 1 + MEASURE(revenue) FROM metrics() WHERE MEASURE(revenue) > 1
          no rows for count                | SELECT count(*) FROM metrics()
          UNION ALL                        | SELECT MEASURE(revenue) FROM metrics() GROUP BY ROLLUP (buyer)
          stands alone                     | SELECT MEASURE(revenue) FROM metrics(), sales
          MEASURE(unit_price) FROM metrics | SELECT MEASURE(unit_price) FROM sales
          MEASURE(refund_rate) FROM metrics | SELECT MEASURE(refund_rate) FROM sales
          SELECT sales.sold_on, MEASURE(revenue) FROM metrics() GROUP BY sales.sold_on \
          | SELECT MEASURE(revenue) FROM sales s JOIN sale_items ON sale_id = s.id GROUP BY sold_on
          """)
  void aRefusalSaysWhatToWrite(String advice, String sql) {
    assertThat(refusal(GUARD, sql)).contains(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "buyers.id, buyers.email, units",
    "sales.buyer_id, buyers.email, units",
    "buyer, buyer__address, gold_revenue"
  })
  void aPersonalColumnBesideItsKeyIsMaskedForSeveralMetrics(
      String key, String personal, String metric) {
    String sql =
        "SELECT %s, %s, MEASURE(revenue), MEASURE(%s) FROM metrics() WHERE %1$s < 9 GROUP BY %s ORDER BY 1";
    GuardedQuery query = GUARD.check(sql.formatted(key, personal, metric, "1, 2"), 100);
    Reply expected =
        Reply.of(duckDb, GUARD.check(sql.formatted(key, "'***'", metric, "1"), 100).sql());

    assertThat(expected.rows()).hasSize(8);
    assertThat(Reply.of(duckDb, query.sql())).isEqualTo(expected);
    assertThat(query.warnings()).isEmpty();
  }

  @Test
  void havingDoesNotChangeAMetricThatHasAWindow() {
    Guard guard =
        guard("tables: { sales: { metrics: { whole: { sql: 'sum(sum(amount)) OVER ()' } } } }");
    String sql = "SELECT MEASURE(whole) FROM metrics() GROUP BY buyer HAVING buyer = 2";
    assertThat(Reply.of(duckDb, guard.check(sql, 10).sql()))
        .isEqualTo(Reply.of(duckDb, "SELECT sum(amount) FROM sales"));
  }

  @Test
  void anAliasCannotBlowAQueryUp() {
    String wide = "concat(" + "buyer, ".repeat(2_000) + "1)";
    String sql =
        "SELECT "
            + wide
            + " AS w, MEASURE(revenue) FROM metrics() GROUP BY "
            + wide.replace("buyer", "w");
    assertThat(refusal(GUARD, sql)).contains("more than 200000 terms");
  }

  @Test
  void twoPathsAreRefusedWithBoth() {
    Guard guard =
        guard("tables: { sale_items: { columns: { quantity: { references: buyers.id } } } }");
    assertThat(refusal(guard, "SELECT MEASURE(units) FROM metrics() GROUP BY buyers.tier"))
        .contains("sale_items.quantity, or sale_items.sale_id then sales.buyer_id");
  }

  /** The model adverts has a tier too, which stays visible. */
  @Test
  void whatReadsSomethingHiddenLooksMissing() {
    Guard guard =
        guard(
            "tables: { refunds: { hidden: true }, buyers: { columns: { tier: { hidden: true } } } }");
    List<MetricDefinition> listed = guard.metrics().listed();

    assertThat(listed.toString())
        .contains("loyal_revenue")
        .doesNotContain("refund", "kept", "tier");
    assertThat(dimensions(guard, "revenue"))
        .contains("buyer")
        .noneMatch(name -> name.contains("tier"));
    assertThat(refusal(guard, "SELECT MEASURE(gold_revenue) FROM metrics()"))
        .startsWith("There is no metric");
    assertThat(refusal(guard, "SELECT MEASURE(revenue) FROM metrics() GROUP BY buyer__teir"))
        .doesNotContain("tier");
    assertThat(refusal(guard, "SELECT MEASURE(revenue) FROM metrics() GROUP BY refunds.paid"))
        .startsWith("There is no table");
  }

  @Test
  void theDimensionsDescribedAreSharedOpenAndUsable() {
    List<String> shared = dimensions(GUARD, "revenue", "units");
    assertThat(shared)
        .contains("buyers.tier", "regions.title", "sales.sold_on")
        .doesNotContain("metric_time", "sale_items.quantity", "buyers.email");
    assertThat(dimensions(GUARD, "revenue"))
        .contains("metric_time", "buyer__scheme", "sale__buyer")
        .doesNotContain("buyer__address")
        .allMatch(
            d ->
                Reply.of(
                        duckDb,
                        GUARD
                            .check("SELECT MEASURE(revenue) FROM metrics() GROUP BY " + d, 1)
                            .sql())
                    .answered());
  }

  @Test
  void searchFindsAMetricThatNoTableHas() {
    assertThat(new Search(STAR.catalog(Pool.DUCKDB, "memory", "main")).metrics("given back").all())
        .extracting(found -> found.metric().name())
        .containsExactly("refund_rate");
  }

  private static Guard guard(String... files) {
    return new Guard(STAR.catalog(Pool.DUCKDB, "memory", "main", files));
  }

  private static List<String> dimensions(Guard guard, String... metrics) {
    List<MetricDefinition> found = Stream.of(metrics).map(guard.metrics()::lookup).toList();
    return guard.metrics().sharedDimensions(found).stream().map(Column::name).toList();
  }

  private static String refusal(Guard guard, String sql) {
    return catchThrowableOfType(Refusal.class, () -> guard.check(sql, 10)).getMessage();
  }
}
