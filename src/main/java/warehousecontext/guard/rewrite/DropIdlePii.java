package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import warehousecontext.guard.privacy.Concatenations;
import warehousecontext.guard.privacy.IdleColumns;
import warehousecontext.guard.privacy.PiiUse;
import warehousecontext.guard.privacy.RidingKeys;
import warehousecontext.guard.privacy.Use;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * Takes out the personal values that no result depends on: keys that only ride along in a GROUP BY,
 * and concatenations and {@link IdleColumns}, which can only be masked.
 *
 * <p>{@code SELECT id, a || b AS who … GROUP BY id, a, b} becomes {@code SELECT id, '***' … GROUP
 * BY id}
 *
 * <p>Left in, a key would decide the order of the groups, and split them if the table's key is
 * false.
 */
public final class DropIdlePii extends Rewriter {
  private final Analysis analysis;

  private DropIdlePii(Analysis analysis) {
    this.analysis = analysis;
  }

  /** The analysis of the statement without those values. */
  public static Analysis from(Analysis analysis, List<PiiUse> uses) {
    if (uses.stream().noneMatch(use -> use.use() == Use.RIDING || use.use() == Use.CONCATENATED)) {
      return analysis;
    }
    return analysis.withQuery(new DropIdlePii(analysis).query(analysis.query()));
  }

  @Override
  public Query query(Query part) {
    if (part.body() instanceof Query.Select select) {
      Query.Select grouped = RidingKeys.groupedIfDistinct(select, part.orderBy(), analysis);
      return super.query(dropped(part, grouped));
    }
    Query.Compound union = (Query.Compound) part.body();
    return super.query(part.withBody(new IdleColumns(analysis).replaced(union, MaskOutputs.MASK)));
  }

  private Query dropped(Query query, Query.Select select) {
    Concatenations concatenations = new Concatenations(analysis);
    Set<Expr> riding = RidingKeys.of(select, analysis);
    List<Expr> keys = new ArrayList<>(select.groupBy());
    keys.removeIf(key -> riding.contains(select.valueOf(key.unwrapped()).unwrapped()));
    SqlFunction min = analysis.dialect().function("min", SqlFunction.Kind.AGGREGATE).orElseThrow();
    // Where bare columns follow a lone min or max, a second one would change their row.
    boolean folds = !riding.isEmpty() && !analysis.dialect().has(Trait.BARE_COLUMNS);
    List<Expr> written = select.groupKeys();
    List<Query.Item> items =
        Query.Item.mapAll(
            select.items(), value -> concatenations.isPersonal(value) ? MaskOutputs.MASK : value);
    Query masked = query.withBody(select.withItems(items).withGroupBy(keys));
    return folds ? masked.mapAfterGrouping(value -> folded(value, written, riding, min)) : masked;
  }

  /** A column that is no longer a key is read as the one value that its group has. */
  private static Expr folded(Expr value, List<Expr> keys, Set<Expr> riding, SqlFunction min) {
    if (value instanceof Expr.Column && riding.contains(value)) {
      return Call.of(min, value);
    }
    boolean staysKey = keys.contains(value) && !riding.contains(value);
    return staysKey || (value instanceof Call call && call.aggregates())
        ? value
        : value.map(part -> folded(part, keys, riding, min));
  }
}
