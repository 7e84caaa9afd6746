package warehousecontext.sql;

import java.util.List;
import java.util.function.UnaryOperator;

/** {@code INTERVAL 1 YEAR 2 MONTHS}, or {@code INTERVAL '1 year'}. */
public record Interval(List<Part> parts) implements Expr {
  /** An amount and its unit, which is empty where the amount is a string that holds its own. */
  public record Part(Expr amount, String unit) {}

  @Override
  public <R> R accept(ExprVisitor<R> visitor) {
    return visitor.interval(this);
  }

  @Override
  public Expr map(UnaryOperator<Expr> change) {
    return new Interval(
        parts.stream().map(part -> new Part(change.apply(part.amount), part.unit)).toList());
  }

  @Override
  public Expr asOperand() {
    return Enclosed.parens(this);
  }
}
