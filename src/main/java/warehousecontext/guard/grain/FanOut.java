package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Warning;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Window;

/**
 * Finds aggregates over rows that a join repeats. A false alarm teaches an agent to ignore
 * warnings, so a plain aggregate is reported only if the keys show the repeat. A metric is a
 * promise, so it is refused unless the keys rule the repeat out.
 */
public final class FanOut {
  private static final int MOST_WARNINGS = 3;
  private static final Expr ZERO = new Expr.Numeral("0");

  /** A call whose value changes when a row is repeated, and the metric that it is part of. */
  private record Aggregate(Call call, @Nullable Measure metric) {}

  private final Analysis analysis;
  private final Effort effort = new Effort();
  private final Set<String> messages = new LinkedHashSet<>();

  private FanOut(Analysis analysis) {
    this.analysis = analysis;
  }

  /** The warnings for the whole statement; throws a {@link Refusal} for an inflated metric. */
  public static List<Warning> check(Analysis analysis) {
    FanOut fanOut = new FanOut(analysis);
    analysis.selects().forEach(fanOut::checkSelect);
    return fanOut.messages.stream().map(message -> new Warning("fan_out", message)).toList();
  }

  private void checkSelect(Query query) {
    Query.Select select = (Query.Select) query.body();
    if (select.from() instanceof From.Bound only && only.source() instanceof From.Stored) {
      return;
    }
    List<Aggregate> aggregates = new ArrayList<>();
    Stream.of(
            select.values().stream(),
            Stream.ofNullable(select.having()),
            Stream.ofNullable(select.qualify()),
            query.orderBy().stream().map(Sort::key))
        .flatMap(expressions -> expressions)
        .forEach(expression -> collect(expression, null, aggregates));
    if (!aggregates.isEmpty()) {
      checkAggregates(select, aggregates);
    }
  }

  private static void collect(Expr expr, @Nullable Measure metric, List<Aggregate> found) {
    if (expr instanceof Call call) {
      boolean seesRepeats = call.aggregates() ? !call.has(Flag.IGNORES_REPEATS) : isWatched(call);
      if (seesRepeats && !call.arguments().distinct()) {
        found.add(new Aggregate(call, metric));
      }
      if (call.aggregates()) {
        return;
      }
    }
    Measure outermost = metric == null && expr instanceof Measure measure ? measure : metric;
    expr.children().forEach(child -> collect(child, outermost, found));
  }

  /** Whether it is a total or an average, which are the ones to warn of. */
  private static boolean isWatched(Call call) {
    return Stream.of(Flag.SUMS, Flag.COUNTS, Flag.COUNTS_TESTS, Flag.AVERAGES).anyMatch(call::has);
  }

  private void checkAggregates(Query.Select select, List<Aggregate> aggregates) {
    JoinReader joins = new JoinReader(analysis, select, effort);
    if (joins.graph.nodes.size() < 2) {
      return;
    }
    Set<Slot> group = joins.groupSlots();
    // A window over groups sees no joined rows.
    boolean grouped = select.groups();
    for (Aggregate aggregate : aggregates) {
      Call call = aggregate.call;
      Window window = call.over();
      if (aggregate.metric != null && window == null) {
        InflatedMetrics.refuse(aggregate.metric, call, joins, group);
      } else if (isWatched(call) && messages.size() < MOST_WARNINGS) {
        if (!countsRows(call, joins)) {
          if (window == null || !grouped) {
            warnIfRepeated(call, select, joins, group);
          }
        } else if (window == null) {
          warnIfCombinations(call, select, joins, group);
        }
      }
    }
  }

  private static List<Expr> inputs(Call call) {
    return Stream.concat(call.values().stream(), call.groupOrder().keys().stream().map(Sort::key))
        .toList();
  }

  private static boolean countsRows(Call call, JoinReader joins) {
    return call.has(Flag.COUNTS_TESTS)
        || inputs(call).stream()
            .allMatch(input -> joins.isMark(input) || joins.slots(input).isEmpty());
  }

  /** A count is right as long as it counts the rows of any one of the tables. */
  private void warnIfCombinations(
      Call call, Query.Select select, JoinReader joins, Set<Slot> group) {
    if (!repeatsAll(joins.graph, group)) {
      return;
    }
    Expr value = call.values().isEmpty() ? ZERO : call.values().get(0);
    List<Outcome> outcomes = Outcome.of(value);
    Expr test = call.has(Flag.COUNTS_TESTS) ? value : null;
    JoinReader narrowed =
        narrowed(select, call, outcomes.isEmpty() ? test : outcomes.get(0).condition());
    if (repeatsAll(narrowed.graph, narrowed.groupSlots())) {
      messages.add(
          call.function().name()
              + " counts combinations of rows, since the joins repeat the rows of every table."
              + " Use count(DISTINCT key), or aggregate each table in a subquery before"
              + " joining.");
    }
  }

  private static boolean repeatsAll(JoinGraph graph, Set<Slot> group) {
    return graph.nodes.stream().allMatch(n -> graph.fix(Set.of(n), group).repeats().isPresent());
  }

  /** A CASE is judged by its results, and only over the rows that its conditions let through. */
  private void warnIfRepeated(Call call, Query.Select select, JoinReader joins, Set<Slot> group) {
    List<Expr> inputs = inputs(call);
    List<Outcome> amounts =
        Outcome.of(inputs.get(0)).stream()
            .filter(outcome -> !joins.isMark(outcome.result()))
            .toList();
    // The condition of an ELSE is not worked out, and it may be what picks one row.
    boolean chosen = !amounts.isEmpty() && amounts.stream().allMatch(b -> b.condition() != null);
    Expr amount = new Expr.Chain(chosen ? amounts.stream().map(Outcome::result).toList() : inputs);
    Optional<String> warning = repeated(call, amount, joins, group);
    if (warning.isPresent() && (chosen || call.filter() != null || call.over() != null)) {
      JoinReader narrowed = narrowed(select, call, chosen ? amounts.get(0).condition() : null);
      Window window = call.over();
      Set<Slot> part =
          window == null ? narrowed.groupSlots() : narrowed.groupSlots(window.partitionBy());
      warning = repeated(call, amount, narrowed, part);
    }
    warning.ifPresent(messages::add);
  }

  private JoinReader narrowed(Query.Select select, Call call, @Nullable Expr condition) {
    JoinReader joins = new JoinReader(analysis, select, effort);
    joins.assume(call.filter());
    joins.assume(condition);
    return joins;
  }

  private static Optional<String> repeated(
      Call call, Expr amount, JoinReader joins, Set<Slot> group) {
    String function = call.function().name();
    Set<Slot> read = joins.slots(amount);
    boolean averages = call.has(Flag.AVERAGES);
    if (read.isEmpty()
        || (averages && read.stream().allMatch(joins.graph.fix(Set.of(), group)::has))) {
      return Optional.empty();
    }
    Set<Node> own = JoinGraph.nodesOf(read);
    JoinGraph.Fixed fixed = joins.graph.fix(own, group);
    String opening =
        function
            + " over "
            + own.iterator().next().name
            + " is probably wrong: the join repeats each of its rows once for each ";
    return fixed
        .repeats()
        .map(
            many ->
                "matching row of %s. Aggregate %<s in a subquery before joining, or filter with EXISTS."
                    .formatted(many.name))
        .or(
            () ->
                fixed
                    .crossed()
                    .map(
                        many ->
                            "row of %s. Join %<s on a condition, group by it, or leave it out."
                                .formatted(many.name)))
        .map(opening::concat);
  }
}
