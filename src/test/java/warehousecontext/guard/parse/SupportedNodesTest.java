package warehousecontext.guard.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.List;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Refusal;

class SupportedNodesTest {
  /** When an upgrade of JSqlParser fails this, decide for each new field: carry it, or list it. */
  @Test
  void theFieldsThatAreRefusedAreTheReviewedOnes() throws IOException {
    List<String> fields =
        SupportedNodes.refusedFields().entrySet().stream()
            .map(node -> (node.getKey().getSimpleName() + ": " + names(node.getValue())).strip())
            .sorted()
            .toList();
    try (InputStream reviewed = getClass().getResourceAsStream("refused-fields.txt")) {
      assertThat(fields).isEqualTo(new String(reviewed.readAllBytes(), UTF_8).lines().toList());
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
