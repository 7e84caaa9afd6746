package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.MetricProperties;

class MySqlMetricsTest {
  @Test
  void metricsTogetherEqualEachAlone() throws Exception {
    try (Connection connection = TestServer.shared().create("star")) {
      new MetricProperties(TestServer.DIALECT, "", "star").check(connection, 45);
    }
  }
}
