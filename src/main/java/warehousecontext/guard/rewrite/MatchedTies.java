package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.grain.DecidedValues;
import warehousecontext.guard.privacy.Concatenations;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Frame;
import warehousecontext.sql.From;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Sample;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Window;

/** Breaks the ties in a statement whose rows may come in the order of matched columns. */
final class MatchedTies extends Rewriter {
  private final Analysis analysis;
  private final Concatenations concatenations;

  MatchedTies(Analysis analysis) {
    this.analysis = analysis;
    this.concatenations = new Concatenations(analysis);
  }

  static Refusal refusal(String what, String advice) {
    return new Refusal(
        Refusal.Code.PII,
        what
            + " could show the order of a column with match: true, which this query matches. "
            + advice);
  }

  /** The statement's own query. Rows that tie on all its open outputs look alike. */
  Query result(Query query) {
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
    if (expr instanceof Expr.Subquery value && !value.exists() && !value.query().isSliced()) {
      return new Expr.Subquery(sorted(query(value.query()), true), false);
    }
    return super.expr(expr);
  }

  @Override
  public From from(From from) {
    if (from instanceof Pivot pivot) {
      pivot.aggregates().forEach(item -> settled(item.value(), window -> List.of()));
    }
    if ((from instanceof From.Bound bound && !bound.sample().equals(Sample.NONE))
        || (from instanceof From.Join join && join.kind().picksNearest())) {
      throw refusal("A sample or an ASOF JOIN", "Leave it out.");
    }
    return super.from(from);
  }

  /**
   * The query with sort keys added until no tie is left that shows.
   *
   * @param isLast whether nothing can go on to match its personal outputs
   */
  private Query sorted(Query query, boolean isLast) {
    if (query.slice().withTies()) {
      throw refusal("WITH TIES", "Filter on rank().");
    }
    List<Query.Select> selects = query.selects();
    Optional<List<Expr>> key =
        query.body() instanceof Query.Select select ? rowKey(select) : Optional.empty();
    if (key.isEmpty()
        && !isLast
        && selects.stream().anyMatch(select -> passesOnMatchable(select, List.of()))) {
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
    boolean all = query.orderBy().stream().anyMatch(sort -> sort.key().equals(Expr.Keyword.ALL));
    return all ? query : query.withOrder(extended(query.orderBy(), key.orElse(outputs)));
  }

  private Query withCallsSettled(Query query, boolean isResult) {
    if (!(query.body() instanceof Query.Select select)) {
      return query;
    }
    if (!select.distinctOn().isEmpty() || !select.sample().equals(Sample.NONE)) {
      throw refusal(
          "DISTINCT ON or a sample", "Filter on row_number() OVER (PARTITION BY … ORDER BY …).");
    }
    List<Expr> shown =
        Stream.of(
                select.values().stream(),
                Stream.ofNullable(select.having()),
                Stream.ofNullable(select.qualify()),
                query.orderBy().stream().map(Sort::key))
            .flatMap(part -> part)
            .toList();
    boolean grouped =
        select.groups() || shown.stream().anyMatch(value -> value.anyCall(Call::aggregates));
    if (grouped && analysis.dialect().has(Trait.UNGROUPED_COLUMNS)) {
      refuseUngrouped(select, shown);
    }
    UnaryOperator<Expr> settle =
        value -> settled(value, window -> windowKeys(select, shown, grouped, isResult, window));
    return query
        .withBody(
            select
                .withItems(Query.Item.mapAll(select.items(), settle))
                .withHaving(Expr.mapIfAny(select.having(), settle))
                .withQualify(Expr.mapIfAny(select.qualify(), settle)))
        .withOrder(Sort.mapAll(query.orderBy(), settle));
  }

  /** A column that is neither a key nor aggregated is taken from the group's first row. */
  private void refuseUngrouped(Query.Select select, List<Expr> shown) {
    List<Expr> keys = new ArrayList<>();
    select.groupKeys().forEach(key -> addKeys(key, keys));
    DecidedValues decided = new DecidedValues(analysis, select, keys);
    List<Expr> loose = new ArrayList<>();
    shown.forEach(value -> addInputs(value, keys, loose));
    if (loose.stream()
        .anyMatch(
            value ->
                !(value instanceof Call) && !keys.contains(value) && !decided.decides(value))) {
      throw refusal("A column that is neither grouped nor aggregated", "Use min() or max().");
    }
  }

  private static void addKeys(Expr key, List<Expr> keys) {
    if (key instanceof Expr.Grouping || key instanceof Expr.Enclosed) {
      key.children().forEach(inner -> addKeys(inner, keys));
    } else {
      keys.add(key);
    }
  }

  /** Adds what a value is made from: group keys, aggregates, columns and subqueries. */
  private static void addInputs(Expr value, List<Expr> keys, List<Expr> inputs) {
    if (keys.contains(value)
        || value instanceof Expr.Column
        || value instanceof Expr.Subquery
        || (value instanceof Call call && call.aggregates())) {
      inputs.add(value);
    } else {
      value.children().forEach(part -> addInputs(part, keys, inputs));
    }
  }

  private Expr settled(Expr value, Function<Window, List<Expr>> tieBreak) {
    Expr changed = value.map(part -> settled(part, tieBreak));
    if (!(changed instanceof Call call) || !(call.aggregates() || call.over() != null)) {
      return changed;
    }
    Window over = call.over();
    Frame frame = over == null ? null : over.frame();
    boolean byRows = frame != null && frame.unit() == Frame.Unit.ROWS;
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
    return call.withOver(
        new Window(
            null, over.partitionBy(), extended(over.orderBy(), tieBreak.apply(over)), frame));
  }

  private static boolean ignoresOrder(Call call) {
    List<Expr> keys =
        Stream.concat(call.arguments().orderBy().stream(), call.groupOrder().keys().stream())
            .map(Sort::key)
            .toList();
    return Stream.of(Flag.COUNTS, Flag.COUNTS_TESTS, Flag.SUMS, Flag.AVERAGES, Flag.IGNORES_ORDER)
            .anyMatch(call::has)
        || (!keys.isEmpty()
            && call.values().stream().allMatch(v -> v instanceof Expr.Atom || keys.contains(v)));
  }

  private List<Expr> windowKeys(
      Query.Select select, List<Expr> shown, boolean grouped, boolean isResult, Window window) {
    Optional<List<Expr>> key = rowKey(select);
    if (key.isPresent() && !grouped) {
      return key.get();
    }
    if (!isResult && passesOnMatchable(select, window.partitionBy())) {
      throw refusal(
          "This window", "Select it from a table that has a key, or only in the outermost query.");
    }
    List<Expr> inputs = new ArrayList<>();
    shown.forEach(value -> addInputs(value, grouped ? select.groupKeys() : List.of(), inputs));
    return inputs.stream().filter(this::isOpen).toList();
  }

  /** The open columns that tell the rows of a plain SELECT of keyed tables apart. */
  private Optional<List<Expr>> rowKey(Query.Select select) {
    List<Expr> key = new ArrayList<>();
    boolean multiplied =
        select.values().stream()
            .anyMatch(v -> v.anyCall(c -> c.function().kind() == SqlFunction.Kind.UNNEST));
    boolean plain =
        !select.groups() && select.having() == null && !select.distinct() && !multiplied;
    return plain && addKey(select.from(), key) ? Optional.of(key) : Optional.empty();
  }

  private boolean addKey(@Nullable From from, List<Expr> key) {
    if (from instanceof From.Join join) {
      return addKey(join.left(), key) && (join.kind().filters() || addKey(join.right(), key));
    }
    if (!(from instanceof From.Bound bound)) {
      return false;
    }
    Table table = analysis.relation(bound.relation()).table();
    List<String> grain = table == null ? List.of() : table.grain();
    grain.forEach(name -> key.add(new Expr.Column(bound.relation(), name)));
    return !grain.isEmpty() && key.stream().allMatch(this::isOpen);
  }

  private boolean passesOnMatchable(Query.Select select, List<Expr> except) {
    return select.values().stream()
        .filter(value -> !except.contains(value))
        .anyMatch(
            value ->
                !isOpen(value)
                    && concatenations.personalIn(value).stream().anyMatch(analysis::isMatchable));
  }

  /**
   * Whether a value that has passed the PII check is not personal. A riding key is {@code
   * min(key)}.
   */
  private boolean isOpen(Expr value) {
    Expr bare =
        value instanceof Call call && !call.counts() && call.values().size() == 1
            ? call.values().get(0)
            : value;
    return analysis.concealed(bare).isEmpty();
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
