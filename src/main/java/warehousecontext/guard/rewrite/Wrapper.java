package warehousecontext.guard.rewrite;

import java.util.List;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;

/** Puts a SELECT around a whole statement. */
final class Wrapper {
  private Wrapper() {}

  /** A query of all of {@code query}'s columns, under the same names. */
  static Query around(Query query, Analysis analysis) {
    int relation = analysis.spareRelation();
    List<Query.Item> items =
        query.selects().get(0).items().stream()
            .map(item -> new Query.Item(new Expr.Column(relation, item.name()), item.alias()))
            .toList();
    return Query.of(
        Query.Select.of(items, new From.Bound(new From.Derived(query), relation, List.of())));
  }
}
