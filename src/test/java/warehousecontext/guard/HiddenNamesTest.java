package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;

/** The agent reads the printed SQL, which therefore must not confirm a guess at a hidden name. */
class HiddenNamesTest {
  private static String printed(String sql, String hidden) {
    Table table =
        Table.builder("main", "t")
            .column("id", "INTEGER")
            .column(Column.of(hidden, "STRUCT(id INTEGER)").asHidden())
            .build();
    return Guards.of("duckdb", List.of(table)).check(sql, 9).sql();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT list_transform([1], lambda margin: margin) a FROM t",
        "SELECT (SELECT margin.id a FROM t) a FROM t margin",
        "SELECT (SELECT margin.id a FROM t) a FROM t margin, t margin_1"
      })
  void aRightGuessIsPrintedLikeAWrongOne(String sql) {
    assertThat(printed(sql, "margin")).isEqualTo(printed(sql, "other"));
    assertThat(printed(sql, "margin_1")).isEqualTo(printed(sql, "other"));
    assertThat(printed(sql, "__margin"))
        .isEqualTo(printed(sql, "__other"))
        .doesNotContain("\"__margin\"");
  }
}
