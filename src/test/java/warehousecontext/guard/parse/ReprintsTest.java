package warehousecontext.guard.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.sql.Dialect;

class ReprintsTest {
  private static String undone(String stored) {
    String query = StoredSql.of(stored, Dialect.named("duckdb"), Set.of("own")).query();
    assertThat(query).as("offsets must stay true").hasSameSizeAs(stored);
    return query.replaceAll(" +", " ").strip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '⇒',
      textBlock =
          """
          SELECT main.upper(x) ⇒ SELECT upper(x)
          SELECT util.own(x) ⇒ SELECT own(x)
          SELECT f(main.abs(x)) ⇒ SELECT f( abs(x))
          SELECT a FROM t ORDER BY COLUMNS(*) DESC ⇒ SELECT a FROM t ORDER BY ALL DESC
          SELECT f(l, (lambda x: y)) ⇒ SELECT f(l, lambda x:( y))
          SELECT f(l, (lambda x, i, j: y)) ⇒ SELECT f(l, lambda x, i, j:( y))
          SELECT CAST("json" AS "JSON") ⇒ SELECT CAST("json" AS JSON )
          SELECT f(TRY_CAST(x AS STRUCT("k" "JSON"))) ⇒ SELECT f(TRY_CAST(x AS STRUCT("k" JSON )))
          SELECT (SELECT CASE WHEN ((array_agg(#1) IS NULL)) THEN (list_value()) ELSE array_agg(#1) END FROM (SELECT 1)) ⇒ SELECT (SELECT (SELECT 1))
          """)
  void anEnginesOwnSpellingIsUndone(String stored, String written) {
    assertThat(undone(stored)).isEqualTo(written);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT other.main.abs(x), main.t.c, main.c FROM main.t",
        "SELECT a, COLUMNS(*), list(a ORDER BY COLUMNS(*)) FROM t ORDER BY COLUMNS('a'),"
            + " f(COLUMNS(*))",
        "SELECT (lambda + 1 - 2), (lambda x, y), (a b: c)",
        "SELECT f(x AS \"JSON\"), CAST(x AS \"mood\")",
        "SELECT (SELECT CASE WHEN a THEN b END FROM (SELECT 1))"
      })
  void whatOnlyLooksAlikeIsKept(String stored) {
    assertThat(undone(stored)).isEqualTo(stored);
  }
}
