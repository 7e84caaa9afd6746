package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.MetricProperties;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.StarSchema;
import warehousecontext.guard.Guard;

class PostgresMetricsTest {
  @Test
  void metricsTogetherEqualEachAlone() throws Exception {
    try (Connection connection = TestServer.shared().create("star")) {
      new MetricProperties(TestServer.DIALECT, "star", "public").check(connection, 45);
    }
  }

  @Test
  void booleanMetricsStandBesideThoseOfAnotherTable() throws Exception {
    String metrics =
        """
        tables:
          sales:
            metrics:
              any_big: { sql: bool_or(amount > 50) }
              few: { sql: count(*) < MEASURE(units) / 1000 }
        """;
    StarSchema star = new StarSchema();
    Guard guard = new Guard(star.catalog(TestServer.DIALECT, "flags", "public", metrics));
    String sql = "SELECT MEASURE(any_big), MEASURE(few), MEASURE(refunded) > 0 FROM metrics()";
    try (Connection connection = TestServer.shared().create("flags")) {
      star.load(connection, TestServer.DIALECT);
      assertThat(Reply.of(connection, guard.check(sql, 10).sql()))
          .isEqualTo(Reply.of(connection, "SELECT true, false, true"));
    }
  }
}
