package warehousecontext.guard.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Guards;

/** JSqlParser looks only so far past an opening parenthesis to see what it holds. */
class LongBranchesTest {

  private static final String LONG = "SELECT greatest(" + "abs(1), ".repeat(300) + "1) AS a";

  @ParameterizedTest
  @CsvSource({
    "SELECT a FROM ((@) UNION ALL (@)) x, UNION ALL",
    "SELECT a FROM (((@) UNION (@)) EXCEPT (@)) x, EXCEPT",
    "SELECT a FROM (((@) INTERSECT @) x JOIN (@) y USING (a)), INTERSECT",
    "SELECT a FROM ((@) ORDER BY 1) x, ORDER BY",
    "SELECT 1 IN ((@) UNION (@)), UNION",
    "SELECT EXISTS ((@) UNION (@)), UNION",
    "SELECT ((@) LIMIT 7), LIMIT 7"
  })
  void whatFollowsALongQueryInParenthesesIsKept(String sql, String kept) {
    Guard guard = Guards.of("duckdb", List.of());
    assertThat(guard.check(sql.replace("@", LONG), 1).sql()).contains(kept);
  }
}
