package warehousecontext.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HiddenNamesInTextTest {
  @Test
  void aDollarSignMayEndANameOrBePartOfIt() {
    HiddenNames hidden = new HiddenNames(List.of("payroll", "v$pay"));

    assertThat(List.of("See \"payroll$snapshots\".", "From V$PAY.")).allMatch(hidden::areIn);
    assertThat(List.of("See payrolls.", "The pay in $.")).noneMatch(hidden::areIn);
  }
}
