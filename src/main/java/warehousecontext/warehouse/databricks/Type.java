package warehousecontext.warehouse.databricks;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.Times;
import warehousecontext.warehouse.Values;

/**
 * A type as {@code typeof} spells it. It turns what {@code to_json} wrote into {@link Values}.
 *
 * @param parts a struct's fields by name; an array's element, or a map's key and value, by position
 */
record Type(String name, Map<String, Type> parts) {
  /** Its values stay as JSON has them. */
  private static final Type UNKNOWN = new Type("", Map.of());

  static Type parse(String text) {
    int open = text.indexOf('<');
    if (open < 0 || !text.endsWith(">")) {
      return new Type(text.replaceFirst("\\(.*", ""), Map.of());
    }
    String name = text.substring(0, open);
    Map<String, Type> parts = new LinkedHashMap<>();
    for (String part : split(text.substring(open + 1, text.length() - 1))) {
      int colon = name.equals("struct") ? part.indexOf(':') : -1;
      String label = colon < 0 ? Integer.toString(parts.size()) : part.substring(0, colon);
      parts.put(label, parse(part.substring(colon + 1)));
    }
    return new Type(name, parts);
  }

  @Nullable Object value(@Nullable Object json) {
    if (json instanceof List<?> items) {
      List<@Nullable Object> values = new ArrayList<>();
      items.forEach(item -> values.add(part("0").value(item)));
      return values;
    }
    if (json instanceof Map<?, ?> entries) {
      boolean map = name.equals("map");
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      entries.forEach(
          (key, value) ->
              values.put(
                  map ? part("0").key("" + key) : "" + key,
                  part(map ? "1" : "" + key).value(value)));
      return values;
    }
    return json == null ? null : scalar(json);
  }

  private Object scalar(Object json) {
    String text = json.toString();
    return switch (name) {
      case "float", "double" -> Values.real(text);
      case "decimal" -> Values.number(new BigDecimal(text).toPlainString());
      case "timestamp" -> Times.iso(LocalDateTime.parse(text).atOffset(ZoneOffset.UTC));
      case "timestamp_ntz" -> Times.iso(LocalDateTime.parse(text));
      default -> name.startsWith("interval") ? Intervals.iso(text) : json;
    };
  }

  /** {@code to_json} writes a key as it is stored: a date as days, a timestamp as microseconds. */
  private String key(String stored) {
    return switch (name) {
      case "date" -> LocalDate.ofEpochDay(Long.parseLong(stored)).toString();
      case "timestamp", "timestamp_ntz" -> {
        Instant at = Instant.EPOCH.plus(Long.parseLong(stored), ChronoUnit.MICROS);
        yield scalar(LocalDateTime.ofInstant(at, ZoneOffset.UTC)).toString();
      }
      default -> stored;
    };
  }

  private Type part(String label) {
    return parts.getOrDefault(label, UNKNOWN);
  }

  /** The parts between those commas that are in no brackets. */
  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(list.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(list.substring(start));
    return parts;
  }
}
