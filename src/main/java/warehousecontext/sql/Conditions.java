package warehousecontext.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warehousecontext.sql.Operator.Meaning;

/** Splits a chain into the conditions that AND, OR and NOT connect, as every dialect does. */
public final class Conditions {
  private static final Set<String> SAMENESS =
      Set.of("=", "==", "<>", "!=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

  private static final Operator NOT = Operator.prefix("NOT");

  private Conditions() {}

  /**
   * The runs of parts between the connectives, each without the NOTs before it.
   *
   * <p>{@code NOT a IS NULL AND b BETWEEN 1 AND 2} has {@code a IS NULL} and {@code b BETWEEN 1 AND
   * 2}
   */
  public static List<List<Expr>> in(Expr.Chain chain) {
    List<List<Expr>> conditions = runs(chain);
    conditions.replaceAll(Conditions::withoutNots);
    return conditions;
  }

  private static List<Expr> withoutNots(List<Expr> run) {
    int start = 0;
    while (start < run.size() && NOT.equals(run.get(start))) {
      start++;
    }
    return run.subList(start, run.size());
  }

  /** The conditions that AND joins, each without its parentheses. With an OR, the chain is one. */
  static List<Expr> conjuncts(Expr.Chain chain) {
    if (chain.parts().stream().anyMatch(part -> Operator.means(part, Meaning.OR))) {
      return List.of(chain);
    }
    return runs(chain).stream()
        .<Expr>flatMap(
            run ->
                run.size() == 1 ? run.get(0).conjuncts().stream() : Stream.of(new Expr.Chain(run)))
        .toList();
  }

  private static List<List<Expr>> runs(Expr.Chain chain) {
    List<Expr> parts = chain.parts();
    List<List<Expr>> conditions = new ArrayList<>();
    int start = 0;
    int openBetweens = 0;
    for (int i = 0; i < parts.size(); i++) {
      Expr part = parts.get(i);
      if (Operator.means(part, Meaning.BETWEEN)) {
        openBetweens++;
      } else if (Operator.means(part, Meaning.AND) && openBetweens > 0) {
        openBetweens--;
      } else if (openBetweens == 0
          && (Operator.means(part, Meaning.AND) || Operator.means(part, Meaning.OR))) {
        conditions.add(parts.subList(start, i));
        start = i + 1;
      }
    }
    conditions.add(parts.subList(start, parts.size()));
    return conditions;
  }

  /**
   * Whether a condition only asks if values that pass {@code test} are the same.
   *
   * <p>{@code a = b}, {@code a <> b} or {@code (a, b) IN (SELECT c, d …)}
   */
  public static boolean matches(List<Expr> condition, Predicate<Expr> test) {
    if (condition.size() != 3
        || !(condition.get(1) instanceof Operator operator)
        || !allPass(condition.get(0), test)) {
      return false;
    }
    if (operator.meaning() == Meaning.MEMBERSHIP
        && condition.get(2) instanceof Expr.Subquery list) {
      return list.query().selects().stream()
          .flatMap(select -> select.values().stream())
          .allMatch(test);
    }
    return SAMENESS.contains(operator.text()) && allPass(condition.get(2), test);
  }

  private static boolean allPass(Expr side, Predicate<Expr> test) {
    if (side instanceof Expr.Enclosed row && row.brackets() == Expr.Enclosed.Brackets.PARENS) {
      return !row.items().isEmpty() && row.items().stream().allMatch(test);
    }
    return test.test(side);
  }

  /** The column of a condition that is just {@code x IS NULL} or {@code x IS NOT NULL}. */
  public static Optional<Expr.Column> testedForNull(List<Expr> condition) {
    return condition.size() == 2
            && condition.get(0).unwrapped() instanceof Expr.Column column
            && (Operator.means(condition.get(1), Meaning.IS_NULL)
                || Operator.means(condition.get(1), Meaning.IS_NOT_NULL))
        ? Optional.of(column)
        : Optional.empty();
  }
}
