package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.semantic.Formula.Cumulative;
import warehousecontext.catalog.semantic.Formula.Offset;
import warehousecontext.catalog.semantic.Formula.Simple;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.Span;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;

/** Aggregates a metric over a window that ends at each period. */
record Cumulatives(Planner planner) {
  /** It is computed at its finest grain, and a longer period then takes one of those values. */
  Value plan(
      MetricDefinition metric, Cumulative cumulative, Request request, @Nullable Offset offset) {
    Simple base = cumulative.base();
    OwnTime ownTime = planner.ownTime(base);
    if (ownTime.timed(request.keys()).isEmpty()) {
      if (cumulative.window() != null
          || cumulative.toDate() != null
          || !ownTime.timed(request.filters()).isEmpty()) {
        throw new Refusal(
            Refusal.Code.UNSUPPORTED,
            "It accumulates up to each period, so group it by metric_time.");
      }
      return planner.simple(metric, base, request, offset, new Timing.Own()).withoutFill();
    }
    Optional<Expr> own =
        request.keys().stream()
            .filter(key -> ownTime.period(key).equals(Optional.of(ownTime.grain())))
            .findFirst();
    Expr finest = own.orElse(Dimensions.metricTime(ownTime.grain()));
    Timing timing = new Timing.Accumulated(cumulative.window(), cumulative.toDate());
    Value each = planner.simple(metric, base, request.andBy(finest), offset, timing);
    return own.isPresent()
        ? each.withoutFill()
        : periodValue(metric.name(), cumulative.periodValue(), each, request.keys(), finest);
  }

  /** Makes each row count in every period whose window holds it. */
  void accumulate(Rows rows, OwnTime ownTime, Timing.Accumulated timing) {
    Grain grain = ownTime.grain();
    Stage periods = rows.aliased(planner.spines.periods(ownTime, grain));
    Expr end = planner.stages.key(periods, Dimensions.metricTime(grain));
    List<Expr> on = new ArrayList<>(inWindow(rows.ownTime(grain), end, grain, timing.window()));
    Grain toDate = timing.toDate();
    if (toDate != null) {
      Expr start = planner.metrics.functions.truncate(end, toDate);
      on.add(Trees.infix(rows.ownTime(grain), ">=", start));
    }
    rows.countIn(periods, end, on);
  }

  /** The conditions for a period to be in the window whose last period is {@code end}. */
  List<Expr> inWindow(Expr period, Expr end, Grain grain, @Nullable Span window) {
    Expr notLater = Trees.infix(period, "<=", end);
    if (window == null) {
      return List.of(notLater);
    }
    Grain unit =
        window
            .grain()
            .orElseThrow(
                () -> new Refusal(Refusal.Code.UNSUPPORTED, "Its window needs a standard grain."));
    Expr start = planner.metrics.functions.before(end, grain, window.count(), unit);
    return List.of(notLater, Trees.infix(period, ">", start));
  }

  private Value periodValue(
      String name, Cumulative.PeriodValue which, Value each, List<Expr> keys, Expr finest) {
    Stages stages = planner.stages;
    Functions functions = planner.metrics.functions;
    Stage inner = each.stage();
    List<Query.Item> items = stages.keyItems(keys, key -> stages.key(inner, key));
    List<Expr> group = items.stream().map(Query.Item::value).toList();
    Sort order =
        new Sort(stages.key(inner, finest), which == Cumulative.PeriodValue.LAST ? "DESC" : "");
    boolean average = which == Cumulative.PeriodValue.AVERAGE;
    Expr value =
        average
            ? functions.call("avg", each.expr())
            : Functions.over(functions.call("first_value", each.expr()), group, order);
    String column = stages.add(items, value, name);
    Stage stage =
        stages.stage(
            "by_period",
            average
                ? Trees.grouped(items, inner.from(), List.of(), keys.size())
                : Trees.distinct(items, inner.from(), List.of()));
    return new Value(stage, stage.column(column));
  }
}
