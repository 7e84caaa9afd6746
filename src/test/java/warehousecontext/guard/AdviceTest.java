package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.sql.Dialect;

class AdviceTest {
  @Test
  void aCommonMistakeIsToldWhatToWrite() {
    Guard guard = Pool.guard();
    Cases.checkEach(Cases.of("advice.txt"), line -> Cases.assertRefused(guard, line));
  }

  @Test
  void postgresHasItsUnitsQuotedAndItsSeriesUnique() {
    Guard postgres = Pool.guard(Dialect.named("postgres"), Set.of());
    Cases.assertRefused(
        postgres,
        "unknown_column",
        "single quotes",
        "SELECT date_trunc(month, began) FROM lessons");
    String spine =
        "SELECT MEASURE(takings) FROM lessons JOIN generate_series(1, 9) g ON g = member";
    assertThat(postgres.check(spine, 9).sql()).contains("sum(");
  }

  @Test
  void anEquivalentIsOneThatTheDialectHas() {
    Guard sqlite = Pool.guard(Dialect.named("sqlite"), Set.of());
    Cases.assertRefused(sqlite, "function", "write strftime.", "SELECT to_char(1)");
    assertThat(Dialect.named("postgres").equivalent("date_format")).contains("to_char");
    assertThat(Dialect.named("sqlite").equivalent("to_date")).isEmpty();
  }
}
