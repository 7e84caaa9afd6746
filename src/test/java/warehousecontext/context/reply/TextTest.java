package warehousecontext.context.reply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTest {
  private static final String MIXED = "ship 🚢 \"é\"\u0001\n".repeat(2_000);

  @Test
  void textIsCutToItsBytesAsJsonAtACharacterBoundary() {
    for (int bytes = 3; bytes < 60; bytes++) {
      String cut = Text.fit(MIXED, bytes);

      assertThat(Json.size(cut) - 2).isBetween(bytes - 6, bytes);
      assertThat(cut.codePoints()).noneMatch(c -> c >= 0xD800 && c <= 0xDFFF).endsWith((int) '…');
    }
    assertThat(Text.fit("é🚢", 6)).isEqualTo("é🚢");
  }
}
