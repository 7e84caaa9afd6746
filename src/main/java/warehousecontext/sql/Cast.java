package warehousecontext.sql;

import java.util.function.UnaryOperator;

/**
 * A conversion to an allowed type.
 *
 * @param type the type as it is printed
 */
public record Cast(Expr value, String type, Form form) implements Expr {
  /** The ways to write one, which engines may read differently. */
  public enum Form {
    /** {@code CAST(x AS DATE)}. */
    CAST,
    /** {@code TRY_CAST(x AS DATE)}. */
    TRY_CAST,
    /** {@code x::DATE}. */
    COLONS,
    /** {@code DATE '2026-01-31'}. */
    LITERAL
  }

  @Override
  public <R> R accept(ExprVisitor<R> visitor) {
    return visitor.cast(this);
  }

  @Override
  public Expr map(UnaryOperator<Expr> change) {
    return new Cast(change.apply(value), type, form);
  }

  @Override
  public Expr asOperand() {
    return form == Form.COLONS || form == Form.LITERAL ? Enclosed.parens(this) : this;
  }
}
