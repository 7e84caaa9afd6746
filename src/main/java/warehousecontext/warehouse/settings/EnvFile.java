package warehousecontext.warehouse.settings;

import io.github.cdimascio.dotenv.DotenvEntry;
import io.github.cdimascio.dotenv.DotenvException;
import io.github.cdimascio.dotenv.internal.DotenvParser;
import io.github.cdimascio.dotenv.internal.DotenvReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An env file. A line is parsed only when its name is asked for, because the file is often shared
 * with programs whose syntax differs.
 *
 * <p>Left to itself, dotenv-java rejects {@code export}, keeps single quotes, cuts {@code pa#ss} to
 * {@code pa}, drops the rest of a file after an open quote, and puts the line, secret and all, in
 * its errors. So it gets one line at a time, and what it could misread is an error here.
 */
final class EnvFile {
  static final Pattern REFERENCE = Pattern.compile("\\$\\{[A-Za-z_][^}]*}");

  private static final Pattern ASSIGNMENT = Pattern.compile("\\s*(?:export\\s+)?(([\\w.-]+).*)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\[\\\\\"$n]");

  private final Path path;
  private final List<String> lines;

  EnvFile(Path path) {
    this.path = path;
    this.lines = UserFiles.text(path, path.toString()).lines().toList();
  }

  /** The value on the last line that sets {@code name}, in any letter case. */
  Optional<String> value(String name) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      Matcher line = ASSIGNMENT.matcher(lines.get(i));
      if (line.matches() && line.group(2).equalsIgnoreCase(name)) {
        return Optional.of(read(line.group(1).strip(), path + ", line " + (i + 1) + ": " + name));
      }
    }
    return Optional.empty();
  }

  private static String read(String line, String where) {
    String written = line.substring(line.indexOf('=') + 1).strip();
    String value =
        parse(line)
            .orElseThrow(
                () -> new BadSetting(where + " must be NAME=value on one line, quotes closed"));
    if (written.startsWith("'")) {
      if (value.length() < 2 || value.indexOf('\'', 1) != value.length() - 1) {
        throw new BadSetting(where + " has an unmatched '; put the value in double quotes");
      }
      return value.substring(1, value.length() - 1);
    }
    if (written.startsWith("\"") && ESCAPE.matcher(value).find()) {
      throw new BadSetting(where + " has a \\ that may be an escape; put it in single quotes");
    }
    if (!written.startsWith("\"") && !value.isEmpty() && written.startsWith(value + "#")) {
      throw new BadSetting(where + " has a # that may start a comment; put it in single quotes");
    }
    if (line.startsWith("=#", line.indexOf('='))) {
      throw new BadSetting(where + " starts with #, as a comment does; put it in single quotes");
    }
    if (REFERENCE.matcher(value).find() && !REFERENCE.matcher(value).matches()) {
      throw new BadSetting(where + " has a ${...}, which is not expanded; write the value out");
    }
    return value;
  }

  private static Optional<String> parse(String line) {
    DotenvReader oneLine =
        new DotenvReader("", "") {
          @Override
          public List<String> read() {
            return List.of(line);
          }
        };
    try {
      return new DotenvParser(oneLine, true, true)
          .parse().stream().findFirst().map(DotenvEntry::getValue);
    } catch (DotenvException malformed) {
      return Optional.empty();
    }
  }
}
