package warehousecontext.context.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ExampleEntry;
import warehousecontext.context.reply.TableDescription.MetricEntry;
import warehousecontext.warehouse.Cancellation;

class HiddenNameFilterTest {
  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE orders AS SELECT 5 AS amount, 'cost' AS kind, 2 AS cost, 1 AS "$ Kick Back";
        CREATE TABLE parts AS SELECT 3 AS cost;
        CREATE TABLE layoffs (id INT);
        """;
    warehouse = TestWarehouse.of(folder, script);
    context =
        warehouse.context(
            """
            tables:
              layoffs: {hidden: true}
              parts: {metrics: {cost: {sql: sum(cost)}}}
              orders:
                columns: {cost: {hidden: true}, $ Kick Back: {hidden: true}}
                metrics:
                  revenue: {sql: sum(amount)}
                  doubled: {sql: 2 * MEASURE(revenue)}
                  charges: {sql: "count(*) FILTER (WHERE kind = 'cost')"}
                  margin: {sql: sum(amount - COST)}
                  rate: {sql: MEASURE(margin) / MEASURE(revenue)}
                  yield: {sql: MEASURE(revenue) / MEASURE(parts.cost)}
                  bribes: {sql: 'sum("$ Kick Back")'}
                examples:
                  - {question: Parts, sql: "SELECT cost, '--' /* not layoffs */ FROM parts -- or layoffs"}
                  - {question: Outlay, sql: SELECT cost FROM orders}
                  - {question: Profit, sql: SELECT MEASURE(rate) FROM orders}
                  - {question: Leavers, sql: SELECT * FROM layoffs}
            tools:
              outlay: {description: Sums., sql: SELECT sum(cost) FROM orders}
            """);
  }

  private static QueryResult measure(String metric) {
    return context.runQuery("SELECT MEASURE(" + metric + ") FROM orders", 1, new Cancellation());
  }

  @Test
  void whatReadsSomethingHiddenIsLeftOutAndWhatNamesANamesakeStays() {
    TableDescription orders =
        context.describeTable("orders", null, 0, List.of(), new Cancellation());

    assertThat(orders.metrics())
        .map(MetricEntry::name)
        .containsExactly("revenue", "doubled", "charges", "yield");
    assertThat(orders.examples()).map(ExampleEntry::question).containsExactly("Parts");
    assertThat(context.listTables("margin leavers", 9, 0).total()).isZero();
    assertThat(Json.write(measure("charges").rows())).isEqualTo("[[1]]");
  }

  @Test
  void anExampleLosesTheCommentsThatNameSomethingHidden() {
    assertThat(context.listTables("parts", 9, 0).examples())
        .map(ExampleEntry::sql)
        .containsExactly("SELECT cost, '--'   FROM parts");
  }

  @Test
  void aMetricThatIsLeftOutIsAsUnknownAsAMissingOne() {
    assertThatThrownBy(() -> measure("rate"))
        .hasMessage(
            "No table in this FROM has the metric rate. There are: revenue, doubled, charges, yield.");
  }

  @Test
  void aSavedQuerysRefusalNamesNothingHidden() {
    CatalogTool outlay = context.catalogTools().get(0);

    assertThatThrownBy(() -> context.runTool(outlay, Map.of(), new Cancellation()))
        .hasMessageStartingWith("The catalog's tool outlay is broken")
        .hasMessageNotContaining("cost");
  }
}
