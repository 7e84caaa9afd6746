package warehousecontext.warehouse.trino;

import static java.util.stream.Collectors.joining;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.Times;
import warehousecontext.warehouse.Values;

/** Any value as JSON that loses nothing: the SQL that writes it, and the way back from it. */
final class JsonForm {
  private JsonForm() {}

  /** An expression of type JSON for {@code value}. */
  static String of(Type type, String value) {
    return "CAST(" + castable(type, value) + " AS JSON)";
  }

  /** The {@link Values value} of what {@link #of} wrote. */
  static @Nullable Object value(Type type, @Nullable Object json) {
    if (json == null) {
      return null;
    }
    return switch (type.name()) {
      case "array", "row" -> json instanceof List<?> items ? list(type, items) : row(type, json);
      case "map" -> map(type, json);
      case "real", "double" -> Values.real(json.toString());
      case "decimal", "number" -> decimal(json.toString());
      case "time", "time with time zone", "timestamp", "timestamp with time zone" ->
          Times.withoutPadding(json.toString());
      case "interval year to month" -> Times.interval(json.toString(), ChronoUnit.YEARS);
      case "interval day to second" -> Times.interval(json.toString(), ChronoUnit.DAYS);
      default -> json;
    };
  }

  /** A lambda's parameter may hide an outer one, which its body never needs. */
  private static String castable(Type type, String value) {
    List<Type> parts = type.parts();
    return switch (type.name()) {
      case "boolean",
          "tinyint",
          "smallint",
          "integer",
          "bigint",
          "real",
          "double",
          "varchar",
          "json",
          "variant",
          "unknown",
          "BingTile" ->
          value;
      case "array" -> "transform(%s, x -> %s)".formatted(value, of(parts.get(0), "x"));
      case "map" ->
          "map_from_entries(transform(map_entries(%s), x -> ROW(%s, %s)))"
              .formatted(value, key(parts.get(0), "x[1]"), of(parts.get(1), "x[2]"));
      case "row" -> "IF(%s IS NOT NULL, %s)".formatted(value, fields(type, value));
      case "timestamp" -> "to_iso8601(%s)".formatted(value);
      case "timestamp with time zone" -> "to_iso8601(at_timezone(%s, 'UTC'))".formatted(value);
      case "varbinary", "HyperLogLog", "P4HyperLogLog", "SetDigest", "qdigest", "tdigest" ->
          "to_base64(CAST(%s AS varbinary))".formatted(value);
      case "Geometry" -> "ST_AsText(%s)".formatted(value);
      case "SphericalGeography" -> "ST_AsText(to_geometry(%s))".formatted(value);
      default -> "CAST(%s AS varchar)".formatted(value);
    };
  }

  private static String key(Type type, String value) {
    return type.name().equals("varchar") ? value : "json_format(" + of(type, value) + ")";
  }

  private static String fields(Type row, String value) {
    String array =
        IntStream.range(0, row.parts().size())
            .mapToObj(i -> of(row.parts().get(i), value + "[" + (i + 1) + "]"))
            .collect(joining(", ", "ARRAY[", "]"));
    String labels = row.labels().stream().map(Sql.DIALECT::string).collect(joining(", "));
    return row.labels().isEmpty() ? array : "MAP(ARRAY[%s], %s)".formatted(labels, array);
  }

  private static List<@Nullable Object> list(Type type, List<?> items) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object item : items) {
      values.add(value(type.parts().get(type.name().equals("row") ? values.size() : 0), item));
    }
    return values;
  }

  /** JSON that is too deep to read has stayed text, here and in a map. */
  private static Object row(Type type, Object json) {
    if (!(json instanceof Map<?, ?> fields)) {
      return json;
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (String label : type.labels()) {
      values.put(label, value(type.parts().get(values.size()), fields.get(label)));
    }
    return values;
  }

  private static Object map(Type type, Object json) {
    if (!(json instanceof Map<?, ?> entries)) {
      return json;
    }
    Type keys = type.parts().get(0);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    entries.forEach(
        (key, item) ->
            values.put(
                keys.name().equals("varchar")
                    ? key.toString()
                    : Values.text(value(keys, Values.json(key.toString()))),
                value(type.parts().get(1), item)));
    return values;
  }

  private static Object decimal(String digits) {
    return digits.matches("[-+]?[A-Z].*") ? digits.replace("+", "") : Values.number(digits);
  }
}
