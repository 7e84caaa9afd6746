package warehousecontext.sql;

import java.util.function.UnaryOperator;

/**
 * {@code MEASURE(metric)} of one relation, resolved. It holds the catalog's definition, so that the
 * checks see what will run.
 */
public record Measure(int relation, String metric, Expr definition) implements Expr {
  @Override
  public <R> R accept(ExprVisitor<R> visitor) {
    return visitor.measure(this);
  }

  @Override
  public Expr map(UnaryOperator<Expr> change) {
    return new Measure(relation, metric, change.apply(definition));
  }
}
