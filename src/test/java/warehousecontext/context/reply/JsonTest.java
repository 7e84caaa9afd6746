package warehousecontext.context.reply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void emptyValuesInsideACellAreKept() {
    List<List<Object>> rows = List.of(List.of(Map.of("text", ""), List.of(), ""));
    QueryResult result =
        new QueryResult(true, List.of("a", "b", "c"), rows, false, List.of(), List.of(), "q", "q");

    assertThat(Json.write(result))
        .isEqualTo(
            "{\"ok\":true,\"columns\":[\"a\",\"b\",\"c\"],\"rows\":[[{\"text\":\"\"},[],\"\"]],"
                + "\"truncated\":false,\"sql_executed\":\"q\"}");
  }
}
