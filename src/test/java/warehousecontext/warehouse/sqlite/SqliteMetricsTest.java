package warehousecontext.warehouse.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.evidence.MetricProperties;
import warehousecontext.evidence.Reply;
import warehousecontext.evidence.StarSchema;
import warehousecontext.guard.Guard;
import warehousecontext.sql.Dialect;

class SqliteMetricsTest {
  @Test
  void metricsTogetherEqualEachAlone() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      new MetricProperties(Dialect.named("sqlite"), "star", "main").check(connection, 45);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metric_time >= '2024-01-01 00:00:00' AND metric_time < '2024-02-01T00:00:00.000'",
        "metric_time BETWEEN '2024-1-1' AND '2024-1-31'",
        "metric_time__month IN ('2024-01-01T00:00')",
        "'2024-01-01 00:00:00' = sales.sold_on__month"
      })
  void aPeriodEqualsItsStartHoweverThatIsWritten(String january) throws SQLException {
    Dialect sqlite = Dialect.named("sqlite");
    StarSchema star = new StarSchema();
    Guard guard = new Guard(star.catalog(sqlite, "star", "main"));
    String sql = guard.check("SELECT MEASURE(revenue) FROM metrics() WHERE " + january, 1).sql();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
      star.load(connection, sqlite);
      assertThat(Reply.of(connection, sql))
          .isEqualTo(
              Reply.of(connection, "SELECT sum(amount) FROM sales WHERE sold_on LIKE '2024-01%'"));
    }
  }
}
