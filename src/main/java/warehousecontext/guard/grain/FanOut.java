package warehousecontext.guard.grain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Window;

/**
 * Finds the sums, averages and counts of one SELECT whose rows the keys show a join to repeat.
 *
 * <p>{@code SELECT sum(o.amount) FROM orders o JOIN items i ON i.order_id = o.id}
 */
record FanOut(Analysis analysis, Query.Select select, Definitions definitions, Effort effort) {

  /** Equal calls, such as {@code count(*)}, may stand in different SELECTs. */
  private record Site(Query.Select select, Call call) {}

  private static final String LIKELY =
      "Likely, going by column names, as the tables' keys are not known: ";

  static Stream<String> find(Analysis analysis, Definitions definitions) {
    Map<Site, String> found = known(analysis, definitions);
    if (analysis.tables().stream().anyMatch(table -> table.keys().isEmpty())) {
      likely(analysis, definitions).forEach(found::putIfAbsent);
    }
    return found.values().stream();
  }

  private static Map<Site, String> known(Analysis analysis, Definitions definitions) {
    try {
      return messages(analysis, definitions);
    } catch (Refusal tooMuchEffort) {
      if (analysis.tables().stream().noneMatch(Table::isBuilt)) {
        throw tooMuchEffort;
      }
      // The size of a view's SQL is not the agent's doing.
      return messages(analysis, Definitions.NONE);
    }
  }

  /** A second reading, so that a guess can neither silence a warning nor cause a refusal. */
  private static Map<Site, String> likely(Analysis analysis, Definitions definitions) {
    try {
      Map<Site, String> found = messages(analysis, definitions.guessing());
      found.replaceAll((site, message) -> LIKELY + message);
      return found;
    } catch (Refusal | StackOverflowError tooMuchEffort) {
      return Map.of();
    }
  }

  /** The warning of each call that has one, until there are enough that differ. */
  private static Map<Site, String> messages(Analysis analysis, Definitions definitions) {
    Effort effort = new Effort();
    Map<Site, String> messages = new LinkedHashMap<>();
    for (Query query : analysis.selects()) {
      Query.Select select = (Query.Select) query.body();
      List<Call> calls =
          Aggregate.in(query).stream()
              .filter(aggregate -> aggregate.metric() == null)
              .map(Aggregate::call)
              // A window over groups sees no joined rows.
              .filter(
                  call -> Aggregate.isWatched(call) && (call.over() == null || !select.groups()))
              .toList();
      if (!calls.isEmpty() && mayJoin(analysis, select)) {
        new FanOut(analysis, select, definitions, effort).check(calls, messages);
      }
    }
    return messages;
  }

  /** Whether it reads anything but one plain table, whose keys then need no thought. */
  private static boolean mayJoin(Analysis analysis, Query.Select select) {
    if (!(select.from() instanceof From.Bound only)) {
      return select.from() != null;
    }
    Table table = analysis.relation(only.relation()).table();
    return table == null || table.definition() != null;
  }

  private void check(List<Call> calls, Map<Site, String> messages) {
    JoinReader joins = read();
    if (joins.graph.nodes.size() < 2
        && joins.graph.nodes.stream().allMatch(n -> n.inside == null)) {
      return;
    }
    Set<Slot> group = joins.groupSlots();
    for (Call call : calls) {
      if (Set.copyOf(messages.values()).size() < Mistakes.MOST_OF_A_CODE) {
        Repeats repeats = new Repeats(call, joins, group, List.of());
        (countsRows(call, joins) ? checkCount(repeats) : checkAmount(repeats))
            .ifPresent(message -> messages.put(new Site(select, call), message));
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

  /** A plain count is right as long as it counts the rows of any one of the tables. */
  private Optional<String> checkCount(Repeats all) {
    Call call = all.aggregate();
    if (call.over() != null) {
      return Optional.empty();
    }
    Expr value = call.values().stream().findFirst().orElse(Expr.Keyword.NULL);
    List<Outcome> outcomes = Outcome.of(value);
    Expr counted = call.has(Flag.COUNTS_TESTS) ? value : null;
    Expr condition = outcomes.isEmpty() ? counted : outcomes.get(0).condition();
    if (repeatsEveryTable(all) && repeatsEveryTable(narrowed(call, condition))) {
      return Optional.of(
          call.function().name()
              + " counts combinations of rows, since the joins repeat the rows of every table."
              + " Use count(DISTINCT key), or aggregate each table in a subquery before joining.");
    }
    Expr test = call.filter() == null ? value : Expr.Chain.of(value, call.filter());
    return all.ofTest(test)
        .flatMap(found -> narrowed(call, condition).ofTest(test))
        .map(
            repeat ->
                message(call, "row that it tests", repeat, repeat.rewrite(analysis.catalog())))
        .map(message -> message + " Or use count(DISTINCT CASE WHEN condition THEN key END).")
        .or(() -> unjoined(all).flatMap(found -> unjoined(narrowed(call, condition))));
  }

  private Optional<String> unjoined(Repeats rows) {
    Crossings crossings = rows.joins().graph.crossings;
    return crossings
        .forgottenJoin(rows.group(), analysis.catalog())
        .map(
            pair ->
                "%s counts each row of %s once for each row of %s. Join them on a condition."
                    .formatted(
                        rows.aggregate().function().name(), pair.get(0).name, pair.get(1).name));
  }

  private static boolean repeatsEveryTable(Repeats rows) {
    JoinGraph graph = rows.joins().graph;
    return graph.nodes.stream()
        .allMatch(n -> ManySides.given(graph, Set.of(n), rows.group()).any());
  }

  /** A CASE is judged by its results, and only over the rows that its conditions let through. */
  private Optional<String> checkAmount(Repeats all) {
    Call call = all.aggregate();
    List<Expr> inputs = inputs(call);
    List<Outcome> outcomes = Outcome.of(inputs.get(0));
    List<Outcome> amounts =
        outcomes.stream().filter(outcome -> !all.joins().isMark(outcome.result())).toList();
    // An amount in an ELSE has no condition to narrow the rows by, so the whole CASE is judged.
    boolean chosen =
        !amounts.isEmpty()
            && (amounts.equals(outcomes) || amounts.stream().allMatch(b -> b.condition() != null));
    List<Expr> parts = chosen ? amounts.stream().map(Outcome::result).toList() : inputs;
    Expr amount =
        parts.size() == 1 ? parts.get(0) : new Expr.Enclosed(Expr.Enclosed.Brackets.PARENS, parts);
    Optional<Repeat> repeat = all.ofAmount(amount);
    if (repeat.isPresent() && (chosen || call.filter() != null || call.over() != null)) {
      repeat = narrowed(call, chosen ? amounts.get(0).condition() : null).ofAmount(amount);
    }
    return repeat.map(found -> message(call, found.slot().column(), found, rewrite(call, found)));
  }

  /** DISTINCT mends a count, but not a missing join, and few engines take it in a window. */
  private String rewrite(Call call, Repeat repeat) {
    if (!call.counts() || call.over() != null || repeat instanceof Repeat.Crossed) {
      return repeat.rewrite(analysis.catalog());
    }
    Slot slot = repeat.slot();
    Table table = slot.node().table;
    return table != null && table.keys().contains(List.of(slot.column()))
        ? "To count each once, use count(DISTINCT …)."
        : "To count each once, use count(DISTINCT key), with the key of the rows that have a %s."
            .formatted(slot.column());
  }

  private String message(Call call, String counted, Repeat repeat, String rewrite) {
    return "%s over %s counts each %s %s. %s"
        .formatted(
            call.function().name(),
            repeat.slot().node().name,
            counted,
            repeat.howOften(analysis.catalog()),
            rewrite);
  }

  /** The rows that the call's FILTER and a condition let through, in one group or partition. */
  private Repeats narrowed(Call call, @Nullable Expr condition) {
    JoinReader joins = read();
    joins.assume(call.filter());
    joins.assume(condition);
    Window window = call.over();
    Set<Slot> group = window == null ? joins.groupSlots() : joins.groupSlots(window.partitionBy());
    return new Repeats(call, joins, group, List.of());
  }

  private JoinReader read() {
    return new JoinReader(analysis, select, new JoinGraph(effort, definitions), 0);
  }
}
