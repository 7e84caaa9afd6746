package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.evidence.GuardProperties.Finding;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.sql.Dialect;

class ReprintedNamesTest {
  @Test
  void eachCaseGetsDuckDbsOwnAnswer() throws SQLException {
    try (DuckDbTwins twins = new DuckDbTwins(1)) {
      Cases.checkEach(
          Cases.of("reprinted-names.sql"),
          sql -> {
            Finding finding = twins.judge(sql);
            assertThat(finding.outcome()).as(finding.detail()).isEqualTo(Outcome.ANSWERED);
          });
    }
  }

  @Test
  void whatReprintingCouldChangeIsRefused() {
    Guard guard = Pool.guard();
    Cases.checkEach(
        Cases.of("reprinted-names-refused.txt"), line -> Cases.assertRefused(guard, line));
  }

  @Test
  void aJoinConditionGetsNoCopyOfAVolatileSubquery() {
    Guard sqlite = Pool.guard(Dialect.named("sqlite"), Set.of());
    String sql = "SELECT (SELECT %s) AS r FROM clubs a JOIN clubs b ON r > 0";
    assertThat(sqlite.check(sql.formatted("1"), 9).sql()).contains("ON (SELECT 1");
    Cases.assertRefused(sqlite, "unknown_column", "r", sql.formatted("random()"));
  }

  @Test
  void aFunctionThatCannotBeToldItsFieldsNamesTakesOnlyColumnsThatKeepTheirs() {
    Guard databricks = Pool.guard(Dialect.named("databricks"), Set.of());
    assertThat(databricks.check("SELECT arrays_zip(times, strokes) z FROM lessons", 9).sql())
        .startsWith("SELECT arrays_zip(lessons.times, lessons.strokes)");
    Cases.assertRefused(
        databricks,
        "unsupported",
        "cannot name a field after t",
        "WITH c(t) AS (SELECT times FROM lessons) SELECT arrays_zip(t) FROM c");
  }
}
