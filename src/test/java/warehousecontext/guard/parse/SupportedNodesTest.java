package warehousecontext.guard.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.List;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.statement.select.Select;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Refusal;

class SupportedNodesTest {
  /** When an upgrade of JSqlParser fails this, decide for each new field: carry it, or list it. */
  @Test
  void theFieldsThatAreRefusedAreTheReviewedOnes() throws Exception {
    try (InputStream in = getClass().getResourceAsStream("refused-fields.txt")) {
      for (String reviewed : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        String node = reviewed.substring(0, reviewed.indexOf(':'));
        Class<?> type = Class.forName(Select.class.getPackageName() + "." + node);
        assertThat((node + ": " + names(SupportedNodes.refusedFields(type))).strip())
            .isEqualTo(reviewed);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a INTO b FROM t",
        "SELECT a FROM t FOR UPDATE",
        "SELECT a FROM t CONNECT BY a = b",
        "SELECT SQL_CALC_FOUND_ROWS a FROM t"
      })
  void aNodeWithAnotherFieldSetIsRefused(String sql) throws JSQLParserException {
    Object node = CCJSqlParserUtil.parse(sql);
    assertThatThrownBy(() -> SupportedNodes.whole(node))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("This form of PlainSelect");
  }

  @Test
  void aNodeOfAnotherClassIsRefused() {
    assertThatThrownBy(() -> SupportedNodes.whole(new LongValue(1))).isInstanceOf(Refusal.class);
  }

  private static String names(List<Field> fields) {
    return fields.stream().map(Field::getName).sorted().collect(joining(" "));
  }
}
