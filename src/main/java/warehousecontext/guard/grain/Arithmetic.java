package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;

/** Groups the arithmetic in a chain, whose precedence is the same in every dialect. */
final class Arithmetic {
  private static final Set<String> MULTIPLYING = Set.of("*", "/", "%");
  private static final Set<String> ADDING = Set.of("+", "-");

  private Arithmetic() {}

  /** Whether the chain holds no operator but {@code + - * / %}. */
  static boolean isAll(List<Expr> parts) {
    return parts.stream()
        .allMatch(
            part ->
                !(part instanceof Operator operator)
                    || MULTIPLYING.contains(operator.text())
                    || ADDING.contains(operator.text()));
  }

  /**
   * The runs of operands that {@code * / %} join, without their signs.
   *
   * <p>{@code a * -b + c > d / 2} gives {@code a * b}, {@code c} and {@code d / 2}.
   */
  static List<List<Expr>> products(List<Expr> parts) {
    List<List<Expr>> products = new ArrayList<>();
    List<Expr> run = new ArrayList<>();
    for (Expr part : parts) {
      if (!(part instanceof Operator operator) || MULTIPLYING.contains(operator.text())) {
        run.add(part);
      } else if (operator.position() != Operator.Position.PREFIX && !run.isEmpty()) {
        products.add(run);
        run = new ArrayList<>();
      }
    }
    if (!run.isEmpty()) {
      products.add(run);
    }
    return products;
  }
}
