package warehousecontext.guard.rewrite;

import java.util.List;
import warehousecontext.guard.privacy.PiiUse;
import warehousecontext.guard.privacy.Use;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Query;

/**
 * Keeps the columns that a statement matches from deciding the order of its rows. A warehouse
 * groups and joins by sorting or hashing, so rows then come in an order that tells of those values.
 *
 * <p>{@code SELECT min(id) FROM people GROUP BY email} gains {@code ORDER BY 1}
 *
 * <p>Wherever an order could show, its ties are broken by open values, or else the query is
 * refused.
 */
public record SettleMatches(List<PiiUse> uses) implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    return uses.stream().anyMatch(use -> use.use() == Use.MATCHED)
        ? new MatchedTies(analysis).result(query)
        : query;
  }
}
