package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.lineage.TracerTest.NO_FLAGS;
import static warehousecontext.lineage.TracerTest.V;
import static warehousecontext.lineage.TracerTest.traced;
import static warehousecontext.lineage.TracerTest.view;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A view's unnest is traced only if its argument is plainly a list, and so gives one column. */
class PlainListsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          true  | [id]
          true  | ARRAY[id]
          true  | id::INTEGER[]
          true  | CAST(id AS INTEGER[])
          true  | coalesce(NULL, [id])
          true  | from_json(id, '["INTEGER"]')
          true  | listed
          false | packed
          false | {'a': id}
          false | - id
          false | id::INTEGER
          false | CAST(id AS INTEGER)
          false | packed || id::INTEGER[]
          false | coalesce(NULL, packed)
          false | from_json(id, '{"a": "INTEGER"}')
          """)
  void isTraced(boolean traced, String argument) {
    String rows = "(SELECT id, [id] AS listed, {'a': id} AS packed FROM people)";
    String sql = "SELECT unnest(" + argument + ") AS a FROM " + rows;

    assertThat(traced(NO_FLAGS, view("v", sql, "a")).obstacle(V).isEmpty()).isEqualTo(traced);
  }
}
