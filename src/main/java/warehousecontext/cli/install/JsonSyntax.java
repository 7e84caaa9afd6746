package warehousecontext.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSON, strict or as VS Code writes it, with comments and trailing commas. */
final class JsonSyntax implements Syntax {
  static final JsonSyntax STRICT = new JsonSyntax(false);
  static final JsonSyntax WITH_COMMENTS = new JsonSyntax(true);

  private static final Pattern FIRST_INDENT = Pattern.compile("(?m)^([ \\t]+)\"");
  private static final Pattern STRING_OR_COMMENT =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|(//[^\r\n]*|/\\*(?s:.*?)\\*/)");
  private static final Pattern BLANK_TO_LINE_END = Pattern.compile("\\h*\\R");

  private final JsonMapper mapper;

  private JsonSyntax(boolean comments) {
    this.mapper =
        JsonMapper.builder()
            .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, comments)
            .configure(JsonReadFeature.ALLOW_TRAILING_COMMA, comments)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }

  @Override
  public JsonNode read(String text) throws IOException {
    JsonNode root = mapper.readTree(text);
    return root.isMissingNode() ? mapper.createObjectNode() : root;
  }

  @Override
  public String put(String text, List<String> parents, String key, JsonNode value)
      throws IOException {
    List<String> path = new ArrayList<>(parents);
    path.add(key);
    try (JsonParser parser = mapper.createParser(text.toCharArray())) {
      if (parser.nextToken() == null) {
        String end = Syntax.lineEnd(text);
        return put((text.isBlank() ? "" : text + end) + "{}" + end, parents, key, value);
      }
      int depth = 0;
      int inside = offset(parser) + 1;
      boolean empty = true;
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        boolean onPath = parser.currentName().equals(path.get(depth));
        int member = offset(parser);
        parser.nextToken();
        int start = offset(parser);
        if (onPath && depth < parents.size()) {
          depth++;
          inside = start + 1;
          empty = true;
          continue;
        }
        if (onPath && value.isObject() && parser.isExpectedStartObjectToken()) {
          return putMembers(text, path, value);
        }
        parser.skipChildren().finishToken();
        if (onPath) {
          int end = (int) parser.currentLocation().getCharOffset();
          String newLine = newLine(text, depth + 1);
          return text.substring(0, member)
              + Syntax.comments(text.substring(start, end), STRING_OR_COMMENT)
                  .map(comment -> comment + newLine)
                  .collect(joining())
              + text.substring(member, start)
              + written(value, text, depth + 1)
              + text.substring(end);
        }
        empty = false;
      }
      // As the first member, it needs no comma after another, where a comment may stand.
      JsonNode nested = value;
      for (int i = parents.size(); i > depth; i--) {
        nested = mapper.createObjectNode().set(path.get(i), nested);
      }
      String rest = text.substring(inside);
      if (!BLANK_TO_LINE_END.matcher(rest).lookingAt()) {
        rest = newLine(text, empty ? depth : depth + 1) + rest.stripLeading();
      }
      return text.substring(0, inside)
          + member(path.get(depth), nested, text, depth + 1)
          + (empty ? "" : ",")
          + rest;
    }
  }

  private static int offset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private static String member(String key, JsonNode value, String text, int depth) {
    return newLine(text, depth) + TextNode.valueOf(key) + ": " + written(value, text, depth);
  }

  private static String written(JsonNode value, String text, int depth) {
    if (!value.isObject()) {
      return value.toString();
    }
    List<String> members =
        value.propertyStream().map(m -> member(m.getKey(), m.getValue(), text, depth + 1)).toList();
    return "{" + String.join(",", members) + newLine(text, depth) + "}";
  }

  /** With the text's own line end and indent. */
  private static String newLine(String text, int depth) {
    Matcher indent = FIRST_INDENT.matcher(text);
    return Syntax.lineEnd(text) + (indent.find() ? indent.group(1) : "  ").repeat(depth);
  }
}
