package warehousecontext.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns listed columns into rows, each with a label and a value.
 *
 * <p>{@code sales UNPIVOT (amount FOR quarter IN (q1, q2))}
 *
 * @param source once resolved, a subquery that names each visible column
 * @param nulls {@code INCLUDE NULLS}, {@code EXCLUDE NULLS} or empty
 */
public record Unpivot(
    From source,
    String nulls,
    List<Identifier> valueColumns,
    Identifier labelColumn,
    List<Entry> entries)
    implements From {

  /** What makes one row: a value for each value column, and a label if not the columns' names. */
  public record Entry(List<Expr> values, @Nullable Expr label) {}

  @Override
  public <R> R accept(FromVisitor<R> visitor) {
    return visitor.unpivot(this);
  }

  @Override
  public From map(Rewriter change) {
    List<Entry> changed = new ArrayList<>();
    for (Entry entry : entries) {
      changed.add(
          new Entry(
              Expr.mapAll(entry.values, change::expr), Expr.mapIfAny(entry.label, change::expr)));
    }
    return new Unpivot(change.from(source), nulls, valueColumns, labelColumn, changed);
  }
}
