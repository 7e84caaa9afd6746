package warehousecontext.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** TOML, in which the object that is edited has a {@code [header]} of its own or is missing. */
final class TomlSyntax implements Syntax {
  private static final Pattern STRING_OR_COMMENT =
      Pattern.compile(
          "(?s)\"{3}.*?\"{3,5}|'{3}.*?'{3,5}|\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']*'|(#[^\r\n]*)");

  /** A header, a key with its value, or a line with neither, and what that alone parses to. */
  private record Statement(String text, JsonNode tree) {
    boolean isHeader() {
      return text.stripLeading().startsWith("[");
    }

    boolean opens(List<String> table) {
      JsonNode node = Syntax.at(tree, table);
      return isHeader() && node.isObject() && node.isEmpty();
    }
  }

  @Override
  public JsonNode read(String text) throws IOException {
    return new TomlMapper().readTree(text);
  }

  @Override
  public String put(String text, List<String> parents, String key, JsonNode value)
      throws IOException {
    String end = Syntax.lineEnd(text);
    String whole = text.isEmpty() || text.endsWith("\n") ? text : text + end;
    List<Statement> statements = statements(whole);
    List<String> path = Stream.concat(parents.stream(), Stream.of(key)).toList();
    boolean newTable = value.isObject() && Syntax.at(read(text), path).isMissingNode();
    if (newTable || statements.stream().anyMatch(statement -> statement.opens(path))) {
      return putMembers(whole, path, value);
    }
    String line = assignment(key, value) + end;
    StringBuilder edited = new StringBuilder();
    boolean inside = false;
    int place = -1;
    for (Statement statement : statements) {
      inside = statement.isHeader() ? statement.opens(parents) : inside;
      if (inside && !statement.isHeader() && statement.tree().has(key)) {
        Syntax.comments(statement.text(), STRING_OR_COMMENT)
            .forEach(comment -> edited.append(comment).append(end));
        edited.append(line);
        line = "";
        continue;
      }
      edited.append(statement.text());
      place = inside && !statement.tree().isEmpty() ? edited.length() : place;
    }
    if (place >= 0) {
      return edited.insert(place, line).toString();
    }
    String header = parents.stream().map(TomlSyntax::key).collect(joining(".", "[", "]"));
    return whole + (whole.isEmpty() ? "" : end) + header + end + line;
  }

  /** A statement ends on the first line at which it parses, so a long string may hold anything. */
  private static List<Statement> statements(String text) {
    TomlMapper toml = new TomlMapper();
    List<Statement> statements = new ArrayList<>();
    StringBuilder lines = new StringBuilder();
    for (String line : text.split("(?<=\n)")) {
      String statement = lines.append(line).toString();
      try {
        statements.add(new Statement(statement, toml.readTree(statement)));
        lines.setLength(0);
      } catch (JsonProcessingException unfinished) {
        // The value goes on in the next line.
      }
    }
    return statements;
  }

  /** TOML writes strings and lists as JSON does. */
  private static String assignment(String key, JsonNode value) {
    String written =
        value.isObject()
            ? value
                .propertyStream()
                .map(member -> assignment(member.getKey(), member.getValue()))
                .collect(joining(", ", "{ ", " }"))
            : value.toString();
    return key(key) + " = " + written;
  }

  private static String key(String key) {
    return key.matches("[\\w-]+") ? key : TextNode.valueOf(key).toString();
  }
}
