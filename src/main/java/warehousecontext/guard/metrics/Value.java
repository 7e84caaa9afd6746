package warehousecontext.guard.metrics;

import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Expr;

/**
 * A metric as an expression over a stage that has one row for each group.
 *
 * @param fill its value for the groups that only other metrics have
 */
record Value(Stage stage, Expr expr, @Nullable Long fill) {
  Value(Stage stage, Expr expr) {
    this(stage, expr, null);
  }

  /** The same, but null for the groups that only other metrics have. */
  Value withoutFill() {
    return new Value(stage, expr);
  }
}
