package warehousecontext.guard.resolve;

import java.math.BigInteger;
import java.util.Optional;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;

/** Sort and group keys that are positions in the select list. */
final class Positions {
  private Positions() {}

  /** The position that {@code key} gives in a list of {@code size} items, if it is a number. */
  static Optional<Expr.Output> of(Expr key, int size) {
    refuseSupplied(key);
    if (!(key.unwrapped() instanceof Expr.Numeral numeral && numeral.isInteger())) {
      return Optional.empty();
    }
    BigInteger position = new BigInteger(numeral.text());
    if (position.signum() == 0 || position.compareTo(BigInteger.valueOf(size)) > 0) {
      throw new Refusal(
          Code.UNKNOWN_COLUMN,
          "A position in ORDER BY or GROUP BY must be from 1 to " + size + ".");
    }
    return Optional.of(new Expr.Output(position.intValue()));
  }

  /** Refuses a key that is a parameter's number, which the warehouse would read as a position. */
  static void refuseSupplied(Expr key) {
    if (key.unwrapped() instanceof Expr.Numeral numeral && numeral.supplied()) {
      throw new Refusal(
          Code.UNSUPPORTED,
          "A parameter is a value, and cannot be a sort or group key. To let it choose a column,"
              + " write CASE :name WHEN 1 THEN a ELSE b END.");
    }
  }

  /**
   * Returns a resolved key unless it is a constant with a number in it. Some engines take {@code
   * +2}, {@code - -2} or {@code 2 COLLATE x} for a position, which might be that of a PII column.
   */
  static Expr refuseDisguised(Expr key) {
    if (key.any(Expr.Numeral.class::isInstance) && !key.any(Positions::varies)) {
      throw new Refusal(
          Code.UNSUPPORTED,
          "A constant cannot be a sort or group key. Give a column, or a position as a plain"
              + " number.");
    }
    return key;
  }

  private static boolean varies(Expr part) {
    return part instanceof Expr.Column || part instanceof Expr.Subquery || part instanceof Call;
  }
}
