package warehousecontext.warehouse.databricks;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.FormCases;
import warehousecontext.evidence.GuardProperties;
import warehousecontext.evidence.GuardProperties.Site;
import warehousecontext.evidence.Twin;

class TwinsSparkTest {
  @Test
  void answersAreSparksOwnAndTheSameForTwins() throws SQLException {
    try (LocalSpark one = new LocalSpark("first_twin");
        LocalSpark other = new LocalSpark("second_twin")) {
      Site first = site(one, Twin.FIRST, "first_twin");
      Site second = site(other, Twin.SECOND, "second_twin");
      GuardProperties properties = new GuardProperties(Sql.DIALECT, first, second);

      properties.check(120);
      new FormCases("databricks").assertAnswered(properties);
    }
  }

  private static Site site(LocalSpark spark, Twin twin, String schema) throws SQLException {
    return new Site(twin.load(spark.connect(), Sql.DIALECT), LocalSpark.CATALOG, schema);
  }
}
