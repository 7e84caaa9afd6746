package warehousecontext.guard.rewrite;

import warehousecontext.guard.order.OrderPlan;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Access;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Trait;

/** Has each table read as the plan says, and keeps counted PII from ordering groups. */
public record KeepPiiOutOfOrder(OrderPlan plan) implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    if (!analysis.readsSensitiveTable()) {
      return query;
    }
    return new Rewriter() {
      @Override
      public From from(From from) {
        if (!(from instanceof From.Bound bound && bound.source() instanceof From.Stored table)) {
          return super.from(from);
        }
        Access access = plan.accesses().getOrDefault(bound.relation(), Access.FREE);
        From read = new From.Stored(table.database(), table.name(), access, table.needsAlias());
        return new From.Bound(read, bound.relation(), bound.columns(), bound.sample());
      }

      @Override
      public Expr expr(Expr expr) {
        Expr changed = super.expr(expr);
        return changed instanceof Call call && ordersGroups(call, analysis)
            ? withPlainCount(call)
            : changed;
      }
    }.query(query);
  }

  private static boolean ordersGroups(Call call, Analysis analysis) {
    return analysis.dialect().has(Trait.DISTINCT_ORDERS_GROUPS)
        && call.counts()
        && call.aggregates()
        && call.arguments().distinct()
        && analysis.concealed(call.values().get(0)).isPresent();
  }

  /**
   * Adds a plain count, so that groups come out in the order in which they were met.
   *
   * <p>{@code count(DISTINCT email) + 0 * count(email)}
   *
   * <p>With only distinct aggregates they come out in the order of the counted values' hashes.
   */
  private static Expr withPlainCount(Call distinct) {
    Expr plain = Call.of(distinct.function(), distinct.values());
    Expr zero = new Expr.Numeral("0");
    return Expr.Chain.of(distinct, Operator.infix("+"), zero, Operator.infix("*"), plain)
        .asOperand();
  }
}
