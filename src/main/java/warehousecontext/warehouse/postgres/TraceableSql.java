package warehousecontext.warehouse.postgres;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;

/**
 * Rewrites a definition as PostgreSQL prints it into SQL that the guard can trace. The result reads
 * the same columns, which is all that tracing asks; it is never run.
 */
record TraceableSql(Routines routines, SearchPath searchPath, Dialect dialect) {
  private static final String NAME = "(?:(?:\"[^\"]*+\")++|[\\w$]++)";
  private static final Pattern PART =
      Pattern.compile(
          "(?<cast>::(?:NAME\\.NAME(?:\\([^()]*\\))?|\"(?:char|bit)\"|(?:reg\\w+|oid|unknown|xml)\\b|interval(?: (?:year|month|day|hour|minute|second|to)\\b)++))"
                  .replace("NAME", NAME)
              + "|OPERATOR\\((?<schema>"
              + NAME
              + ")\\.(?<operator>[^)]++)\\)"
              + "|(?<field>(?<=[)\\]])(?:\\."
              + NAME
              + ")++)"
              + "|(?<home>"
              + NAME
              + ")\\.(?<function>"
              + NAME
              + ")\\("
              + "|(?<noise>VARIADIC |ONLY (?="
              + NAME
              + "\\.))"
              + "|(?<session>(?:CURRENT_(?:USER|ROLE|SCHEMA|CATALOG)|SESSION_USER)\\b)"
              + "|'[^']*+'|"
              + NAME);

  String of(String printed) {
    return PART.matcher(printed.strip())
        .replaceAll(part -> Matcher.quoteReplacement(rewritten((Matcher) part)));
  }

  private String rewritten(Matcher part) {
    if (part.group("cast") != null) {
      return "::text";
    }
    String operator = part.group("operator");
    if (operator != null && !searchPath.isUsersOperator(stored(part.group("schema")), operator)) {
      boolean known =
          dialect.words(Words.INFIX_OPERATORS).contains(operator)
              || dialect.words(Words.PREFIX_OPERATORS).contains(operator);
      return known ? operator : "||";
    }
    if (part.group("function") != null) {
      return call(stored(part.group("home")), stored(part.group("function"))).orElse(part.group());
    }
    if (part.group("field") != null || part.group("noise") != null) {
      return "";
    }
    return part.group("session") != null ? "NULL" : part.group();
  }

  /** Any function of its arguments alone can stand for one that the guard does not know. */
  private Optional<String> call(String schema, String name) {
    if (routines.isKnownByName(schema, name)) {
      return Optional.of(name + "(");
    }
    return routines.isScalar(schema, name) ? Optional.of("concat(") : Optional.empty();
  }

  private static String stored(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }
}
