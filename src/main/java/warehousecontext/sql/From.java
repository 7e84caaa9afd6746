package warehousecontext.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A FROM clause, or part of one. {@link Named} and {@link Aliased} occur only until names are
 * resolved; {@link Bound}, {@link Stored} and {@link CteName} only afterwards.
 */
public sealed interface From {
  <R> R accept(FromVisitor<R> visitor);

  /** A copy with each direct part, of whatever kind, passed through {@code change}. */
  From map(Rewriter change);

  /** A table or CTE by its name as written. */
  record Named(List<Identifier> path) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.named(this);
    }

    @Override
    public From map(Rewriter change) {
      return this;
    }
  }

  /** A source with the names that the agent gave to it and to its leading columns. */
  record Aliased(From source, Identifier alias, List<Identifier> columns) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.aliased(this);
    }

    @Override
    public From map(Rewriter change) {
      return new Aliased(change.from(source), alias, columns);
    }
  }

  /**
   * A source with its number in the statement.
   *
   * @param columns the names to give to its columns, if it has no usable ones of its own
   */
  record Bound(From source, int relation, List<String> columns) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.bound(this);
    }

    @Override
    public From map(Rewriter change) {
      return new Bound(change.from(source), relation, columns);
    }
  }

  /**
   * A table of the warehouse.
   *
   * @param access how to read it so that no index on PII orders its rows
   */
  record Stored(String database, TableName name, Access access) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.stored(this);
    }

    @Override
    public From map(Rewriter change) {
      return this;
    }
  }

  /** A CTE by the name that it is printed with, which is unique in the statement. */
  record CteName(String name) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.cteName(this);
    }

    @Override
    public From map(Rewriter change) {
      return this;
    }
  }

  /** A subquery. */
  record Derived(Query query) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.derived(this);
    }

    @Override
    public From map(Rewriter change) {
      return new Derived(change.query(query));
    }
  }

  /** Literal rows. */
  record Values(List<List<Expr>> rows) implements From {
    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.values(this);
    }

    @Override
    public From map(Rewriter change) {
      return new Values(rows.stream().map(row -> Expr.mapAll(row, change::expr)).toList());
    }
  }

  /** A table function, which may read columns of the relations before it. */
  record Generated(Form form, Call call, boolean ordinality) implements From {
    /** How the call is introduced. */
    public enum Form {
      PLAIN,
      LATERAL,
      TABLE,
      LATERAL_VIEW,
      LATERAL_VIEW_OUTER;

      public boolean isLateralView() {
        return this == LATERAL_VIEW || this == LATERAL_VIEW_OUTER;
      }
    }

    public Generated withCall(Call other) {
      return new Generated(form, other, ordinality);
    }

    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.generated(this);
    }

    @Override
    public From map(Rewriter change) {
      return withCall((Call) change.expr(call));
    }
  }

  /** A join. Resolving turns {@code using} and {@code natural} into {@code on}. */
  record Join(
      From left, Kind kind, From right, @Nullable Expr on, List<Identifier> using, boolean natural)
      implements From {

    public static Join on(From left, Kind kind, From right, @Nullable Expr condition) {
      return new Join(left, kind, right, condition, List.of(), false);
    }

    @Override
    public <R> R accept(FromVisitor<R> visitor) {
      return visitor.join(this);
    }

    @Override
    public From map(Rewriter change) {
      return new Join(
          change.from(left),
          kind,
          change.from(right),
          Expr.mapIfAny(on, change::expr),
          using,
          natural);
    }

    /** The kinds of join, each with its words. */
    public enum Kind {
      COMMA(","),
      CROSS("CROSS JOIN"),
      INNER("JOIN"),
      LEFT("LEFT JOIN"),
      RIGHT("RIGHT JOIN"),
      FULL("FULL JOIN"),
      SEMI("SEMI JOIN"),
      ANTI("ANTI JOIN"),
      ASOF("ASOF JOIN"),
      ASOF_LEFT("ASOF LEFT JOIN");

      final String words;

      Kind(String words) {
        this.words = words;
      }

      /** Whether the right side only filters the left, and adds no columns. */
      public boolean filters() {
        return this == SEMI || this == ANTI;
      }
    }
  }
}
