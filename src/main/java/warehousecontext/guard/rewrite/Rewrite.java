package warehousecontext.guard.rewrite;

import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Query;

/** A pass over a query that has been checked. No check sees what it adds. */
public interface Rewrite {
  /**
   * The changed query.
   *
   * @param analysis that of the query before any pass, whose relations keep their numbers
   */
  Query apply(Query query, Analysis analysis);
}
