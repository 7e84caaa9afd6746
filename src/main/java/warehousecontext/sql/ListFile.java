package warehousecontext.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The text files in the JAR that describe a dialect or list terms: {@code [section]} headings over
 * comma-separated entries, with {@code #} starting a line of comment. A section may come more than
 * once. A comma in parentheses separates nothing.
 */
public final class ListFile {
  private final Map<String, List<String>> sections = new HashMap<>();

  /** These files of one folder, read as if they were one. */
  public ListFile(String folder, String... resources) {
    List<String> section = new ArrayList<>();
    for (String resource : resources) {
      for (String line : text("/" + folder + "/" + resource).split("\n")) {
        if (line.startsWith("[")) {
          String heading = line.substring(1, line.indexOf(']'));
          section = sections.computeIfAbsent(heading, unused -> new ArrayList<>());
        } else if (!line.startsWith("#")) {
          addEntries(line, section);
        }
      }
    }
  }

  public List<String> section(String heading) {
    return sections.getOrDefault(heading, List.of());
  }

  /** A section of {@code key = value} entries. The last entry for a key wins. */
  Map<String, String> settings(String heading) {
    Map<String, String> settings = new HashMap<>();
    for (String entry : section(heading)) {
      int equals = entry.indexOf('=');
      settings.put(entry.substring(0, equals).strip(), entry.substring(equals + 1).strip());
    }
    return settings;
  }

  private static void addEntries(String line, List<String> section) {
    String entry = "";
    for (String part : line.split(",")) {
      entry += part;
      if (entry.replace("(", "").length() < entry.replace(")", "").length()) {
        entry += ",";
      } else if (!entry.isBlank()) {
        section.add(entry.strip());
        entry = "";
      }
    }
  }

  private static String text(String resource) {
    try (InputStream in = ListFile.class.getResourceAsStream(resource)) {
      return new String(Objects.requireNonNull(in, resource).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
