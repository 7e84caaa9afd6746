package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import warehousecontext.evidence.Reply;

/** Runs the allowed cases on real DuckDB, as written and as guarded. */
class AnsweredCasesTest {
  @AutoClose private static DuckDbTwins twins;

  @BeforeAll
  static void start() throws SQLException {
    twins = new DuckDbTwins(1);
  }

  @ParameterizedTest
  @MethodSource("warehousecontext.guard.Cases#answered")
  void getsTheWarehousesOwnAnswer(String sql) {
    twins.assertAnswered(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          list_transform(times, t -> t + 1)     | list_transform(times, lambda t: t + 1)
          list_reduce(times, (a, b) -> a + b)   | list_reduce(times, lambda a, b: a + b)
          lag(rating) IGNORE NULLS OVER ()      | lag(rating IGNORE NULLS) OVER ()
          MEASURE(takings)                      | sum(CASE WHEN paid THEN price END)
          MEASURE(l.mean_takings) * 2           | sum(CASE WHEN paid THEN price END) / 15
          """)
  void aFormThatDuckDbLacksMeansWhatItSays(String written, String meant) {
    Reply answer = twins.run(Pool.guard().check("SELECT " + written + " FROM lessons l", 99).sql());
    assertThat(answer.rows()).isNotEmpty();
    assertThat(answer).isEqualTo(twins.run("SELECT " + meant + " FROM lessons"));
  }
}
