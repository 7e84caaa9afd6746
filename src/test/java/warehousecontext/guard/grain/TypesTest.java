package warehousecontext.guard.grain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TypesTest {
  @Test
  void aTypeIsNoTimeForHavingSuchAWordInItsName() {
    assertThat(
            List.of(
                "DATE", "datetime(6)", "timestamptz", "TIMESTAMP_NTZ(9)", "time with time zone"))
        .allMatch(Types::isTime);
    assertThat(List.of("update_kind", "time_period", "enum('created','updated')"))
        .noneMatch(Types::isTime);
  }
}
