package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Formula.Conversion;
import warehousecontext.catalog.semantic.Formula.Cumulative;
import warehousecontext.catalog.semantic.Formula.Offset;
import warehousecontext.catalog.semantic.Formula.Simple;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.SqlFunction;

/**
 * Plans the metrics of one SELECT. Each is aggregated at its own table, by the keys asked for, and
 * only then put beside the others, so that no join can repeat its rows.
 */
final class Planner {
  private static final Timing OWN = new Timing.Own();

  final Metrics metrics;
  final PlanBudget budget;
  final Stages stages;
  final Spines spines;
  final Offsets offsets;
  final Scans scans;
  private final Functions functions;
  private final Set<Expr> definedFilters = new HashSet<>();
  private int depth;

  Planner(Metrics metrics, PlanBudget budget) {
    this.budget = budget;
    this.metrics = metrics;
    this.functions = metrics.functions;
    this.stages = new Stages(functions, budget);
    this.spines = new Spines(metrics, stages);
    this.offsets = new Offsets(metrics, stages, spines);
    this.scans = new Scans(this);
  }

  /** A metric for each group of the request, read at an earlier period if there is an offset. */
  Value plan(MetricDefinition metric, Request request, @Nullable Offset offset) {
    budget.spendOnMetric(request);
    try {
      Metrics.refuseIfTooDeep(++depth);
      Formula formula = metric.formula();
      if (offset != null || formula instanceof Cumulative) {
        // A definition's own filters are meant to choose rows, from all of history.
        new OwnTime(metrics, metrics.sources(metric))
            .refuseOwnColumn(request.withoutFilters(definedFilters));
      }
      if (formula instanceof Simple simple) {
        return simple(metric, simple, request, offset, OWN);
      }
      if (formula instanceof Cumulative cumulative) {
        Request filtered = request.andWhere(filters(metric, formula.filters()));
        return new Cumulatives(this).plan(metric, cumulative, filtered, offset);
      }
      return offset == null
          ? composite(metric, request)
          : offsets.moveGroups(
              new OwnTime(metrics, metrics.sources(metric)),
              request,
              offset,
              r -> composite(metric, r));
    } finally {
      depth--;
    }
  }

  private Value composite(MetricDefinition metric, Request asked) {
    Formula formula = metric.formula();
    Request request = asked.andWhere(filters(metric, formula.filters()));
    if (formula instanceof Formula.OverTable own) {
      return overTable(metric, own, request);
    }
    if (formula instanceof Conversion conversion) {
      return conversion(metric, conversion, request);
    }
    if (formula instanceof Formula.Unreadable unreadable) {
      throw new Refusal(Refusal.Code.UNSUPPORTED, "In dbt's manifest, " + unreadable.reason());
    }
    List<Value> inputs = new ArrayList<>();
    for (Formula.Input input : formula.inputs()) {
      Request filtered = request.andWhere(filters(metric, input.filters()));
      inputs.add(plan(metrics.ofDbt(input.metric()), filtered, input.offset()));
    }
    Stages.Combined all = combine(inputs, request);
    if (!(formula instanceof Formula.Derived derived)) {
      return new Value(all.stage(), functions.ratio(all.values().get(0), all.values().get(1)));
    }
    List<String> aliases = derived.inputs().stream().map(Formula.Input::alias).toList();
    Expr value =
        Trees.mapNames(
            metrics.definitions.parse(derived.sql()),
            metrics.dialect,
            name -> {
              int index = aliases.indexOf(Words.lower(name.last().text()));
              if (index < 0) {
                throw new Refusal(
                    Refusal.Code.UNKNOWN_COLUMN, name.last() + " is not one of its inputs.");
              }
              return all.values().get(index);
            });
    return stages.settled(new Value(all.stage(), value.unwrapped()), request.keys());
  }

  Value simple(
      MetricDefinition metric,
      Simple simple,
      Request asked,
      @Nullable Offset offset,
      Timing timing) {
    List<Expr> own = filters(metric, simple.filters());
    Request request = asked.andWhere(own);
    OwnTime ownTime = ownTime(simple);
    Function<Request, Value> scan = wanted -> scans.simple(metric.name(), simple, wanted, timing);
    Value value;
    if (offset == null) {
      value = scan.apply(request);
    } else if (!timing.equals(OWN) || offsets.movesGroups(ownTime, request, offset)) {
      value = offsets.moveGroups(ownTime, request, offset, scan);
    } else {
      value = scans.simple(metric.name(), simple, request, new Timing.Shifted(offset));
    }
    return completed(value, simple, ownTime, asked, own);
  }

  /** Adds the periods that have no rows, and fills nulls, where the definition asks for that. */
  private Value completed(
      Value value, Simple simple, OwnTime ownTime, Request asked, List<Expr> own) {
    Value whole = simple.everyPeriod() ? spines.everyPeriod(value, ownTime, asked, own) : value;
    return new Value(whole.stage(), functions.filled(whole.expr(), simple.fill()), simple.fill());
  }

  private Value conversion(MetricDefinition metric, Conversion conversion, Request request) {
    Simple base = conversion.base();
    List<Expr> own = filters(metric, base.filters());
    Value credited =
        new Conversions(this).credited(metric.name(), conversion, request.andWhere(own));
    Stages.Combined both =
        combine(
            List.of(
                completed(credited, conversion.conversion(), ownTime(base), request, own),
                simple(metric, base, request, null, OWN)),
            request);
    Expr count = both.values().get(0);
    return new Value(
        both.stage(), conversion.rate() ? functions.ratio(count, both.values().get(1)) : count);
  }

  /**
   * A metric of the catalog file. Each aggregate in it is taken over its own table, and each {@code
   * MEASURE} over that metric's.
   */
  private Value overTable(MetricDefinition metric, Formula.OverTable formula, Request request) {
    Expr sql = metrics.definitions.parse(formula.text());
    Source source = metrics.source(formula);
    if (metrics.isWarehousesOwn(metric)) {
      return scans.aggregate(metric.name(), sql, source, request, OWN);
    }
    List<Call> calls = Trees.aggregates(sql);
    Trees.mapNames(
        Trees.mapAggregates(sql, call -> Expr.Keyword.NULL),
        metrics.dialect,
        name -> {
          throw new Refusal(
              Refusal.Code.UNSUPPORTED, "It reads " + name.last() + " outside an aggregate.");
        });
    List<Value> parts = new ArrayList<>();
    for (Call call : calls) {
      parts.add(
          call.has(SqlFunction.Flag.METRIC)
              ? plan(metrics.find(call, formula.table()), request, null)
              : scans.aggregate(metric.name(), call, source, request, OWN));
    }
    Stages.Combined all = combine(parts, request);
    Expr value =
        Trees.mapAggregates(sql, call -> all.values().get(calls.indexOf(call)).asOperand());
    return stages.settled(new Value(all.stage(), value.unwrapped()), request.keys());
  }

  private Stages.Combined combine(List<Value> values, Request request) {
    if (values.isEmpty()) {
      throw new Refusal(Refusal.Code.UNSUPPORTED, "It aggregates nothing.");
    }
    return stages.combine(values, request.keys());
  }

  OwnTime ownTime(Simple simple) {
    return new OwnTime(metrics, List.of(metrics.source(simple)));
  }

  /** The conditions in the filters of a metric's definition. */
  private List<Expr> filters(MetricDefinition owner, List<String> templates) {
    Function<Expr.Name, Expr> spelled =
        name -> metrics.dimensions.spelled(name, () -> metrics.defaultGrain(owner));
    PeriodLiterals literals =
        new PeriodLiterals(
            metrics.dialect, name -> metrics.dimensions.period(metrics.sources(owner), name));
    List<Expr> filters =
        templates.stream()
            .map(template -> FilterTemplate.parse(template, metrics.definitions))
            .map(filter -> literals.checked(Trees.mapNames(filter, metrics.dialect, spelled)))
            .flatMap(filter -> filter.conjuncts().stream())
            .toList();
    definedFilters.addAll(filters);
    return filters;
  }
}
