package warehousecontext.guard.metrics;

import warehousecontext.guard.Limit;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Rewriter;

/**
 * Bounds the planning of one statement. Each metric gets its own copy of the keys and conditions,
 * so a plan inside a condition of another is multiplied at every level.
 */
final class PlanBudget {
  private int metrics;
  private int stages;
  private long terms;

  private final Rewriter counter =
      new Rewriter() {
        @Override
        public Expr expr(Expr expr) {
          Limit.EXPANSION.check(++terms);
          return super.expr(expr);
        }

        @Override
        public From from(From from) {
          Limit.EXPANSION.check(++terms);
          return super.from(from);
        }
      };

  /** Pays for one more copy of an expression, with all that is in its subqueries. */
  void spend(Expr expr) {
    counter.expr(expr);
  }

  /** Pays for planning one metric or input. */
  void spendOnMetric(Request request) {
    Limit.SOURCES.check(++metrics);
    request.keys().forEach(this::spend);
    request.filters().forEach(this::spend);
  }

  void spendOnStage() {
    Limit.RELATIONS.check(++stages);
  }
}
