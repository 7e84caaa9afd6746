package warehousecontext.guard;

import static warehousecontext.guard.Cases.assertRefused;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusedCasesTest {
  private static final Guard GUARD = Pool.guard();

  @Test
  void eachIsRefusedWithItsCodeAndAdvice() {
    Cases.checkEach(Cases.of("refused.txt"), line -> assertRefused(GUARD, line));
  }

  @ParameterizedTest
  @CsvSource({
    "upper, SELECT UPPER(city) FROM clubs",
    "range, SELECT * FROM range(3)",
    "||, SELECT city || city FROM clubs",
    "current_date, SELECT current_date"
  })
  void aBuiltInThatAUserHasRedefinedIsNotCalled(String name, String sql) {
    assertRefused(Pool.guard(Pool.DUCKDB, Set.of(name)), "function", "its own " + name, sql);
  }

  @ParameterizedTest
  @CsvSource({"0", "0xD800", "0xDFFF"})
  void textThatADriverWouldChangeIsRefused(int character) {
    assertRefused(GUARD, "syntax", "at `'a`. Remove", "SELECT 'a" + (char) character + "b'");
    assertRefused(GUARD, "syntax", "Remove the NUL", "SELECT 1 AS \"" + (char) character + "\"");
  }
}
