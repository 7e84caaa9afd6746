package warehousecontext.sql;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a window covers: {@code ROWS BETWEEN 2 PRECEDING AND CURRENT ROW}.
 *
 * @param end null if only the start is written
 * @param exclusion such as {@code EXCLUDE TIES}, or empty
 */
public record Frame(Unit unit, Bound start, @Nullable Bound end, String exclusion) {
  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** The words of a bound. Only {@code PRECEDING} and {@code FOLLOWING} have an offset. */
  public enum Edge {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** One end of a frame. */
  public record Bound(@Nullable Expr offset, Edge edge) {
    Bound map(UnaryOperator<Expr> change) {
      return new Bound(Expr.mapIfAny(offset, change), edge);
    }
  }

  Frame map(UnaryOperator<Expr> change) {
    return new Frame(unit, start.map(change), end == null ? null : end.map(change), exclusion);
  }
}
