package warehousecontext.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A DuckDB type, read from its name. The driver says nothing of the types inside a nested value.
 *
 * @param label for a struct's field or a union's member, its name as SQL and a space; else empty
 * @param text the whole type as SQL
 * @param members a list's element, a map's key and value, or the fields in order
 */
record Type(String label, String text, Kind kind, List<Type> members) {
  private static final Set<String> PLAIN_NAMES =
      Set.of("BOOLEAN", "FLOAT", "DOUBLE", "DECIMAL", "UUID", "\"NULL\"");

  enum Kind {
    /** Small, and exact as the driver returns it. */
    PLAIN,
    TEXT,
    BIGNUM,
    BLOB,
    JSON,
    /** A date or a timestamp. */
    DATE,
    TIME,
    INTERVAL,
    LIST,
    MAP,
    STRUCT,
    TUPLE,
    UNION,
    VARIANT
  }

  static Type parse(String text) {
    return parse("", text);
  }

  /** An enum's labels in order. Other types have none. */
  static List<String> enumLabels(String text) {
    if (!text.startsWith("ENUM('") || !text.endsWith(")")) {
      return List.of();
    }
    return arguments(text).stream()
        .map(quoted -> quoted.substring(1, quoted.length() - 1).replace("''", "'"))
        .toList();
  }

  /** Each enum in it, at any depth, as SQL. */
  List<String> enums() {
    return members.isEmpty() && text.startsWith("ENUM(")
        ? List.of(text)
        : members.stream().flatMap(member -> member.enums().stream()).toList();
  }

  /** The same shape, with text in place of each type that the driver would not return exactly. */
  String fetchedAs() {
    return switch (kind) {
      case TEXT, BIGNUM, DATE, TIME, INTERVAL -> "VARCHAR";
      case LIST -> members.get(0).fetchedAs() + "[]";
      case MAP, STRUCT, TUPLE -> withMembers(Type::fetchedAs);
      case PLAIN, BLOB, JSON, UNION, VARIANT -> text;
    };
  }

  /** The type as SQL, with a bare {@code ENUM} in place of each list of labels. */
  String withoutEnumLabels() {
    if (kind == Kind.LIST) {
      return members.get(0).withoutEnumLabels() + text.substring(text.lastIndexOf('['));
    }
    if (members.isEmpty()) {
      return text.startsWith("ENUM(") ? "ENUM" : text;
    }
    return withMembers(Type::withoutEnumLabels);
  }

  private String withMembers(Function<Type, String> spelling) {
    return members.stream()
        .map(member -> member.label + spelling.apply(member))
        .collect(joining(", ", kind + "(", ")"));
  }

  private static Type parse(String label, String text) {
    if (text.endsWith("]")) {
      Type element = parse(text.substring(0, text.lastIndexOf('[')));
      return new Type(label, text, Kind.LIST, List.of(element));
    }
    Kind kind = kindOf(text.split("[ (]", 2)[0]);
    List<Type> members =
        switch (kind) {
          case MAP, TUPLE -> arguments(text).stream().map(Type::parse).toList();
          case STRUCT, UNION -> arguments(text).stream().map(Type::parseField).toList();
          default -> List.of();
        };
    return new Type(label, text, kind, members);
  }

  private static Type parseField(String field) {
    int typeStart = indexOutsideNesting(field, ' ', 0) + 1;
    return parse(field.substring(0, typeStart), field.substring(typeStart));
  }

  private static Kind kindOf(String name) {
    if (PLAIN_NAMES.contains(name) || name.endsWith("INT") || name.endsWith("INTEGER")) {
      return Kind.PLAIN;
    }
    if (name.equals("DATE") || name.startsWith("TIMESTAMP")) {
      return Kind.DATE;
    }
    return switch (name) {
      case "TIME", "TIME_NS" -> Kind.TIME;
      case "BIGNUM", "BLOB", "JSON", "INTERVAL", "MAP", "STRUCT", "TUPLE", "UNION", "VARIANT" ->
          Kind.valueOf(name);
      default -> Kind.TEXT;
    };
  }

  /** The comma-separated parts between the outermost parentheses. */
  private static List<String> arguments(String text) {
    List<String> parts = new ArrayList<>();
    int open = text.indexOf('(');
    String inside = open < 0 ? "" : text.substring(open + 1, text.length() - 1);
    int start = 0;
    while (start < inside.length()) {
      int end = indexOutsideNesting(inside, ',', start);
      parts.add(inside.substring(start, end).strip());
      start = end + 1;
    }
    return parts;
  }

  /** Where {@code wanted} first stands outside quotes and parentheses, or the text's length. */
  private static int indexOutsideNesting(String text, char wanted, int from) {
    int depth = 0;
    char quote = 0;
    for (int i = from; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if (next == '\'' || next == '"') {
        quote = next;
      } else if (next == '(' || next == ')') {
        depth += next == '(' ? 1 : -1;
      } else if (next == wanted && depth == 0) {
        return i;
      }
    }
    return text.length();
  }
}
