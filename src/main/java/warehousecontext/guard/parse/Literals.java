package warehousecontext.guard.parse;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;

/** Turns a parameter's value into a literal of the tree, so that it never exists as SQL text. */
final class Literals {
  private static final int MOST_DIGITS = 100;

  private Literals() {}

  static Expr of(Object value, Dialect dialect) {
    if (value instanceof Boolean truth) {
      return new Expr.Keyword(truth.toString().toUpperCase(Locale.ROOT));
    }
    if (value instanceof Number number) {
      return number(new BigDecimal(number.toString()));
    }
    String text = value.toString();
    Limit.LENGTH.check(text.length());
    if (!Scanner.isSendable(text)) {
      throw new Refusal(Refusal.Code.SYNTAX, "Remove the NUL or broken character from the value.");
    }
    return value instanceof LocalDate && dialect.supports("TYPED LITERAL")
        ? new Cast(new Expr.Text(text), "DATE", Cast.Form.LITERAL)
        : new Expr.Text(text);
  }

  private static Expr number(BigDecimal number) {
    BigDecimal size = number.abs();
    Expr digits =
        new Expr.Numeral(
            Math.abs((long) size.scale()) > MOST_DIGITS ? size.toString() : size.toPlainString(),
            true);
    return number.signum() < 0 ? Expr.Chain.of(Operator.prefix("-"), digits).asOperand() : digits;
  }
}
