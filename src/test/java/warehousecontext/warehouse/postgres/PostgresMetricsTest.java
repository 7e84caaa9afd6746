package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.MetricProperties;

class PostgresMetricsTest {
  @Test
  void metricsTogetherEqualEachAlone() throws Exception {
    try (Connection connection = TestServer.shared().create("star")) {
      new MetricProperties(TestServer.DIALECT, "star", "public").check(connection, 45);
    }
  }
}
