package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Frame;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Window;

/** Finds where one SELECT could show the order of the rows that it reads, and breaks those ties. */
final class SelectTies {

  /** What becomes of its rows. */
  enum Place {
    /** They are returned in order, up to the row limit. */
    RESULT,
    /** Some are kept by LIMIT or OFFSET. */
    SLICE,
    /** All are read by another query. */
    SOURCE
  }

  private final Analysis analysis;
  private final Likeness likeness;
  private final Query query;
  private final Query.Select select;
  private final Place place;
  private final boolean sortedBelow;
  private final List<Relation> relations;
  private final boolean grouped;
  private boolean settled;

  SelectTies(Analysis analysis, Likeness likeness, Query query, Place place, boolean sortedBelow) {
    this.analysis = analysis;
    this.likeness = likeness;
    this.query = query;
    this.select = (Query.Select) query.body();
    this.place = place;
    this.sortedBelow = sortedBelow;
    Optional<List<Relation>> joined = likeness.relations(select.from());
    this.relations = joined.orElse(List.of());
    this.settled = joined.isPresent() && select.qualify() == null && select.sample().isNone();
    this.grouped =
        select.groups()
            || select.having() != null
            || shown().anyMatch(e -> e.anyCall(Call::aggregates));
  }

  /** Whether it could fail in one order and not in another, or in another way. */
  boolean mayFail() {
    Failures failures = new Failures(analysis.dialect());
    Expr where = select.where();
    boolean result = place == Place.RESULT;
    if (where != null && (result ? failures.mayFailOnSomeRows(where) : failures.mayFail(where))) {
      return true;
    }
    // What is computed from the one row of a total is computed once.
    Stream<Expr> perRow =
        result && grouped && select.groupBy().isEmpty()
            ? shown().flatMap(SelectTies::aggregatesIn)
            : shown();
    return Stream.of(perRow, select.groupBy().stream(), conditions(select.from()))
        .flatMap(part -> part)
        .anyMatch(failures::mayFail);
  }

  /** The query with its tie-breaks, or nothing if it cannot be settled. */
  Optional<Query> settle() {
    boolean picks = !select.distinctOn().isEmpty();
    // An aggregate in a condition belongs to an outer query, which then has groups of its own.
    require(
        Stream.concat(Stream.ofNullable(select.where()), conditions(select.from()))
            .noneMatch(condition -> condition.anyCall(Call::aggregates)));
    if (grouped) {
      List<Expr> keys = select.groupKeys();
      require(keys.stream().allMatch(key -> likeness.isExact(key) || isDecided(key, keys)));
      require(shown().allMatch(value -> isSameInGroup(value, keys)));
    }
    if (select.distinct() && !picks) {
      require(select.values().stream().allMatch(likeness::isExact));
      require(query.orderBy().stream().allMatch(sort -> isSelected(sort.key())));
    }
    Query changed = query.mapAfterGrouping(this::settleCalls);
    if (picks || place != Place.SOURCE) {
      changed = changed.withOrder(extended(changed.orderBy(), resultKeys(picks)));
    }
    return settled ? Optional.of(changed) : Optional.empty();
  }

  /** What its rows are made of and sorted by. A masked output is the same in every row. */
  private Stream<Expr> shown() {
    return Stream.of(
            select.values().stream()
                .filter(value -> place != Place.RESULT || analysis.concealed(value).isEmpty()),
            select.distinctOn().stream(),
            query.sortKeys().stream(),
            Stream.ofNullable(select.having()))
        .flatMap(part -> part);
  }

  /** A column that is neither grouped nor aggregated is taken from any one row of the group. */
  private boolean isSameInGroup(Expr value, List<Expr> keys) {
    if (keys.contains(value.unwrapped()) || (value instanceof Call call && call.aggregates())) {
      return true;
    }
    if (value instanceof Expr.Column || value instanceof Expr.Subquery) {
      return ownColumns(value).stream()
          .allMatch(column -> keys.contains(column) || isDecided(column, keys));
    }
    return value.children().stream().allMatch(child -> isSameInGroup(child, keys));
  }

  private boolean isDecided(Expr value, List<Expr> groupKeys) {
    return value instanceof Expr.Column column
        && likeness
            .key(analysis.relation(column.relation()))
            .filter(
                key ->
                    key.stream()
                        .allMatch(
                            name -> groupKeys.contains(new Expr.Column(column.relation(), name))))
            .isPresent();
  }

  private Expr settleCalls(Expr expr) {
    Expr changed = expr.map(this::settleCalls);
    if (!(changed instanceof Call call)) {
      return changed;
    }
    Window over = call.over();
    if (over == null) {
      require(!call.unnests());
      require(!call.aggregates() || (ignoresOrder(call) && foldsOwnRows(call)));
      return call;
    }
    Frame frame = over.frame();
    if (!over.countsRows() && ignoresOrder(call)) {
      return call;
    }
    // A tie-break ends all ties, so it would change whatever goes by peers.
    boolean window = call.function().kind() == SqlFunction.Kind.WINDOW;
    require(
        frame == null
            ? call.has(Flag.BY_POSITION)
            : over.countsRows() && frame.exclusion().isEmpty() && window != ignoresOrder(call));
    return call.withOver(over.withOrder(extended(over.orderBy(), rowKeys())));
  }

  private boolean ignoresOrder(Call call) {
    if (call.has(Flag.COUNTS)) {
      return true;
    }
    boolean adds = call.has(Flag.SUMS) || call.has(Flag.AVERAGES);
    boolean picks = !adds || call.arguments().distinct();
    return call.has(Flag.IGNORES_ORDER)
        && call.groupOrder().keys().isEmpty()
        && call.values().stream()
            .allMatch(v -> (!adds || likeness.addsExactly(v)) && (!picks || likeness.isExact(v)));
  }

  /** An aggregate of only an outer query's columns folds that query's rows. */
  private boolean foldsOwnRows(Call call) {
    return !ownColumns(call).isEmpty() || call.all(Expr.Column.class).isEmpty();
  }

  /** What tells the rows of its result apart. */
  private List<Expr> resultKeys(boolean picks) {
    if (picks) {
      return Stream.concat(select.distinctOn().stream(), rowKeys().stream()).toList();
    }
    return select.distinct() ? select.values() : rowKeys();
  }

  /** What tells its rows apart, after any grouping. Those that tie on all of it are alike. */
  private List<Expr> rowKeys() {
    if (grouped) {
      return select.groupKeys();
    }
    List<Expr> keys = new ArrayList<>();
    for (Relation relation : relations) {
      likeness
          .key(relation)
          .ifPresentOrElse(
              key -> key.forEach(name -> keys.add(new Expr.Column(relation.id(), name))),
              () -> keys.addAll(shownValues(relation)));
    }
    return keys;
  }

  private List<Expr> shownValues(Relation relation) {
    Optional<String> bytes = analysis.dialect().setting(Dialect.Setting.BYTES_TYPE);
    List<Expr> keys = new ArrayList<>();
    for (Expr.Column column :
        shown().flatMap(value -> value.all(Expr.Column.class).stream()).toList()) {
      if (column.relation() == relation.id()) {
        keys.add(column);
        if (!likeness.isExact(column)) {
          require(bytes.isPresent() && analysis.concealed(column).isEmpty());
          bytes.ifPresent(type -> keys.add(new Cast(column, type, Cast.Form.CAST)));
        }
      }
    }
    return keys;
  }

  /** New keys run the way that the last one does, so that one index can still give them all. */
  private List<Sort> extended(List<Sort> sorts, List<Expr> keys) {
    boolean descending = !sorts.isEmpty() && sorts.get(sorts.size() - 1).order().startsWith("DESC");
    List<Sort> all = new ArrayList<>(sorts);
    List<Expr> present = new ArrayList<>(sorts.stream().map(sort -> valueOf(sort.key())).toList());
    for (Expr key : keys) {
      Expr value = valueOf(key);
      // A constant tells no rows apart, and a number would be read as a position.
      if (!(value instanceof Expr.Atom) && !present.contains(value)) {
        require(!sorts.isEmpty() || !sortedBelow);
        require(analysis.concealed(value).isEmpty() && !value.anyCall(c -> c.over() != null));
        present.add(value);
        all.add(new Sort(value, descending ? "DESC" : ""));
      }
    }
    return all;
  }

  private Expr valueOf(Expr key) {
    return select.valueOf(key.unwrapped()).unwrapped();
  }

  private boolean isSelected(Expr key) {
    return Expr.mapAll(select.values(), Expr::unwrapped).contains(valueOf(key));
  }

  private List<Expr.Column> ownColumns(Expr value) {
    return value.all(Expr.Column.class).stream()
        .filter(column -> relations.stream().anyMatch(own -> own.id() == column.relation()))
        .toList();
  }

  private static Stream<Expr> aggregatesIn(Expr value) {
    return value instanceof Call call && call.aggregates()
        ? Stream.of(value)
        : value.children().stream().flatMap(SelectTies::aggregatesIn);
  }

  private static Stream<Expr> conditions(@Nullable From from) {
    return from instanceof From.Join join
        ? Stream.of(conditions(join.left()), conditions(join.right()), Stream.ofNullable(join.on()))
            .flatMap(part -> part)
        : Stream.empty();
  }

  private void require(boolean condition) {
    settled &= condition;
  }
}
