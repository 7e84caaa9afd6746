package warehousecontext.guard;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.sql.Dialect;

/** How the guard reads the traits that DuckDB lacks. The backends' tests ask the engines. */
class DialectCasesTest {
  private static final Map<String, Guard> GUARDS = new HashMap<>();

  @Test
  void eachIsPrintedOrRefusedAsItsLineSays() {
    Cases.checkEach(Cases.of("dialects.txt"), DialectCasesTest::check);
  }

  private static void check(String line) {
    String[] parts = line.split(" \\| ", 2);
    Guard guard =
        GUARDS.computeIfAbsent(parts[0], name -> Pool.guard(Dialect.named(name), Set.of()));
    if (parts[1].contains(" ⇒ ")) {
      PrintedSqlTest.assertPrinted(guard, parts[1]);
    } else {
      Cases.assertRefused(guard, parts[1]);
    }
  }
}
