package warehousecontext.guard.privacy;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Finds the personal columns of a UNION ALL whose values nothing can read, so that each branch can
 * give the mask and no value is converted to another's type.
 *
 * <p>{@code SELECT last_name AS path … UNION ALL SELECT r.path || ' > ' || e.last_name …}
 *
 * <p>Only an unchanged column may be counted, matched or tested for null. With a concatenation or a
 * cast in one branch, it can only be passed on and masked.
 */
public record IdleColumns(Analysis analysis) {
  /** The union with {@code standIn} for each value of those columns but a bare NULL. */
  public Query.Compound replaced(Query.Compound union, Expr standIn) {
    Set<Integer> idle = positions(union);
    Query replaced =
        Query.of(union)
            .mapSelects(
                select ->
                    select.withItems(
                        IntStream.range(0, select.items().size())
                            .mapToObj(i -> item(select.items().get(i), idle.contains(i), standIn))
                            .toList()));
    return (Query.Compound) replaced.body();
  }

  /** The values that {@link #replaced} takes out. */
  List<Expr> values(Query.Compound union) {
    return positions(union).stream().sorted().flatMap(i -> column(union, i).stream()).toList();
  }

  private static Query.Item item(Query.Item item, boolean idle, Expr standIn) {
    return idle && !item.value().equals(Expr.Keyword.NULL)
        ? new Query.Item(standIn, item.alias())
        : item;
  }

  private Set<Integer> positions(Query.Compound union) {
    if (!union.operators().stream().allMatch(Query.SetOperator::appends)
        || !union.branches().stream().allMatch(IdleColumns::comparesNoItems)) {
      return Set.of();
    }
    return IntStream.range(0, Query.of(union).selects().get(0).items().size())
        .filter(i -> isIdle(column(union, i)))
        .boxed()
        .collect(Collectors.toSet());
  }

  private static boolean comparesNoItems(Query branch) {
    return branch.isBareSelect()
        && branch.body() instanceof Query.Select select
        && !select.distinct()
        && !select.groups();
  }

  private static List<Expr> column(Query.Compound union, int position) {
    return Query.of(union).selects().stream().map(s -> s.items().get(position).value()).toList();
  }

  /** One value must be personal with no cast around it, for an ORDER BY of it to be refused. */
  private boolean isIdle(List<Expr> values) {
    Concatenations concatenations = new Concatenations(analysis);
    return values.stream().anyMatch(concatenations::isWhole)
        && values.stream().anyMatch(this::isChanged)
        && values.stream()
            .map(Expr::uncast)
            .allMatch(value -> value.equals(Expr.Keyword.NULL) || concatenations.isWhole(value));
  }

  private boolean isChanged(Expr value) {
    return !analysis.isUnchanged(value) && !value.unwrapped().equals(Expr.Keyword.NULL);
  }
}
