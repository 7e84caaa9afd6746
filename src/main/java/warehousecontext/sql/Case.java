package warehousecontext.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code CASE … END}.
 *
 * @param subject what each {@code WHEN} is compared with; null if they are conditions
 */
public record Case(@Nullable Expr subject, List<When> whens, @Nullable Expr otherwise)
    implements Expr {
  /** {@code WHEN test THEN result}. */
  public record When(Expr test, Expr result) {}

  @Override
  public <R> R accept(ExprVisitor<R> visitor) {
    return visitor.choice(this);
  }

  @Override
  public Expr map(UnaryOperator<Expr> change) {
    return new Case(
        Expr.mapIfAny(subject, change),
        whens.stream()
            .map(when -> new When(change.apply(when.test), change.apply(when.result)))
            .toList(),
        Expr.mapIfAny(otherwise, change));
  }

  @Override
  public Expr asOperand() {
    return Enclosed.parens(this);
  }
}
