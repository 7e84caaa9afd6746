package warehousecontext.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns listed values into columns: one for each value and aggregate.
 *
 * <p>{@code sales PIVOT (sum(amount) FOR quarter IN ('Q1', 'Q2'))}
 *
 * @param source once resolved, a subquery that names each visible column, since the warehouse
 *     groups by all that the pivot does not use
 * @param groups the columns of GROUP BY; once resolved, all those that it groups by
 * @param whenNull the value of {@code DEFAULT ON NULL}
 */
public record Pivot(
    From source,
    List<Query.Item> aggregates,
    List<Axis> axes,
    List<Expr> groups,
    @Nullable Expr whenNull)
    implements From {

  /** {@code key IN (values)}. Several keys, and each of their values, are a row in parentheses. */
  public record Axis(Expr key, List<Query.Item> values) {}

  @Override
  public <R> R accept(FromVisitor<R> visitor) {
    return visitor.pivot(this);
  }

  @Override
  public From map(Rewriter change) {
    return new Pivot(
        change.from(source),
        Query.Item.mapAll(aggregates, change::expr),
        axes.stream()
            .map(
                axis ->
                    new Axis(change.expr(axis.key), Query.Item.mapAll(axis.values, change::expr)))
            .toList(),
        Expr.mapAll(groups, change::expr),
        Expr.mapIfAny(whenNull, change::expr));
  }
}
