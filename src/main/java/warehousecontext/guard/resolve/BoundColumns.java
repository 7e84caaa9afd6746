package warehousecontext.guard.resolve;

import java.util.List;
import java.util.Optional;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Expr;

/**
 * What the resolved columns of a statement hold, and which uses of them show no value. The resolver
 * and the PII check ask the same questions here, so that they cannot disagree.
 */
public interface BoundColumns {
  Relation relation(int id);

  default Field field(Expr.Column column) {
    return relation(column.relation()).field(column.name());
  }

  /** A personal or hidden column that {@code value} shows, if {@code value} is just a column. */
  default Optional<Origin> concealed(Expr value) {
    return ofColumn(value).flatMap(Provenance::concealed);
  }

  /** The one stored column that {@code value} is an unchanged copy of. */
  default Optional<Origin> copyOf(Expr value) {
    return ofColumn(value).flatMap(Provenance::copyOf);
  }

  /** Whether {@code value} is just a column that holds stored values as they are. */
  default boolean isUnchanged(Expr value) {
    return ofColumn(value).filter(Provenance::verbatim).isPresent();
  }

  /** Whether {@code value} is just a column that may be matched. */
  default boolean isMatchable(Expr value) {
    return ofColumn(value).filter(Provenance::isMatchable).isPresent();
  }

  /** Whether a condition only asks if an unchanged column is null. */
  default boolean testsForNull(List<Expr> condition) {
    return Conditions.testedForNull(condition).filter(this::isUnchanged).isPresent();
  }

  /** Whether a condition only asks if columns that may be matched are the same. */
  default boolean matches(List<Expr> condition) {
    return Conditions.matches(condition, this::isMatchable);
  }

  private Optional<Provenance> ofColumn(Expr value) {
    return value.unwrapped() instanceof Expr.Column column
        ? Optional.of(field(column).provenance())
        : Optional.empty();
  }
}
