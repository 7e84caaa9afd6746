package warehousecontext.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void progressIsWipedOnATerminalAndAbsentElsewhere() {
    assertThat(progress(true)).contains("\rChecking: 1 of 2").endsWith(" \r");
    assertThat(progress(false)).isEmpty();
  }

  private static String progress(boolean terminal) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try (ProgressLine line = new ProgressLine(new PrintStream(err, true, UTF_8), terminal)) {
      line.at("Checking", 1, 2);
    }
    return err.toString(UTF_8);
  }
}
