package warehousecontext.guard.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Cases;
import warehousecontext.guard.DuckDbTwins;
import warehousecontext.guard.Pool;

/** With two threads DuckDB splits its work by hashes, which can then decide the order of rows. */
class RowOrderCasesTest {
  private static final int MOST_RUNS = 200;

  @AutoClose private static DuckDbTwins twins;

  @BeforeAll
  static void start() throws SQLException {
    twins = new DuckDbTwins(2);
  }

  static List<String> cases() {
    return Cases.of("row-order.sql");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theOrderOfRowsDoesNotComeFromPii(String sql) {
    String guarded = Pool.guard().check(sql, 1000).sql();
    assertThat(twins.run(guarded).rows()).isNotEmpty();
    assertThat(twins.properties().twinsAgree(guarded, guarded, MOST_RUNS)).as(guarded).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT gate::TEXT, count(DISTINCT email) FROM swipes GROUP BY 1",
        "SELECT id, (SELECT list(club) FROM (SELECT club, s.email FROM clubs)) FROM swipes s"
      })
  void withoutTheGuardTheOrderComesFromPii(String sql) {
    assertThat(twins.properties().twinsAgree(sql, sql, 20)).isFalse();
  }
}
