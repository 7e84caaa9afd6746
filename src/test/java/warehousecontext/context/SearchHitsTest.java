package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.reply.TableDescription.ExampleEntry;
import warehousecontext.context.reply.TableList;
import warehousecontext.context.reply.TableList.MetricHit;

class SearchHitsTest {
  private static final String CATALOG =
      """
      tables:
        orders:
          columns: {cost: {hidden: true}}
          metrics:
            revenue: {sql: sum(amount), description: Money taken.}
            margin: {sql: sum(amount - cost), description: Money kept.}
            sales: {sql: count(*)}
          examples:
            - {question: 'How much money came in?', sql: SELECT sum(amount) FROM orders}
            - {question: 'How much money went out?', sql: SELECT sum(cost) FROM orders}
            - {question: 'How many sold?', sql: SELECT count(*) FROM orders}
      """;

  @Test
  void theFirstPageHasTheMetricsAndExamplesThatMatchAndNameNothingHidden(@TempDir Path folder)
      throws SQLException {
    String script = "CREATE TABLE orders (amount INT, cost INT)";
    try (TestWarehouse warehouse = TestWarehouse.of(folder, script)) {
      WarehouseContext context = warehouse.context(CATALOG);

      TableList found = context.listTables("money", 10, 0);

      assertThat(found.metrics())
          .containsExactly(new MetricHit("revenue", "orders", "Money taken."));
      assertThat(found.examples())
          .map(ExampleEntry::sql)
          .containsExactly("SELECT sum(amount) FROM orders");
      assertThat(context.listTables("money", 10, 1).metrics()).isEmpty();
      assertThat(context.listTables(null, 10, 0).examples()).isEmpty();
      assertThat(found.note()).isNull();
      assertThat(context.listTables("zebra", 10, 0).note()).contains("leave out search");
    }
  }
}
