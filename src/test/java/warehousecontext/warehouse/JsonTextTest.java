package warehousecontext.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import warehousecontext.context.reply.Json;

class JsonTextTest {
  @Test
  void aValuesSizeIsThatOfItsTextInAReply() {
    List<Object> cells =
        Arrays.asList(
            null,
            true,
            -12L,
            1.5e-9,
            new BigDecimal("1.0E-9"),
            new BigDecimal("-3.25"),
            "",
            "a b~",
            "\"\\\n",
            "Zoë 🚢",
            List.of(),
            List.of(List.of(1L), "x"),
            Map.of("k", List.of()));

    assertThat(cells)
        .allSatisfy(
            cell ->
                assertThat(JsonText.size(cell)).isEqualTo(Json.write(cell).getBytes(UTF_8).length));
    assertThat(JsonText.size(cells)).isEqualTo(Json.write(cells).getBytes(UTF_8).length);
  }
}
