package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Operator.Meaning;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * Tells whether an expression might fail on some row. That shows an order too, since an engine
 * stops at the first row that settles its answer, and at the first error:
 *
 * <p>{@code EXISTS (SELECT 1 FROM people WHERE id = 1 OR 1 / (id - 2) > 9)}
 *
 * <p>Only comparisons of columns and modest literals are known not to.
 */
record Failures(Dialect dialect) {
  private static final Pattern MODEST_NUMBER = Pattern.compile("\\d{1,18}(\\.\\d{0,18})?");
  private static final Pattern MODEST_DATE = Pattern.compile("\\d{4}-[-+:. \\dTZ]*");

  /** A subquery in it is not looked into. */
  boolean mayFail(Expr expr) {
    if (expr instanceof Expr.Chain chain) {
      return mayFail(chain.parts());
    }
    if (expr instanceof Expr.Numeral numeral) {
      return !MODEST_NUMBER.matcher(numeral.text()).matches();
    }
    if (expr instanceof Cast cast) {
      return !(cast.value() instanceof Expr.Text text && MODEST_DATE.matcher(text.text()).matches())
          || cast.form() != Cast.Form.LITERAL;
    }
    boolean harmless =
        expr instanceof Expr.Column
            || expr instanceof Expr.Output
            || expr instanceof Expr.Text
            || expr instanceof Expr.Keyword
            || expr instanceof Expr.Subquery
            || expr instanceof Measure
            || (expr instanceof Expr.Enclosed list
                && list.brackets() == Expr.Enclosed.Brackets.PARENS)
            || (expr instanceof Operator operator && isHarmless(operator))
            || (expr instanceof Call call && isHarmless(call));
    return !harmless || expr.children().stream().anyMatch(this::mayFail);
  }

  private boolean mayFail(List<Expr> parts) {
    for (int i = 0; i < parts.size(); i++) {
      boolean sign =
          parts.get(i).equals(Operator.prefix("-"))
              && i + 1 < parts.size()
              && parts.get(i + 1) instanceof Expr.Numeral;
      if (!sign && mayFail(parts.get(i))) {
        return true;
      }
    }
    return false;
  }

  /**
   * As {@link #mayFail}, for the statement's own WHERE. No row gets past {@code created > now() -
   * INTERVAL '1 day'} without it being computed, so it fails in every order or in none.
   */
  boolean mayFailOnSomeRows(Expr where) {
    if (!(where.unwrapped() instanceof Expr.Chain chain)
        || chain.parts().stream().anyMatch(part -> Operator.means(part, Meaning.OR))) {
      return mayFail(where);
    }
    boolean upperBound = false;
    for (List<Expr> run : betweenAnds(chain.parts())) {
      boolean bounded =
          run.size() > 2
              && run.get(0) instanceof Expr.Column
              && run.get(1) instanceof Operator operator
              && bounds(operator)
              && isConstant(run.subList(2, run.size()));
      if (!bounded && !(upperBound && isConstant(run)) && mayFail(run)) {
        return true;
      }
      upperBound = bounded && Operator.means(run.get(1), Meaning.BETWEEN);
    }
    return false;
  }

  private static List<List<Expr>> betweenAnds(List<Expr> parts) {
    List<List<Expr>> runs = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= parts.size(); i++) {
      if (i == parts.size() || Operator.means(parts.get(i), Meaning.AND)) {
        runs.add(parts.subList(start, i));
        start = i + 1;
      }
    }
    return runs;
  }

  private boolean bounds(Operator operator) {
    return isHarmless(operator) && (isSymbol(operator) || operator.text().equals("BETWEEN"));
  }

  private static boolean isConstant(List<Expr> parts) {
    return parts.stream()
        .allMatch(
            part ->
                part instanceof Operator operator
                    ? operator.meaning() == Meaning.ARITHMETIC
                    : !part.any(e -> e instanceof Expr.Column || e instanceof Expr.Subquery));
  }

  /** A pattern can be malformed, so of the comparisons only those written as symbols count. */
  private boolean isHarmless(Operator operator) {
    return switch (operator.meaning()) {
      case AND, OR, NOT, IS_NULL, IS_NOT_NULL -> true;
      case COMPARISON -> isSymbol(operator) && !dialect.has(Trait.COMPARISONS_CAN_FAIL);
      default -> operator.meaning().tests() && !dialect.has(Trait.COMPARISONS_CAN_FAIL);
    };
  }

  private static boolean isSymbol(Operator operator) {
    return operator.text().chars().noneMatch(Character::isLetter);
  }

  private static boolean isHarmless(Call call) {
    SqlFunction.Kind kind = call.function().kind();
    return kind == SqlFunction.Kind.AGGREGATE
        || kind == SqlFunction.Kind.WINDOW
        || kind == SqlFunction.Kind.BARE;
  }
}
