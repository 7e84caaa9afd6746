package warehousecontext.guard.suspects;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/**
 * Gives a subquery the CTEs that it reads from around it, so that it can run alone. Without one, a
 * table of the same name would be read. It relies on a resolved statement's CTEs all being named
 * differently.
 */
final class OuterCtes extends Rewriter {
  private final Map<String, Query.Cte> outside = new HashMap<>();

  /** Each comes after those that it reads. */
  private final List<Query.Cte> needed = new ArrayList<>();

  private OuterCtes(Query statement) {
    new Rewriter() {
      @Override
      public Query query(Query query) {
        query.with().forEach(cte -> outside.put(cte.name().text(), cte));
        return super.query(query);
      }
    }.query(statement);
  }

  static Query addedTo(Query subquery, Query statement) {
    OuterCtes ctes = new OuterCtes(statement);
    ctes.query(subquery);
    ctes.needed.addAll(subquery.with());
    return subquery.withCtes(ctes.needed);
  }

  @Override
  public Query query(Query query) {
    query.with().forEach(own -> outside.remove(own.name().text()));
    return super.query(query);
  }

  @Override
  public From from(From from) {
    Query.Cte cte = from instanceof From.CteName read ? outside.remove(read.name()) : null;
    if (cte != null) {
      query(cte.query());
      needed.add(cte);
    }
    return super.from(from);
  }
}
