package warehousecontext.guard.rewrite;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Case;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Trait;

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
    Query rest = withKeyedInPlace(query, analysis);
    Set<Expr.Column> used = new LinkedHashSet<>(rest.all(Expr.Column.class));
    return new Rewriter() {
      @Override
      public From from(From from) {
        return from instanceof From.Bound table && table.source() instanceof From.Stored
            ? extended(table, used, analysis.computed())
            : super.from(from);
      }
    }.query(rest);
  }

  /**
   * A table that is grouped by its key is not put in a subquery, where the engine would no longer
   * see that the key decides its other columns. The key then tells the made-up rows.
   *
   * <p>{@code SELECT c.plan, CASE WHEN c.id IS NOT NULL THEN split_part(…) END … GROUP BY c.id}
   */
  private static Query withKeyedInPlace(Query query, Analysis analysis) {
    if (!analysis.dialect().has(Trait.SUBQUERIES_LOSE_KEYS)) {
      return query;
    }
    Map<Expr, Expr> inPlace = new HashMap<>();
    analysis
        .computed()
        .forEach(
            (column, definition) ->
                groupedKey(column.relation(), analysis)
                    .ifPresent(key -> inPlace.put(column, unlessNull(key, definition))));
    return Rewriter.ofExpressions(expr -> inPlace.getOrDefault(expr, expr)).query(query);
  }

  /** One column of a key of this table, if a SELECT groups by all of that key. */
  private static Optional<Expr> groupedKey(int relation, Analysis analysis) {
    List<Expr> groupKeys =
        analysis.selects().stream()
            .flatMap(query -> query.selects().stream())
            .flatMap(select -> select.groupKeys().stream())
            .toList();
    return Stream.ofNullable(analysis.relation(relation).table())
        .flatMap(table -> table.storage().layout().rowKeys().stream())
        .map(key -> key.stream().<Expr>map(name -> new Expr.Column(relation, name)).toList())
        .filter(groupKeys::containsAll)
        .flatMap(List::stream)
        .findFirst();
  }

  private static Expr unlessNull(Expr key, Expr value) {
    Expr present = Expr.Chain.of(key, Operator.postfix("IS NOT NULL"));
    return new Case(null, List.of(new Case.When(present, value)), null);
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
