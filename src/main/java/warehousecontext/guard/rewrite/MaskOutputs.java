package warehousecontext.guard.rewrite;

import java.util.function.UnaryOperator;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Puts the mask in place of each personal value that the statement returns.
 *
 * <p>{@code SELECT id, '***' AS email FROM (SELECT id, email FROM people)}
 *
 * <p>Inner queries keep the real values, so that a count over them is right.
 */
public record MaskOutputs() implements Rewrite {
  private static final Expr MASK = new Expr.Text("***");

  @Override
  public Query apply(Query query, Analysis analysis) {
    UnaryOperator<Expr> masked = value -> analysis.concealed(value).isPresent() ? MASK : value;
    return query.mapSelects(select -> select.withItems(Query.Item.mapAll(select.items(), masked)));
  }
}
