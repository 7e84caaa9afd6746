package warehousecontext.guard.rewrite;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/**
 * Reads each table whose computed columns are used through a subquery that has them.
 *
 * <p>{@code FROM (SELECT c.id, split_part(c.email, '@', 2) AS domain FROM customers AS c) AS c}
 *
 * <p>Written in place, a definition would not be null in a row that an outer join made up.
 */
public record ComputeColumns() implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    if (analysis.computed().isEmpty()) {
      return query;
    }
    Set<Expr.Column> used = new LinkedHashSet<>();
    Rewriter.collecting(Expr.Column.class, used).query(query);
    return new Rewriter() {
      @Override
      public From from(From from) {
        return from instanceof From.Bound table && table.source() instanceof From.Stored
            ? extended(table, used, analysis.computed())
            : super.from(from);
      }
    }.query(query);
  }

  private static From extended(
      From.Bound table, Set<Expr.Column> used, Map<Expr.Column, Expr> computed) {
    List<Expr.Column> own =
        used.stream().filter(column -> column.relation() == table.relation()).toList();
    if (own.stream().noneMatch(computed::containsKey)) {
      return table;
    }
    List<Query.Item> items =
        own.stream()
            .map(
                column ->
                    new Query.Item(
                        computed.getOrDefault(column, column), Identifier.exact(column.name())))
            .toList();
    return new From.Bound(
        new From.Derived(Query.of(Query.Select.of(items, table))), table.relation(), List.of());
  }
}
