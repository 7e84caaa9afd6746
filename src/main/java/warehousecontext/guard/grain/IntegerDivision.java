package warehousecontext.guard.grain;

import java.util.List;
import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Trait;

/**
 * Finds a division of whole-number aggregates on an engine that drops the fraction.
 *
 * <p>{@code count(referrer_id) / count(*)}
 */
record IntegerDivision(WholeNumbers numbers) {
  private static final Operator DIVIDED = Operator.infix("/");
  private static final Operator TIMES = Operator.infix("*");
  private static final Expr TWO = new Expr.Numeral("2");

  static Stream<String> find(Analysis analysis, Definitions definitions) {
    if (!analysis.dialect().has(Trait.INTEGER_DIVISION)) {
      return Stream.empty();
    }
    IntegerDivision rule = new IntegerDivision(new WholeNumbers(analysis, definitions));
    return analysis.query().all(Expr.Chain.class).stream()
        .filter(chain -> chain.parts().contains(DIVIDED))
        .flatMap(chain -> Arithmetic.products(chain.parts()).stream())
        .filter(rule::dropsFraction)
        .map(
            product ->
                "A division has whole numbers on both sides, so the warehouse drops the fraction:"
                    + " 2 / 3 gives 0. To keep it, multiply first: 1.0 * a / b.");
  }

  /** Reads from the left, as the engine does: in {@code a / b * 100.0} the 100.0 comes too late. */
  private boolean dropsFraction(List<Expr> product) {
    boolean aggregated = false;
    for (int i = 0; i < product.size(); i += 2) {
      WholeNumbers.Whole factor = numbers.of(product.get(i)).orElse(null);
      if (factor == null) {
        return false;
      }
      aggregated |= factor.aggregated();
      if (aggregated && i > 0 && product.get(i - 1).equals(DIVIDED) && !isMeant(product, i)) {
        return true;
      }
    }
    return false;
  }

  /** {@code n / 2} finds the middle row, and {@code n / 10 * 10} makes buckets. */
  private static boolean isMeant(List<Expr> product, int divisor) {
    Expr by = product.get(divisor);
    return by.equals(TWO)
        || (divisor + 2 < product.size()
            && product.get(divisor + 1).equals(TIMES)
            && product.get(divisor + 2).equals(by));
  }
}
