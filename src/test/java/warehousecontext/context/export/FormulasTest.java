package warehousecontext.context.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulasTest {
  /** Each ¦ is where an apostrophe belongs. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "x;¦=1+1",
        "x;¦+1+1;¦-2+3;¦@SUM($A$1)",
        "¦=1;¦=2",
        "x;¦\"=1+1",
        "x;¦'=1",
        "x\r\n¦=1+1\ny",
        "x\n¦- SUM(1)",
        "x\n¦- a|b!c",
        "x\n¦- 1&"
      })
  void noFormulaStartsWhereASemicolonOrALineBreakSplitsText(String marked) {
    assertThat(CsvCell.of(marked.replace("¦", ""))).isEqualTo(marked.replace('¦', '\''));
  }

  @Test
  void noFormulaStartsInsideJson() {
    assertThat(CsvCell.of(List.of("x;=1+1;"))).isEqualTo("[\"x;'=1+1;\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a;b",
        "a=1;b=2",
        "1;-2;-3.5",
        "cold; -5 at night; @home",
        "Thanks ;-) and bye",
        "To do\n=====\n- milk (2 l)\n+ eggs!\n---\n@sam please\n-- \nSam"
      })
  void ordinaryTextIsUnchanged(String text) {
    assertThat(CsvCell.of(text)).isEqualTo(text);
  }
}
