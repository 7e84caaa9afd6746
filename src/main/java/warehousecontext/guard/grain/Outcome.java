package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;

/**
 * One outcome of a CASE or an {@code if}.
 *
 * @param condition null for the outcome that is left when no condition holds
 */
record Outcome(@Nullable Expr condition, Expr result) {
  /** The outcomes of a value; none if it is no choice. */
  static List<Outcome> of(Expr value) {
    Expr expr = value.unwrapped();
    if (expr instanceof Call call && call.has(SqlFunction.Flag.CHOOSES)) {
      List<Expr> values = call.values();
      return values.size() == 3
          ? List.of(new Outcome(values.get(0), values.get(1)), new Outcome(null, values.get(2)))
          : List.of();
    }
    if (!(expr instanceof Case choice)) {
      return List.of();
    }
    List<Outcome> outcomes = new ArrayList<>();
    Expr subject = choice.subject();
    for (Case.When when : choice.whens()) {
      Expr condition =
          subject == null
              ? when.test()
              : Expr.Chain.of(subject.asOperand(), Operator.infix("="), when.test().asOperand());
      outcomes.add(new Outcome(condition, when.result()));
    }
    if (choice.otherwise() != null) {
      outcomes.add(new Outcome(null, choice.otherwise()));
    }
    return outcomes;
  }

  /**
   * Whether a value only marks rows to be counted: columns choose it, but none is part of it.
   *
   * <p>{@code CASE WHEN late THEN 1 ELSE 0 END}
   *
   * @param marks whether a column is itself such a value
   */
  static boolean isMark(Expr value, Predicate<Expr.Column> marks) {
    if (value instanceof Expr.Column column) {
      return marks.test(column);
    }
    List<Outcome> outcomes = of(value);
    if (!outcomes.isEmpty()) {
      return outcomes.stream().allMatch(outcome -> isMark(outcome.result, marks));
    }
    List<Expr> parts = value.children();
    return parts.stream().anyMatch(part -> part instanceof Operator op && op.meaning().tests())
        || parts.stream().allMatch(part -> isMark(part, marks));
  }
}
