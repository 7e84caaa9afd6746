package warehousecontext.guard.grain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Keeps the empty rows of an outer join out of a metric. The table's own rows are those in which
 * its join column is not null.
 *
 * <p>Under {@code customers c LEFT JOIN orders o ON o.customer_id = c.id}, a metric {@code
 * count(*)} of orders becomes {@code count(o.customer_id)}
 */
public final class PaddedMetrics extends Rewriter {
  private final Map<Integer, Expr> joinColumns = new HashMap<>();

  private PaddedMetrics() {}

  /** The same analysis, unless a metric's table is on the optional side of a join. */
  public static Analysis leaveOutEmptyRows(Analysis analysis) {
    if (!analysis.calls(Flag.METRIC)) {
      return analysis;
    }
    PaddedMetrics pass = new PaddedMetrics();
    for (Query query : analysis.selects()) {
      pass.findJoinColumns(((Query.Select) query.body()).from());
    }
    return pass.joinColumns.isEmpty() ? analysis : analysis.withQuery(pass.query(analysis.query()));
  }

  private void findJoinColumns(@Nullable From from) {
    if (!(from instanceof From.Join join)) {
      return;
    }
    findJoinColumns(join.left());
    findJoinColumns(join.right());
    From optional = join.kind() == From.Join.Kind.LEFT ? join.right() : join.left();
    Expr on = join.on();
    if (on == null
        || join.kind().keepsLeft() == join.kind().keepsRight()
        || join.kind().picksNearest()
        || !(optional instanceof From.Bound bound)) {
      return;
    }
    for (Expr condition : on.conjuncts()) {
      List<Expr> parts = condition.children();
      if (condition instanceof Expr.Chain
          && parts.size() == 3
          && Operator.means(parts.get(1), Operator.Meaning.EQUALS)) {
        parts.stream()
            .filter(side -> side instanceof Expr.Column c && c.relation() == bound.relation())
            .forEach(column -> joinColumns.putIfAbsent(bound.relation(), column));
      }
    }
  }

  @Override
  public Expr expr(Expr expr) {
    Expr present = expr instanceof Measure measure ? joinColumns.get(measure.relation()) : null;
    return present == null ? super.expr(expr) : overOwnRows(expr, present);
  }

  private static Expr overOwnRows(Expr expr, Expr present) {
    if (!(expr instanceof Call call) || !call.aggregates()) {
      return expr.map(part -> overOwnRows(part, present));
    }
    boolean skipsNulls =
        Stream.of(Flag.COUNTS, Flag.SUMS, Flag.AVERAGES, Flag.IGNORES_REPEATS).anyMatch(call::has);
    if (!skipsNulls
        || call.values().size() != 1
        || !call.groupOrder().keys().isEmpty()
        || !InflatedMetrics.countsEmptyRows(call)) {
      return call;
    }
    Expr value = call.values().get(0);
    Expr isOwn = Expr.Chain.of(present, Operator.postfix("IS NOT NULL"));
    boolean star = value instanceof Expr.Atom atom && atom.text().equals("*");
    return call.withValues(
        List.of(star ? present : new Case(null, List.of(new Case.When(isOwn, value)), null)));
  }
}
