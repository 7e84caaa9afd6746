package warehousecontext.warehouse.sqlite;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.MetricProperties;
import warehousecontext.sql.Dialect;

class SqliteMetricsTest {
  @Test
  void metricsTogetherEqualEachAlone() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      new MetricProperties(Dialect.named("sqlite"), "star", "main").check(connection, 45);
    }
  }
}
