package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.MetricProperties;

class MetricsSparkTest {
  @Test
  void metricsTogetherEqualEachAlone() throws SQLException {
    try (LocalSpark spark = new LocalSpark("star");
        Connection connection = spark.connect()) {
      new MetricProperties(Sql.DIALECT, LocalSpark.CATALOG, "star").check(connection, 12);
    }
  }
}
