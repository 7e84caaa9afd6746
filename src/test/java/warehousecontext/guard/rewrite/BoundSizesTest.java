package warehousecontext.guard.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;

class BoundSizesTest {
  private static String printed(String dialect, String expression) {
    Metadata metadata = Metadata.of("DB", "S", Table.builder("S", "T").column("N", "INT").build());
    return new Guard(Catalog.of(metadata, Dialect.named(dialect)))
        .check("SELECT " + expression + (dialect.equals("postgres") ? "" : " FROM T"), 1)
        .sql();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      databricks | repeat('x', 1000000000)
      databricks | 'it\\'s', length(repeat(repeat('ab', 20000), 20000))
      databricks | sequence(1, 100000000)
      databricks | array_repeat(space(100000), 100 * (100 * 100))
      snowflake  | lpad('x', 1e9, 'y')
      snowflake  | array_generate_range(0, 1000000000, 2)
            trino      | lpad('x', 1000000000, 'y')
      trino      | format('%d %2$-900000000s', 1, 'x')
      trino      | format('%.900000000f', 1e0)
      oracle     | rpad('x', 1000000000, 'y')
      """)
  void constantsThatAskForAGiantValueAreRefused(String dialect, String expression) {
    assertThatThrownBy(() -> printed(dialect, expression))
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).isEqualTo(Refusal.Code.TOO_LARGE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat('x', 1000)",
        "repeat('*', n / 1000000000)",
        "lpad(1000000000, 12, '0')",
        "sequence(1700000000, 1700086400)",
        "sequence(n, 1700086400)",
        "sequence(0, 1000000000, 100000000)",
        "repeat(length(space(1000000)), 1000)",
        "'repeat(1, 1000000000)'"
      })
  void largeNumbersThatBuildLittleAreAllowed(String expression) {
    assertThatCode(() -> printed("databricks", expression)).doesNotThrowAnyException();
  }

  @Test
  void boundsThatWouldDoubleTheQueryAtEachLevelAreRefused() {
    String nested = "repeat(".repeat(40) + "'x'" + ", 1)".repeat(40);

    assertThatThrownBy(() -> printed("postgres", nested)).hasMessageContaining("terms");
  }
}
