package warehousecontext.warehouse.postgres;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.Times;
import warehousecontext.warehouse.Values;

/**
 * Turns the server's text into {@link Values} by type. The driver's own objects depend on the
 * machine's zone, and asking it for a column's type name costs a round trip.
 */
final class Types {
  /** A table's row type counts only where some column has it. */
  private static final String TYPES =
      """
      SELECT t.oid, t.typarray, CASE WHEN t.typtype IN ('b', 'p') THEN t.typname ELSE '' END, t.typdelim, t.typbasetype,
        ARRAY(SELECT x FROM pg_attribute, unnest(ARRAY[attname::text, atttypid::text]) WITH ORDINALITY u (x, n)
          WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum, n)
      FROM pg_type t LEFT JOIN pg_class c ON c.oid = t.typrelid
      WHERE t.typarray <> 0 AND (t.typrelid = 0 OR c.relkind = 'c'
        OR ARRAY[t.oid, t.typarray] && ARRAY(SELECT DISTINCT atttypid FROM pg_attribute WHERE atttypid >= 16384))\
      """;

  /**
   * @param base what a domain is over, or 0
   * @param fields a row type's field names, each followed by its type
   */
  private record Type(String name, char delimiter, long base, List<String> fields) {}

  /** As {@code IntervalStyle = sql_standard} prints one: {@code +1-2 -3 +4:05:06}, or just 0. */
  private static final Pattern STANDARD_INTERVAL =
      Pattern.compile(
          "(?:([-+]?)(\\d+)-(\\d+) ?)?(?:([-+]?)(\\d+)(?: |$))?(?:([-+]?)(\\d+):(\\d+):([\\d.]+))?");

  private static final Type TEXT = new Type("text", ',', 0, List.of());

  private final Map<Long, Type> types = new HashMap<>();
  private final Map<Long, Long> elements = new HashMap<>();

  /** It is filled when the queries run. */
  static Types from(CatalogQueries queries) {
    Types all = new Types();
    queries.add(
        TYPES,
        row -> {
          char delimiter = row.text(4).charAt(0);
          all.types.put(
              row.number(1), new Type(row.text(3), delimiter, row.number(5), row.texts(6)));
          all.elements.put(row.number(2), row.number(1));
        });
    return all;
  }

  Function<String, @Nullable Object> conversion(long oid) {
    Long element = elements.get(oid);
    if (element != null) {
      char delimiter = types.getOrDefault(element, TEXT).delimiter();
      Function<String, @Nullable Object> item = conversion(element);
      return text -> Literals.array(text, delimiter, item);
    }
    Type type = types.getOrDefault(oid, TEXT);
    if (type.base() != 0) {
      return conversion(type.base());
    }
    return type.fields().isEmpty() ? scalar(type.name()) : text -> struct(type.fields(), text);
  }

  /** The start of a value, from the start of its text. */
  Values.Beginning beginning(long oid, String text) {
    boolean binary = types.getOrDefault(oid, TEXT).name().equals("bytea");
    return new Values.Beginning(binary ? base64(text) : text);
  }

  private Map<String, @Nullable Object> struct(List<String> fields, String text) {
    List<@Nullable String> items = Literals.row(text);
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i++) {
      String item = items.get(i);
      long oid = Long.parseLong(fields.get(2 * i + 1));
      struct.put(fields.get(2 * i), item == null ? null : conversion(oid).apply(item));
    }
    return struct;
  }

  private static Function<String, @Nullable Object> scalar(String type) {
    return switch (type) {
      case "bool" -> "t"::equals;
      case "int2", "int4", "oid" -> Long::valueOf;
      case "int8", "numeric", "float4" -> Values::number;
      case "float8" -> Values::real;
      // In other locales the marks mean other things, and the text is the only safe form.
      case "money" ->
          text ->
              text.matches("-?\\$[\\d,]+\\.\\d\\d")
                  ? Values.number(text.replaceAll("[$,]", ""))
                  : text;
      case "date", "timestamp", "timestamptz" -> text -> Times.date(text, ZoneOffset.UTC);
      case "timetz" -> Times::time;
      case "interval" -> Types::interval;
      case "bytea" -> Types::base64;
      case "json", "jsonb" -> Values::json;
      case "hstore" -> Literals::hstore;
      case "record" -> text -> new ArrayList<>(Literals.row(text));
      default -> text -> text;
    };
  }

  private static String interval(String text) {
    Matcher parts = STANDARD_INTERVAL.matcher(text);
    if (!parts.matches()) {
      return Times.interval(text);
    }
    // A leading sign covers each part that has none of its own.
    String leading = text.startsWith("-") ? "-" : "";
    List<BigDecimal> amounts = new ArrayList<>();
    String sign = leading;
    for (int group = 1; group <= parts.groupCount(); group++) {
      String part = Objects.requireNonNullElse(parts.group(group), "");
      if (group == 1 || group == 4 || group == 6) {
        sign = part.isEmpty() ? leading : part;
      } else {
        amounts.add(part.isEmpty() ? BigDecimal.ZERO : new BigDecimal(sign + part));
      }
    }
    return Times.duration(amounts);
  }

  private static String base64(String hex) {
    return Base64.getEncoder()
        .encodeToString(HexFormat.of().parseHex(hex.substring("\\x".length())));
  }
}
