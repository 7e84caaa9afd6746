package warehousecontext.warehouse.postgres;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Something that is not built in, and that a query could call without naming its schema. */
record Routine(String name, Kind kind) {
  enum Kind {
    FUNCTION,
    OPERATOR,
    /** A call of its name with an argument is a cast. */
    TYPE
  }

  /** These are spelt with words, and stand for the operators below. */
  private static final Pattern IMPLIES_OPERATOR =
      Pattern.compile("\\b(IN|BETWEEN|I?LIKE|SIMILAR|CASE|DISTINCT FROM|USING|nullif)\\b| != ");

  private static final List<String> IMPLIED =
      List.of("=", "<>", "<", "<=", ">", ">=", "~", "!~", "~~", "!~~", "~~*", "!~~*");

  private static final Pattern NAME =
      Pattern.compile("\\w++(?=\\()|(?!\\*\\))[-+*/<>=~!@#%^&|?]++");

  /** The functions and operators that a printed query may call. */
  static Stream<String> namesIn(String sql) {
    return Stream.concat(
            NAME.matcher(sql).results().map(MatchResult::group),
            IMPLIES_OPERATOR.matcher(sql).find() ? IMPLIED.stream() : Stream.empty())
        .distinct();
  }

  /** Whether a printed query could call it, were it on the path. It errs only toward yes. */
  boolean mayAnswerIn(String sql) {
    if (kind == Kind.OPERATOR) {
      return sql.replace("(*)", "").contains(name)
          || (IMPLIED.contains(name) && IMPLIES_OPERATOR.matcher(sql).find());
    }
    String opening = kind == Kind.TYPE ? "\\([^)]" : "\\(";
    return sql.contains(name + "(")
        && Pattern.compile("\\b" + Pattern.quote(name) + opening).matcher(sql).find();
  }
}
