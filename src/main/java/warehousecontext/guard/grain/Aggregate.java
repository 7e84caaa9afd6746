package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * A call whose value changes when a row is repeated.
 *
 * @param metric the one whose definition it is part of, unless it is a window over that
 */
record Aggregate(Call call, @Nullable Measure metric) {

  /** Those of one SELECT and its ORDER BY. */
  static List<Aggregate> in(Query query) {
    Query.Select select = (Query.Select) query.body();
    List<Aggregate> found = new ArrayList<>();
    Stream.of(
            select.values().stream(),
            Stream.ofNullable(select.having()),
            Stream.ofNullable(select.qualify()),
            query.orderBy().stream().map(Sort::key))
        .flatMap(expressions -> expressions)
        .forEach(expression -> collect(expression, null, found));
    return found;
  }

  private static void collect(Expr expr, @Nullable Measure metric, List<Aggregate> found) {
    if (expr instanceof Call call) {
      boolean seesRepeats = call.aggregates() ? !call.has(Flag.IGNORES_REPEATS) : isWatched(call);
      if (seesRepeats && !call.arguments().distinct()) {
        found.add(new Aggregate(call, call.over() == null ? metric : null));
      }
      if (call.aggregates()) {
        return;
      }
    }
    Measure outermost = metric == null && expr instanceof Measure measure ? measure : metric;
    expr.children().forEach(child -> collect(child, outermost, found));
  }

  /** Whether it is a total, a count or an average, which are the ones to warn of. */
  static boolean isWatched(Call call) {
    return Stream.of(Flag.SUMS, Flag.COUNTS, Flag.COUNTS_TESTS, Flag.AVERAGES).anyMatch(call::has);
  }
}
