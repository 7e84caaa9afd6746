package warehousecontext.guard.order;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;

/**
 * Settles a statement: adds sort keys until its answer is the same in whatever order its tables are
 * read.
 *
 * <p>{@code SELECT name FROM people ORDER BY created DESC, id DESC LIMIT 10}
 *
 * <p>Keys only ever go after the statement's own, so the answer is one that its text allows. This
 * walks the statement, and {@link SelectTies} judges each SELECT. A construct that neither knows
 * cannot be settled.
 */
final class TieBreaks extends Rewriter {
  private final Analysis analysis;
  private final Views views;
  private final Likeness likeness;
  private final boolean ofAgent;
  private boolean settled;

  /** Whether an ORDER BY has been met, whose order the queries around it may count on. */
  private boolean sorted;

  private TieBreaks(Analysis analysis, Views views, boolean ofAgent) {
    this.analysis = analysis;
    this.views = views;
    this.likeness = new Likeness(analysis, views);
    this.ofAgent = ofAgent;
    // With a seed, random numbers go to the rows in the order in which they are read.
    this.settled =
        !analysis.calls(SqlFunction.Flag.VOLATILE) && !analysis.calls(SqlFunction.Flag.TWOFOLD);
  }

  /** The statement, unchanged if it needs no tie-break; or nothing, if none would settle it. */
  static Optional<Query> forStatement(Analysis analysis, Views views) {
    TieBreaks ties = new TieBreaks(analysis, views, true);
    Query query = ties.settle(analysis.query(), SelectTies.Place.RESULT);
    return ties.settled ? Optional.of(query) : Optional.empty();
  }

  /** A view cannot be changed, so it is settled only if it needs no tie-break. */
  static Views.View forView(Analysis definition, Views views) {
    TieBreaks ties = new TieBreaks(definition, views, false);
    boolean unchanged = ties.query(definition.query()).equals(definition.query());
    return new Views.View(definition, ties.settled && unchanged, ties.sorted);
  }

  @Override
  public Query query(Query query) {
    return settle(query, query.isSliced() ? SelectTies.Place.SLICE : SelectTies.Place.SOURCE);
  }

  private Query settle(Query written, SelectTies.Place place) {
    Query.Slice slice = written.slice();
    require(!slice.withTies() && isPlainCount(slice.limit()) && isPlainCount(slice.offset()));
    require(written.with().stream().noneMatch(Query.Cte::recursive));
    Query query = super.query(written);
    boolean sortedBelow = sorted;
    sorted |= !written.orderBy().isEmpty();
    if (query.body() instanceof Query.Compound compound) {
      require(place == SelectTies.Place.SOURCE);
      require(compound.operators().stream().allMatch(Query.SetOperator::appends));
    } else if (settled) {
      SelectTies ties = new SelectTies(analysis, likeness, query, place, sortedBelow);
      Optional<Query> result = ofAgent && ties.mayFail() ? Optional.empty() : ties.settle();
      require(result.isPresent());
      return result.orElse(query);
    }
    return query;
  }

  /** Any other count could fail. */
  private static boolean isPlainCount(@Nullable Expr rows) {
    return rows == null
        || (rows instanceof Expr.Numeral count && count.text().matches("\\d{1,18}"));
  }

  @Override
  public From from(From from) {
    if (from instanceof From.Bound bound) {
      require(bound.sample().isNone());
      Table table = analysis.relation(bound.relation()).table();
      if (table != null && Views.isView(table)) {
        require(views.of(table).settled());
        sorted |= views.of(table).sorts();
      }
    } else {
      require(from instanceof From.Join || isPlain(from));
    }
    return super.from(from);
  }

  private static boolean isPlain(From source) {
    return source instanceof From.Stored
        || source instanceof From.CteName
        || (source instanceof From.Derived derived && !derived.lateral());
  }

  @Override
  public Expr expr(Expr expr) {
    require(!(expr instanceof Expr.Subquery subquery && showsOrder(subquery)));
    return expr instanceof Expr.Chain chain
        ? mapParts(chain, super::expr, this::expr)
        : super.expr(expr);
  }

  /** A subquery of several rows that is used as a value gives its first, or an array of them. */
  static boolean showsOrder(Expr.Subquery subquery) {
    return !subquery.exists() && !hasOneRow(subquery.query());
  }

  /** Treats a subquery that IN only searches apart from a chain's other parts. */
  static Expr mapParts(Expr.Chain chain, UnaryOperator<Expr> searched, UnaryOperator<Expr> other) {
    Expr[] parts = chain.parts().toArray(Expr[]::new);
    for (int i = parts.length - 1; i >= 0; i--) {
      boolean afterIn = i > 0 && Operator.means(parts[i - 1], Operator.Meaning.MEMBERSHIP);
      parts[i] = (afterIn && parts[i] instanceof Expr.Subquery ? searched : other).apply(parts[i]);
    }
    return new Expr.Chain(List.of(parts));
  }

  private static boolean hasOneRow(Query query) {
    return (query.slice().limit() instanceof Expr.Numeral rows && rows.text().equals("1"))
        || (query.body() instanceof Query.Select select
            && select.groups()
            && select.groupBy().isEmpty());
  }

  private void require(boolean condition) {
    settled &= condition;
  }
}
