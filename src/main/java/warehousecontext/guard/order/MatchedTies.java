package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.privacy.PiiUse;
import warehousecontext.guard.privacy.Use;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Frame;
import warehousecontext.sql.From;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Window;

/**
 * Keeps the columns that a statement matches from deciding the order of its rows. A warehouse
 * groups and joins by sorting or hashing, so rows then come in an order that tells of those values.
 *
 * <p>{@code SELECT min(id) FROM people GROUP BY email} gains {@code ORDER BY 1}
 *
 * <p>Where rows are dealt out to count distinct values, {@code count(DISTINCT email)} is a match
 * too.
 *
 * <p>No index can be avoided here, so unlike {@link TieBreaks} it refuses what it cannot settle.
 */
final class MatchedTies extends Rewriter {
  private final Analysis analysis;
  private final SortKeys sortKeys;
  private final String cause;

  /** Whether it counts a column that cannot be matched, or tests one for null. */
  private final boolean countsOthers;

  private MatchedTies(Analysis analysis, List<PiiUse> uses, Views views) {
    this.analysis = analysis;
    this.sortKeys = new SortKeys(analysis, new Likeness(analysis, views));
    this.cause =
        matches(uses)
            ? "a column with match: true, which this query matches"
            : "a personal column, whose distinct values this query counts";
    this.countsOthers =
        uses.stream()
            .filter(use -> use.use() == Use.COUNTED || use.use() == Use.NULL_TESTED)
            .anyMatch(use -> !use.origin().matchable());
  }

  /** Whether the warehouse would arrange the statement's rows by a personal column. */
  static boolean areNeeded(Analysis analysis, List<PiiUse> uses) {
    return matches(uses)
        || (analysis.dialect().has(Trait.DISTINCT_DEALS_ROWS) && countsDistinct(analysis));
  }

  private static boolean matches(List<PiiUse> uses) {
    return uses.stream().anyMatch(use -> use.use() == Use.MATCHED);
  }

  private static boolean countsDistinct(Analysis analysis) {
    return analysis.query().all(Call.class).stream()
        .filter(call -> call.aggregates() && call.arguments().distinct())
        .flatMap(call -> call.values().stream())
        .anyMatch(value -> analysis.concealed(value).isPresent());
  }

  private Refusal refusal(String what, String advice) {
    return new Refusal(
        Refusal.Code.PII, "%s could show the order of %s. %s".formatted(what, cause, advice));
  }

  /** The statement with its tie-breaks; or throws a {@link Refusal}. */
  static Query forStatement(Analysis analysis, List<PiiUse> uses, Views views) {
    MatchedTies ties = new MatchedTies(analysis, uses, views);
    if (analysis.calls(Flag.VOLATILE)) {
      throw ties.refusal("A function such as random() or ROWNUM", "Use row_number() or LIMIT.");
    }
    return ties.result(analysis.query());
  }

  /** Rows that tie on all their open outputs look alike. */
  private Query result(Query query) {
    return sorted(super.query(withCallsSettled(query, true)), true);
  }

  @Override
  public Query query(Query query) {
    Query settled = super.query(withCallsSettled(query, false));
    return settled.isSliced() ? sorted(settled, false) : settled;
  }

  /**
   * {@code ARRAY(SELECT …)} shows the order of its rows, and SQLite takes the first for a value.
   */
  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Expr.Subquery value
        && TieBreaks.showsOrder(value)
        && !value.query().isSliced()) {
      return new Expr.Subquery(sorted(query(value.query()), true), false);
    }
    return expr instanceof Expr.Chain chain
        ? TieBreaks.mapParts(chain, super::expr, this::expr)
        : super.expr(expr);
  }

  @Override
  public From from(From from) {
    if (from instanceof Pivot pivot) {
      pivot.aggregates().forEach(item -> settled(item.value(), window -> List.of()));
    }
    if ((from instanceof From.Bound bound && !bound.sample().isNone())
        || (from instanceof From.Join join && join.kind().picksNearest())) {
      throw refusal("A sample or an ASOF JOIN", "Leave it out.");
    }
    return super.from(from);
  }

  /**
   * The query with sort keys added until no tie is left that shows.
   *
   * @param isLast whether nothing can go on to match or count its personal outputs
   */
  private Query sorted(Query query, boolean isLast) {
    if (query.slice().withTies()) {
      throw refusal("WITH TIES", "Filter on rank().");
    }
    List<Query.Select> selects = query.selects();
    Optional<List<Expr>> key =
        query.body() instanceof Query.Select select ? sortKeys.ofRows(select) : Optional.empty();
    if (key.isEmpty()
        && !isLast
        && selects.stream().flatMap(select -> select.values().stream()).anyMatch(this::isTelling)) {
      throw refusal("A LIMIT in a subquery", "Put it on the outermost query.");
    }
    List<Expr> outputs = new ArrayList<>();
    for (int i = 0; i < selects.get(0).items().size(); i++) {
      Expr.Output output = new Expr.Output(i + 1);
      if (selects.stream()
          .allMatch(
              select ->
                  output.position() > select.items().size() || isOpen(select.valueOf(output)))) {
        outputs.add(output);
      }
    }
    if (query.sortKeys().contains(Expr.Keyword.ALL)) {
      return query;
    }
    boolean sortsByValues = query.body() instanceof Query.Select select && !select.distinct();
    List<Expr> keys =
        key.orElse(sortsByValues ? sortKeys.spelledOut(outputs, selects.get(0)) : outputs);
    return query.withOrder(extended(query.orderBy(), keys));
  }

  private Query withCallsSettled(Query query, boolean isResult) {
    if (!(query.body() instanceof Query.Select select)) {
      return query;
    }
    if (!select.distinctOn().isEmpty() || !select.sample().isNone()) {
      throw refusal(
          "DISTINCT ON or a sample", "Filter on row_number() OVER (PARTITION BY … ORDER BY …).");
    }
    List<Expr> shown =
        Stream.of(
                select.values().stream(),
                Stream.ofNullable(select.having()),
                Stream.ofNullable(select.qualify()),
                query.sortKeys().stream())
            .flatMap(part -> part)
            .toList();
    boolean grouped =
        select.groups() || shown.stream().anyMatch(value -> value.anyCall(Call::aggregates));
    if (grouped && new Inputs(analysis, select).anyUngrouped(shown)) {
      throw refusal("A column that is neither grouped nor aggregated", "Use min() or max().");
    }
    return query.mapAfterGrouping(
        value -> settled(value, window -> windowKeys(select, shown, grouped, isResult, window)));
  }

  private Expr settled(Expr value, Function<Window, List<Expr>> tieBreak) {
    Expr changed = value.map(part -> settled(part, tieBreak));
    if (!(changed instanceof Call call) || !call.spansRows()) {
      return changed;
    }
    Window over = call.over();
    Frame frame = over == null ? null : over.frame();
    boolean byRows = over != null && over.countsRows();
    boolean aggregate = call.function().kind() == SqlFunction.Kind.AGGREGATE;
    if (aggregate && !ignoresOrder(call)) {
      throw refusal(call.function().name(), "Give it an ORDER BY of its own values.");
    }
    if (over == null || (!byRows && (aggregate || call.has(Flag.IGNORES_ORDER)))) {
      return call;
    }
    // A tie-break would change whatever goes by peers.
    if (frame != null
        && (!byRows || !frame.exclusion().isEmpty() || call.has(Flag.IGNORES_ORDER))) {
      throw refusal("This frame", "Use ROWS, or none.");
    }
    return call.withOver(over.withOrder(extended(over.orderBy(), tieBreak.apply(over))));
  }

  private static boolean ignoresOrder(Call call) {
    List<Expr> keys =
        Stream.concat(call.arguments().orderBy().stream(), call.groupOrder().keys().stream())
            .map(Sort::key)
            .toList();
    return Stream.of(Flag.COUNTS, Flag.COUNTS_TESTS, Flag.SUMS, Flag.AVERAGES, Flag.IGNORES_ORDER)
            .anyMatch(call::has)
        || (!keys.isEmpty() && call.values().stream().allMatch(v -> isMadeOf(v, keys)));
  }

  /** {@code string_agg(CAST(id AS TEXT), ',' ORDER BY id)} */
  private static boolean isMadeOf(Expr value, List<Expr> keys) {
    return keys.contains(value)
        || (!(value instanceof Expr.Column || value instanceof Expr.Subquery)
            && !(value instanceof Call call && call.function().kind() != SqlFunction.Kind.SCALAR)
            && value.children().stream().allMatch(part -> isMadeOf(part, keys)));
  }

  private List<Expr> windowKeys(
      Query.Select select, List<Expr> shown, boolean grouped, boolean isResult, Window window) {
    Optional<List<Expr>> key = sortKeys.ofRows(select);
    if (key.isPresent() && !grouped) {
      return key.get();
    }
    // No tie-break can tell apart rows that differ only in a personal value, so none may show.
    List<Expr> inputs =
        new Inputs(analysis, select)
            .of(shown.stream().filter(value -> !isResult || isOpen(value)).toList());
    inputs.removeAll(window.partitionBy());
    if (inputs.stream().anyMatch(this::isTelling)) {
      throw refusal(
          "This window", "Select it from a table that has a key, or only in the outermost query.");
    }
    return sortKeys.spelledOut(inputs.stream().filter(this::isOpen).toList(), select);
  }

  private boolean isOpen(Expr value) {
    return analysis.concealed(unfolded(value)).isEmpty();
  }

  /** Whether it is personal, and the statement could still tell its values apart. */
  private boolean isTelling(Expr value) {
    return !isOpen(value) && (countsOthers || analysis.isMatchable(unfolded(value)));
  }

  /** A key that rode along has become {@code min(key)}: no other such call passes the PII check. */
  private static Expr unfolded(Expr value) {
    return value instanceof Call call && !call.counts() && call.values().size() == 1
        ? call.values().get(0)
        : value;
  }

  private static List<Sort> extended(List<Sort> sorts, List<Expr> keys) {
    List<Sort> all = new ArrayList<>(sorts);
    for (Expr key : keys) {
      if (all.stream().noneMatch(sort -> sort.key().equals(key))) {
        all.add(new Sort(key, ""));
      }
    }
    return all;
  }
}
