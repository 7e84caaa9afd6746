package warehousecontext.catalog.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads dbt's fields, any of which may be absent, null, or under {@code config}. */
final class Fields {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT);

  private Fields() {}

  /** A scalar's text; for anything else, the empty string. */
  static String text(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? value.asText() : "";
  }

  /** The text of the first of these fields that has any. */
  static String text(JsonNode object, String... fields) {
    for (String field : fields) {
      String text = text(object.path(field));
      if (!text.isBlank()) {
        return text;
      }
    }
    return "";
  }

  /** The texts of a list, or of a scalar that stands for a list of one. */
  static List<String> texts(JsonNode value) {
    List<String> texts = new ArrayList<>();
    for (JsonNode item : value.isArray() ? value : List.of(value)) {
      if (!text(item).isBlank()) {
        texts.add(text(item));
      }
    }
    return texts;
  }

  /** A field from both places where dbt's versions keep it, {@code config} first. */
  static List<JsonNode> setting(JsonNode node, String field) {
    return List.of(node.path("config").path(field), node.path(field));
  }

  static boolean enabled(JsonNode node) {
    return node.path("config").path("enabled").asBoolean(true);
  }

  /** A date or timestamp, in UTC unless it says otherwise. */
  static Optional<Instant> instant(JsonNode value) {
    String text = text(value).strip().replace(' ', 'T');
    try {
      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(OffsetDateTime.parse(text, TIMESTAMP).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** A name without the quotes that dbt lets it carry. */
  static String unquoted(String name) {
    boolean quoted =
        name.length() > 2
            && "\"`[".indexOf(name.charAt(0)) >= 0
            && "\"`]".indexOf(name.charAt(name.length() - 1)) >= 0;
    return quoted ? name.substring(1, name.length() - 1) : name;
  }
}
