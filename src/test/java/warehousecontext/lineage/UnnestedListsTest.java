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
          true  | s.xs
          false | t
          false | p.xs
          true  | coalesce(t, [1])
          false | coalesce(t, t)
          true  | from_json(t, '["INT"]')
          false | from_json(t, '{"a": "INT"}')
          true  | ARRAY[1]
          false | MAP {1: 2}
          false | (1, 2)
          true  | t::INT[]
          true  | CAST(t AS INT[])
          false | t::STRUCT(a INT)
          false | t + t::INT[]
          true  | [t]
          false | s.packed
          false | {'a': t}
          false | - t
          false | CAST(t AS INT)
          """)
  void isTracedOnlyOverAList(boolean list, String value) {
    Tracer tracer = traced(NO_FLAGS, view("v", "SELECT unnest(" + value + ")" + FROM, "a"));

    assertThat(tracer.obstacle(V).orElse("traced"))
        .containsPattern(list ? "^traced$" : "may yield several columns|this is a struct");
  }
}
