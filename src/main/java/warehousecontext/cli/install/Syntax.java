package warehousecontext.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The language of a configuration file. It edits the text, so comments and layout are kept. */
sealed interface Syntax permits JsonSyntax, TomlSyntax {
  /** A text with nothing but space and comments is an empty object. */
  JsonNode read(String text) throws IOException;

  /** The text with one member set. The objects on the way to it are made if they are missing. */
  String put(String text, List<String> parents, String key, JsonNode value) throws IOException;

  /** Sets only the members that differ, so that the comments among an object's others stay. */
  default String putMembers(String text, List<String> path, JsonNode object) throws IOException {
    JsonNode old = at(read(text), path);
    String edited = text;
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!member.getValue().equals(old.get(member.getKey()))) {
        edited = put(edited, path, member.getKey(), member.getValue());
      }
    }
    return edited;
  }

  static JsonNode at(JsonNode root, List<String> path) {
    JsonNode node = root;
    for (String key : path) {
      node = node.path(key);
    }
    return node;
  }

  /**
   * The comments in a part of the text that is about to be replaced.
   *
   * @param tokens matches each string, and each comment as its first group
   */
  static Stream<String> comments(String part, Pattern tokens) {
    return tokens.matcher(part).results().flatMap(token -> Stream.ofNullable(token.group(1)));
  }

  static String lineEnd(String text) {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }
}
