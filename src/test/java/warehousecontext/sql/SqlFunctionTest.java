package warehousecontext.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFunctionTest {
  @Test
  void anEntryGivesFlagsRolesAndKeywords() {
    var function = new SqlFunction("f(volatile part=1/3 lambda=2 FROM)", SqlFunction.Kind.SCALAR);

    assertThat(function.has(SqlFunction.Flag.VOLATILE)).isTrue();
    assertThat(function.hasKeyword("FROM")).isTrue();
    assertThat(function.takes(SqlFunction.Role.PART, 1, 3)).isTrue();
    assertThat(function.takes(SqlFunction.Role.PART, 1, 2)).isFalse();
    assertThat(function.takes(SqlFunction.Role.LAMBDA, 2, 9)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"f(volatil)", "f(lamda=2)", "f(part=one)"})
  void aMisspeltOptionDoesNotLoad(String entry) {
    assertThatThrownBy(() -> new SqlFunction(entry, SqlFunction.Kind.SCALAR))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
