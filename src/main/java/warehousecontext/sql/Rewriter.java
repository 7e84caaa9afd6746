package warehousecontext.sql;

import java.util.Collection;
import java.util.function.UnaryOperator;

/**
 * Copies a whole tree, subqueries and all. A pass overrides the method for what it changes, and
 * calls the inherited one to go on below it.
 */
public class Rewriter {
  /** One that offers each expression to {@code change}, after those inside it. */
  public static Rewriter ofExpressions(UnaryOperator<Expr> change) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return change.apply(super.expr(expr));
      }
    };
  }

  /** One that adds each expression of a kind to {@code found}. */
  static <T extends Expr> Rewriter collecting(Class<T> kind, Collection<T> found) {
    return ofExpressions(
        expr -> {
          if (kind.isInstance(expr)) {
            found.add(kind.cast(expr));
          }
          return expr;
        });
  }

  public Query query(Query query) {
    return query.map(this);
  }

  public From from(From from) {
    return from.map(this);
  }

  public Expr expr(Expr expr) {
    return expr instanceof Expr.Subquery subquery
        ? new Expr.Subquery(query(subquery.query()), subquery.exists())
        : expr.map(this::expr);
  }
}
