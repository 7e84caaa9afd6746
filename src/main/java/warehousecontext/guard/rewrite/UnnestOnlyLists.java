package warehousecontext.guard.rewrite;

import java.util.List;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;

/**
 * Takes a whole slice of what a select list unnests, so that the warehouse accepts only a list.
 *
 * <p>{@code SELECT unnest(x[:])}
 *
 * <p>A struct would become one column for each field, and shift the columns that were checked.
 */
public record UnnestOnlyLists() implements Rewrite {
  private static final Expr WHOLE_SLICE =
      new Expr.Enclosed(Expr.Enclosed.Brackets.SUBSCRIPT, List.of(Operator.infix(":")));

  @Override
  public Query apply(Query query, Analysis analysis) {
    return analysis.calls(SqlFunction.Flag.SLICED)
        ? Rewriter.ofExpressions(UnnestOnlyLists::sliced).query(query)
        : query;
  }

  private static Expr sliced(Expr expr) {
    return expr instanceof Call call && call.has(SqlFunction.Flag.SLICED)
        ? call.withValues(
            Expr.mapAll(call.values(), list -> Expr.Chain.of(list.asOperand(), WHOLE_SLICE)))
        : expr;
  }
}
