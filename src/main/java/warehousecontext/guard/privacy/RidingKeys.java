package warehousecontext.guard.privacy;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import warehousecontext.guard.grain.DecidedValues;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;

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

  /**
   * A SELECT DISTINCT as the GROUP BY that it equals, if a personal item then rides along; any
   * other SELECT as it is.
   *
   * <p>{@code SELECT DISTINCT id, email} becomes {@code SELECT id, email … GROUP BY id, email}
   */
  public static Query.Select groupedIfDistinct(
      Query.Select select, List<Sort> order, Analysis analysis) {
    if (!isPlainDistinct(select, order)) {
      return select;
    }
    List<Expr> keys =
        select.values().stream().filter(value -> value.any(Expr.Column.class::isInstance)).toList();
    Query.Select grouped =
        new Query.Select(
            false,
            List.of(),
            select.items(),
            select.from(),
            select.where(),
            keys,
            null,
            null,
            select.windows(),
            select.sample());
    return of(grouped, analysis).stream().allMatch(analysis::isMatchable) ? select : grouped;
  }

  /** Whether each item can be a group key, and nothing else reads the rows. */
  private static boolean isPlainDistinct(Query.Select select, List<Sort> order) {
    return select.distinct()
        && select.distinctOn().isEmpty()
        && select.groupBy().isEmpty()
        && select.having() == null
        && select.qualify() == null
        && select.values().stream().noneMatch(value -> value.any(RidingKeys::cannotBeKey))
        && order.stream().allMatch(sort -> select.values().contains(select.valueOf(sort.key())));
  }

  private static boolean cannotBeKey(Expr part) {
    return part instanceof Expr.Subquery
        || part instanceof Measure
        || (part instanceof Call call
            && (call.function().kind() != SqlFunction.Kind.SCALAR
                || call.has(SqlFunction.Flag.VOLATILE)));
  }
}
