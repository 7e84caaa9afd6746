package warehousecontext.guard.privacy;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import warehousecontext.guard.grain.DecidedValues;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Finds the personal group keys that split no group, because the other keys include a key of their
 * table.
 *
 * <p>{@code GROUP BY c.id, c.email}
 */
public final class RidingKeys {
  private RidingKeys() {}

  /** Each is a personal column or a concatenation of some. */
  public static Set<Expr> of(Query.Select select, Analysis analysis) {
    Concatenations concatenations = new Concatenations(analysis);
    List<Expr> keys = select.groupKeys();
    Set<Expr> personal = new LinkedHashSet<>(keys);
    personal.removeIf(key -> analysis.concealed(key).isEmpty() && !concatenations.isPersonal(key));
    if (personal.isEmpty()
        || personal.containsAll(keys)
        || keys.stream().anyMatch(Expr.Grouping.class::isInstance)) {
      return Set.of();
    }
    List<Expr> open = keys.stream().filter(key -> !personal.contains(key)).toList();
    DecidedValues decided = new DecidedValues(analysis, select, open);
    personal.removeIf(key -> !decided.decides(key));
    return personal;
  }
}
