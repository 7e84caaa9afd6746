package warehousecontext.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A whole query: a statement, a CTE's body, a subquery, or a branch of a set operation. */
public record Query(List<Cte> with, Body body, List<Sort> orderBy, Slice slice) {
  public static Query of(Body body) {
    return new Query(List.of(), body, List.of(), Slice.ALL);
  }

  public Query withCtes(List<Cte> ctes) {
    return new Query(ctes, body, orderBy, slice);
  }

  public Query withBody(Body other) {
    return new Query(with, other, orderBy, slice);
  }

  public Query withOrder(List<Sort> sorts) {
    return new Query(with, body, sorts, slice);
  }

  public Query withSlice(Slice other) {
    return new Query(with, body, orderBy, other);
  }

  public Query withLimit(Expr rows) {
    return withSlice(new Slice(rows, slice.offset, false));
  }

  /** Whether this is a SELECT and nothing more, which needs no parentheses as a branch. */
  public boolean isBareSelect() {
    return body instanceof Select && with.isEmpty() && orderBy.isEmpty() && !isSliced();
  }

  public boolean isSliced() {
    return slice.limit != null || slice.offset != null;
  }

  /** The keys of its ORDER BY. */
  public List<Expr> sortKeys() {
    return Sort.keys(orderBy);
  }

  /** The SELECTs whose rows this query returns. */
  public List<Select> selects() {
    return body instanceof Compound compound
        ? compound.branches().stream().flatMap(branch -> branch.selects().stream()).toList()
        : List.of((Select) body);
  }

  /** A copy in which each of the {@link #selects()} is replaced. */
  public Query mapSelects(UnaryOperator<Select> change) {
    return withBody(
        body instanceof Compound compound
            ? compound.mapBranches(branch -> branch.mapSelects(change))
            : change.apply((Select) body));
  }

  /** Each expression of this kind in it, at any depth, in a list that the caller may change. */
  public <T extends Expr> List<T> all(Class<T> kind) {
    List<T> found = new ArrayList<>();
    Rewriter.collecting(kind, found).query(this);
    return found;
  }

  /**
   * A copy of one SELECT with a change to each value that can hold an aggregate or a window: its
   * items, HAVING, QUALIFY and sort keys.
   */
  public Query mapAfterGrouping(UnaryOperator<Expr> change) {
    Select select = (Select) body;
    return withBody(
            select
                .withItems(Item.mapAll(select.items, change))
                .withHaving(Expr.mapIfAny(select.having, change))
                .withQualify(Expr.mapIfAny(select.qualify, change)))
        .withOrder(Sort.mapAll(orderBy, change));
  }

  Query map(Rewriter change) {
    return new Query(
        with.stream().map(cte -> cte.withQuery(change.query(cte.query))).toList(),
        body.map(change),
        Sort.mapAll(orderBy, change::expr),
        slice.map(change::expr));
  }

  /**
   * An entry of WITH.
   *
   * @param recursive whether its WITH says RECURSIVE; once resolved, whether it reads itself
   * @param hint {@code MATERIALIZED}, {@code NOT MATERIALIZED} or empty
   */
  public record Cte(
      Identifier name, List<Identifier> columns, boolean recursive, String hint, Query query) {
    public Cte withQuery(Query other) {
      return new Cte(name, columns, recursive, hint, other);
    }
  }

  /**
   * Which of a query's rows are kept: its LIMIT and OFFSET.
   *
   * @param withTies whether the rows that sort alike with the last are kept too
   */
  public record Slice(@Nullable Expr limit, @Nullable Expr offset, boolean withTies) {
    public static final Slice ALL = new Slice(null, null, false);

    public Slice map(UnaryOperator<Expr> change) {
      return new Slice(Expr.mapIfAny(limit, change), Expr.mapIfAny(offset, change), withTies);
    }
  }

  /** An entry of a select list. Once resolved, each has an alias that is unique in its list. */
  public record Item(Expr value, @Nullable Identifier alias) {
    public static List<Item> mapAll(List<Item> items, UnaryOperator<Expr> change) {
      return items.stream().map(item -> new Item(change.apply(item.value), item.alias)).toList();
    }

    /** The name that a resolved item is printed with. */
    public String name() {
      return Objects.requireNonNull(alias).text();
    }
  }

  /** What yields a query's rows. */
  public sealed interface Body {
    /** A copy with each direct part, of whatever kind, passed through {@code change}. */
    Body map(Rewriter change);
  }

  /** One SELECT. Resolving copies its named windows into their uses and clears them. */
  public record Select(
      boolean distinct,
      List<Expr> distinctOn,
      List<Item> items,
      @Nullable From from,
      @Nullable Expr where,
      List<Expr> groupBy,
      @Nullable Expr having,
      @Nullable Expr qualify,
      Map<Identifier, Window> windows,
      Sample sample)
      implements Body {

    /** {@code SELECT items FROM from}. */
    public static Select of(List<Item> items, @Nullable From from) {
      return new Select(
          false, List.of(), items, from, null, List.of(), null, null, Map.of(), Sample.NONE);
    }

    /** {@code SELECT * FROM from}. */
    public static Select allFrom(From from) {
      return of(List.of(new Item(Expr.Star.PLAIN, null)), from);
    }

    /** The value of each item. */
    public List<Expr> values() {
      return items.stream().map(Item::value).toList();
    }

    /** Whether it folds its rows into groups, or into one. */
    public boolean groups() {
      return !groupBy.isEmpty()
          || items.stream().anyMatch(item -> item.value().anyCall(Call::aggregates));
    }

    /** The values that a resolved SELECT groups by, also where it gives positions or ALL. */
    public List<Expr> groupKeys() {
      return groupBy.equals(List.of(Expr.Keyword.ALL))
          ? values().stream().filter(value -> !value.anyCall(Call::aggregates)).toList()
          : groupBy.stream().map(key -> valueOf(key.unwrapped()).unwrapped()).toList();
    }

    /** The expression behind a sort or group key, which may be a position in the select list. */
    public Expr valueOf(Expr key) {
      return key instanceof Expr.Output output ? items.get(output.position() - 1).value() : key;
    }

    public Select withItems(List<Item> other) {
      return new Select(
          distinct, distinctOn, other, from, where, groupBy, having, qualify, windows, sample);
    }

    public Select withFrom(@Nullable From other) {
      return new Select(
          distinct, distinctOn, items, other, where, groupBy, having, qualify, windows, sample);
    }

    public Select withGroupBy(List<Expr> keys) {
      return new Select(
          distinct, distinctOn, items, from, where, keys, having, qualify, windows, sample);
    }

    public Select withQualify(@Nullable Expr other) {
      return new Select(
          distinct, distinctOn, items, from, where, groupBy, having, other, windows, sample);
    }

    public Select withHaving(@Nullable Expr other) {
      return new Select(
          distinct, distinctOn, items, from, where, groupBy, other, qualify, windows, sample);
    }

    @Override
    public Select map(Rewriter change) {
      Map<Identifier, Window> named = new LinkedHashMap<>();
      windows.forEach((name, window) -> named.put(name, window.map(change::expr)));
      return new Select(
          distinct,
          Expr.mapAll(distinctOn, change::expr),
          Item.mapAll(items, change::expr),
          from == null ? null : change.from(from),
          Expr.mapIfAny(where, change::expr),
          Expr.mapAll(groupBy, change::expr),
          Expr.mapIfAny(having, change::expr),
          Expr.mapIfAny(qualify, change::expr),
          named,
          sample);
    }
  }

  /**
   * Branches with a set operator between each two. Like an {@link Expr.Chain} it stays in the order
   * written, for the warehouse to group.
   */
  public record Compound(List<Query> branches, List<SetOperator> operators) implements Body {
    Compound mapBranches(UnaryOperator<Query> change) {
      return new Compound(branches.stream().map(change).toList(), operators);
    }

    @Override
    public Compound map(Rewriter change) {
      return mapBranches(change::query);
    }
  }

  /** A set operator, such as {@code UNION ALL}. */
  public record SetOperator(Kind kind, boolean all, boolean byName) {
    /** The operator's first word. */
    public enum Kind {
      UNION,
      INTERSECT,
      EXCEPT,
      MINUS
    }

    /** Whether it only appends rows by position, and so compares no values. */
    public boolean appends() {
      return kind == Kind.UNION && all && !byName;
    }

    @Override
    public String toString() {
      return kind + (all ? " ALL" : "") + (byName ? " BY NAME" : "");
    }
  }
}
