package warehousecontext.warehouse.postgres;

import java.util.regex.Pattern;

/** A function or an operator that is not built in. */
record Routine(String name, boolean operator) {
  /** These are spelt with words, and stand for the operators below. */
  private static final Pattern IMPLIES_OPERATOR =
      Pattern.compile("\\b(IN|BETWEEN|I?LIKE|SIMILAR|CASE|DISTINCT FROM|USING|nullif)\\b| != ");

  private static final Pattern IMPLIED = Pattern.compile("[<>=]+|!?~~?\\*?");

  /** Whether a printed query could call it, were it on the path. It errs only toward yes. */
  boolean mayAnswerIn(String sql) {
    if (operator) {
      return sql.replace("(*)", "").contains(name)
          || (IMPLIED.matcher(name).matches() && IMPLIES_OPERATOR.matcher(sql).find());
    }
    return sql.contains(name + "(")
        && Pattern.compile("\\b" + Pattern.quote(name) + "\\(").matcher(sql).find();
  }
}
