package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.lineage.Traces.NO_FLAGS;
import static warehousecontext.lineage.Traces.V;
import static warehousecontext.lineage.Traces.traced;
import static warehousecontext.lineage.Traces.view;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A view that unnests a value is traced only if that is surely a list, and so one column. */
class UnnestedListsTest {
  private static final String FROM =
      " FROM (SELECT [id] AS xs, tier AS t, {'a': id} AS packed FROM people) s, (SELECT id AS xs FROM ports) p";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ^traced$                  | s.xs
          may yield several columns | t
          may yield several columns | p.xs
          ^traced$                  | coalesce(t, [1])
          may yield several columns | coalesce(t, t)
          ^traced$                  | from_json(t, '["INT"]')
          may yield several columns | from_json(t, '{"a": "INT"}')
          ^traced$                  | ARRAY[1]
          may yield several columns | MAP {1: 2}
          may yield several columns | (1, 2)
          ^traced$                  | t::INT[]
          ^traced$                  | CAST(t AS INT[])
          this is a struct          | t::STRUCT(a INT)
          may yield several columns | t + t::INT[]
          ^traced$                  | [t]
          may yield several columns | s.packed
          this is a struct          | {'a': t}
          may yield several columns | - t
          may yield several columns | CAST(t AS INT)
          """)
  void isTracedOnlyOverAList(String outcome, String value) {
    Tracer tracer = traced(NO_FLAGS, view("v", "SELECT unnest(" + value + ")" + FROM, "a"));

    assertThat(tracer.obstacle(V).orElse("traced")).containsPattern(outcome);
  }
}
