package warehousecontext.context.operator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.pii.Personal;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.catalog.pii.PiiNames;
import warehousecontext.context.reply.Json;

/**
 * What a sample shows of a column that looks personal.
 *
 * @param like what its values look like, in the plural
 * @param harmlessFields if they are JSON objects, the fields that seem safe to open
 */
record Look(String like, List<String> harmlessFields) {
  private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_]\\w{0,39}");
  private static final int LONGEST_HARMLESS_VALUE = 40;
  private static final int MOST_FIELDS = 5;

  /** Nothing if the cells, none of them null, do not look personal. */
  static Optional<Look> at(String column, List<Object> cells) {
    Map<String, List<Object>> fields = usualFields(cells);
    Map<String, Personal> masked = new PiiNames().masked(asTable(column, fields));
    Optional<String> like =
        PersonalValues.kindOf(cells.stream().map(Look::text).toList())
            .or(
                () ->
                    masked.values().stream()
                        .sorted()
                        .findFirst()
                        .map(kind -> "objects with a field for " + kind.label()));
    return like.map(kind -> new Look(kind, harmless(fields)));
  }

  /** Each is judged as if it were a person's, since something beside it is. */
  private static List<String> harmless(Map<String, List<Object>> fields) {
    Map<String, Personal> doubtful = new PiiNames().suggested(asTable("people", fields));
    return fields.entrySet().stream()
        .filter(field -> !doubtful.containsKey(field.getKey()))
        .filter(field -> field.getValue().stream().allMatch(Look::isHarmless))
        .map(Map.Entry::getKey)
        .limit(MOST_FIELDS)
        .toList();
  }

  private static boolean isHarmless(Object value) {
    return value instanceof String text
        ? text.length() <= LONGEST_HARMLESS_VALUE && PersonalText.find(text).isEmpty()
        : value instanceof Number || value instanceof Boolean;
  }

  /** The fields of most objects, with their values. A rarer key may itself be a stored value. */
  private static Map<String, List<Object>> usualFields(List<Object> cells) {
    Map<String, List<Object>> fields = new LinkedHashMap<>();
    for (Object cell : cells) {
      if (cell instanceof Map<?, ?> object) {
        object.forEach(
            (key, value) -> {
              if (value != null && PLAIN_KEY.matcher((String) key).matches()) {
                fields.computeIfAbsent((String) key, unused -> new ArrayList<>()).add(value);
              }
            });
      }
    }
    fields.values().removeIf(values -> values.size() * 2 < cells.size());
    return fields;
  }

  private static Table asTable(String name, Map<String, List<Object>> fields) {
    TableBuilder table = Table.builder("", name);
    fields.forEach((key, values) -> table.column(key, type(values.get(0))));
    return table.build();
  }

  private static String type(Object value) {
    if (value instanceof String) {
      return "text";
    }
    return value instanceof Number ? "number" : value instanceof Boolean ? "boolean" : "json";
  }

  private static String text(Object cell) {
    return cell instanceof String text ? text : Json.write(cell);
  }
}
