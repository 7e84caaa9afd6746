package warehousecontext.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.SoftAssertions;
import warehousecontext.warehouse.CaseFile;

/** Reads case files: one case a line, {@code #} for a comment, and {@code ⏎} for a line break. */
public final class Cases {
  private Cases() {}

  public static List<String> of(String... files) {
    return List.of(files).stream()
        .flatMap(file -> CaseFile.lines(Cases.class, file).stream())
        .map(line -> line.replace('⏎', '\n'))
        .toList();
  }

  /** Checks many cases in one test, since mutation testing pays for each test that it starts. */
  public static void checkEach(List<String> cases, Consumer<String> check) {
    assertThat(cases).isNotEmpty();
    SoftAssertions softly = new SoftAssertions();
    for (String line : cases) {
      softly.assertThatCode(() -> check.accept(line)).as("%s", line).doesNotThrowAnyException();
    }
    softly.assertAll();
  }

  /** For a line {@code code | words of the message | query}. */
  public static void assertRefused(Guard guard, String line) {
    String[] parts = line.split(" \\| ", 3);
    assertRefused(guard, parts[0], parts[1], parts[2]);
  }

  public static void assertRefused(Guard guard, String code, String words, String sql) {
    Refusal refusal = catchThrowableOfType(Refusal.class, () -> guard.check(sql, 100));
    assertThat(refusal).as(sql).isNotNull();
    assertThat(refusal.code().label() + ": " + refusal.getMessage())
        .as(sql)
        .startsWith(code + ": ")
        .contains(words);
  }

  /** The queries that get the warehouse's own answer. */
  static List<String> answered() {
    return of(
        "answered-clauses.sql",
        "answered-functions.sql",
        "answered-pii.sql",
        "answered-reshaping.sql");
  }

  static String text(String file) {
    try (InputStream in = Cases.class.getResourceAsStream(file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
