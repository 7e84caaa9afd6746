package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;

/** Tells a struct, and its fields, where a stored type or the query's own text shows one. */
final class Structs {
  private static final Pattern WITH_FIELDS = Pattern.compile("(?s)(?:STRUCT|ROW|row)\\((.*)\\)");
  private static final Pattern LIST = Pattern.compile("(?is)array\\((.*)\\)|(.*)\\[\\d*]");
  private static final Pattern FIELD =
      Pattern.compile("(?s)\\s*+(?:\"((?:[^\"]++|\"\")*+)\"|(\\S++)) (.+)");

  private Structs() {}

  /** Whether a resolved value is sure to be a struct. */
  static boolean isStruct(Expr value, Bindings bindings) {
    Expr expr = value.unwrapped();
    return (expr instanceof Expr.Enclosed literal && literal.brackets() == Brackets.BRACES)
        || (expr instanceof Call call && call.has(SqlFunction.Flag.MAKES_STRUCT))
        || !fields(expr, bindings).isEmpty();
  }

  /** The fields of a resolved value, in order; none if they are not known. */
  static List<String> fields(Expr value, Bindings bindings) {
    return List.copyOf(type(value, bindings).map(Structs::fieldTypes).orElse(Map.of()).keySet());
  }

  /** The same for the elements of a list. */
  static List<String> elementFields(Expr list, Bindings bindings) {
    Optional<String> element = type(list, bindings).flatMap(Structs::element);
    return List.copyOf(element.map(Structs::fieldTypes).orElse(Map.of()).keySet());
  }

  /** Whether a resolved value is sure to be a map. */
  static boolean isMap(Expr value, Bindings bindings) {
    return type(value, bindings)
        .filter(type -> type.regionMatches(true, 0, "map", 0, 3))
        .isPresent();
  }

  private static Optional<String> type(Expr value, Bindings bindings) {
    Expr expr = value.unwrapped();
    if (expr instanceof Expr.Column) {
      return bindings.copyOf(expr).map(Origin::type);
    }
    if (expr instanceof Cast cast) {
      return Optional.of(cast.type());
    }
    if (!(expr instanceof Expr.Chain chain)) {
      return Optional.empty();
    }
    Optional<String> type = type(chain.parts().get(0), bindings);
    for (Expr step : chain.parts().subList(1, chain.parts().size())) {
      type = type.flatMap(outer -> within(outer, step));
    }
    return type;
  }

  private static Optional<String> within(String type, Expr step) {
    if (step instanceof Expr.Member member) {
      return fieldTypes(type).entrySet().stream()
          .filter(field -> field.getKey().equalsIgnoreCase(member.name().text()))
          .map(Map.Entry::getValue)
          .findFirst();
    }
    boolean element =
        step instanceof Expr.Enclosed index
            && index.brackets() == Brackets.SUBSCRIPT
            && !index.any(Operator.infix(":")::equals);
    return element ? element(type) : Optional.empty();
  }

  private static Optional<String> element(String type) {
    Matcher list = LIST.matcher(type);
    return list.matches()
        ? Optional.of(list.group(list.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  private static Map<String, String> fieldTypes(String type) {
    Matcher struct = WITH_FIELDS.matcher(type);
    if (!struct.matches()) {
      return Map.of();
    }
    Map<String, String> fields = new LinkedHashMap<>();
    for (String entry : entries(struct.group(1))) {
      Matcher field = FIELD.matcher(entry);
      if (!field.matches()) {
        return Map.of();
      }
      String name = field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\"");
      fields.put(name, field.group(3));
    }
    return fields;
  }

  /** The parts between the commas that are in no quotes or parentheses. */
  private static List<String> entries(String list) {
    List<String> entries = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        entries.add(list.substring(start, i));
        start = i + 1;
      }
    }
    entries.add(list.substring(start));
    return entries;
  }
}
