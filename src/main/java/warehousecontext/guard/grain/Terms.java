package warehousecontext.guard.grain;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Splits a summed value into the amounts that it adds, each as the columns that it reads.
 *
 * <p>{@code i.qty * i.price + o.freight} adds one amount for each item and one for each order, and
 * a join can repeat the second alone.
 */
final class Terms {
  /** What is looked up for each row of another table, and meant to count once for each. */
  private static final Pattern PER_UNIT =
      Pattern.compile("(?i)(?!.*(total|ship|freight|deliver)).*(price|cost|rate).*");

  private final JoinReader joins;

  // What is known of the items of subqueries, each of which many others may read.
  private final IdentityHashMap<JoinReader.Item, List<Set<Slot>>> splits;
  private final IdentityHashMap<JoinReader.Item, Boolean> shares;

  Terms(JoinReader joins) {
    this.joins = joins;
    this.splits = new IdentityHashMap<>();
    this.shares = new IdentityHashMap<>();
  }

  private Terms(JoinReader.Item item, Terms outer) {
    this.joins = item.reader();
    this.splits = outer.splits;
    this.shares = outer.shares;
  }

  private <T> T of(
      JoinReader.Item item,
      IdentityHashMap<JoinReader.Item, T> known,
      BiFunction<Terms, Expr, T> work) {
    T found = known.get(item);
    if (found == null) {
      found = work.apply(new Terms(item, this), item.value());
      known.put(item, found);
    }
    return found;
  }

  /** The amounts in a sum. */
  List<Set<Slot>> split(Expr value) {
    Expr expr = value.unwrapped();
    JoinReader.Item behind = joins.behind(expr);
    if (behind != null) {
      return of(behind, splits, Terms::split);
    }
    List<Expr> varying = expr.children().stream().filter(this::readsColumns).toList();
    if (expr instanceof Expr.Chain chain && Arithmetic.isAll(chain.parts())) {
      List<List<Expr>> products = Arithmetic.products(chain.parts());
      if (products.size() > 1) {
        return varying.stream().allMatch(this::isAmount) ? added(products) : whole(expr);
      }
    }
    boolean scaled =
        varying.size() == 1
            && keepsAmounts(expr)
            && !dividesByComputed(expr)
            && expr.children().stream()
                .filter(part -> !varying.contains(part))
                .noneMatch(this::isShare);
    return scaled ? split(varying.get(0)) : whole(expr);
  }

  /** The value as one amount; or none if it reads no column, or shares one out among rows. */
  List<Set<Slot>> whole(Expr value) {
    return readsColumns(value) && !isShare(value) ? List.of(joins.slots(value)) : List.of();
  }

  private List<Set<Slot>> added(List<List<Expr>> products) {
    List<Set<Slot>> terms =
        products.stream()
            .flatMap(run -> split(Expr.Chain.joining(run)).stream())
            .distinct()
            .toList();
    boolean mixes = JoinGraph.nodesOf(terms.stream().flatMap(Set::stream).toList()).size() > 1;
    return terms.stream().filter(term -> !(mixes && isPerUnit(term))).toList();
  }

  static boolean isPerUnit(Set<Slot> term) {
    return term.size() == 1 && PER_UNIT.matcher(term.iterator().next().column()).matches();
  }

  private boolean readsColumns(Expr value) {
    return !joins.slots(value).isEmpty();
  }

  /** Whether it scales, rounds or fills in its operand, and so leaves a sum a sum. */
  private static boolean keepsAmounts(Expr value) {
    return value instanceof Cast
        || (value instanceof Expr.Chain chain && Arithmetic.isAll(chain.parts()))
        || (value instanceof Call call
            && call.function().kind() == SqlFunction.Kind.SCALAR
            && (call.has(Flag.KEEPS_TYPE) || call.has(Flag.KEEPS_NULL)));
  }

  /** A point in time is none: {@code i.shipped - o.placed} is one amount, and not two. */
  private boolean isAmount(Expr value) {
    return !value.any(
        part ->
            (part instanceof Call && !keepsAmounts(part))
                || (part instanceof Cast cast && Types.isTime(cast.type()))
                || joins.analysis().copyOf(part).stream()
                    .anyMatch(column -> Types.isTime(column.type())));
  }

  /** {@code freight / count(*) OVER (PARTITION BY o.id)} is divided up so as to be repeated. */
  private boolean isShare(Expr value) {
    return value.any(
        part -> {
          JoinReader.Item behind = joins.behind(part);
          return behind != null
              ? of(behind, shares, Terms::isShare)
              : (part instanceof Call call && call.over() != null) || dividesByComputed(part);
        });
  }

  private boolean dividesByComputed(Expr value) {
    List<Expr> parts = value instanceof Expr.Chain chain ? chain.parts() : List.of();
    int sign = parts.indexOf(Operator.infix("/"));
    return sign >= 0 && parts.stream().skip(sign).anyMatch(part -> part.any(this::isComputed));
  }

  private boolean isComputed(Expr value) {
    return value instanceof Expr.Subquery
        || (value instanceof Expr.Column && joins.analysis().copyOf(value).isEmpty());
  }
}
