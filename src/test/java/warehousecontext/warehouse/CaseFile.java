package warehousecontext.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads a resource beside a class: one case a line, and {@code #} for a comment. */
public final class CaseFile {
  private CaseFile() {}

  public static List<String> lines(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The cases for one dialect. A label such as {@code sqlite mysql: } keeps a line to those. */
  static List<String> linesFor(String dialect, String name) {
    String label = "^((duckdb|sqlite|postgres|mysql) ?)+: ";
    return lines(CaseFile.class, name).stream()
        .filter(line -> !line.matches(label + ".*") || line.split(":", 2)[0].contains(dialect))
        .map(line -> line.replaceFirst(label, ""))
        .toList();
  }
}
