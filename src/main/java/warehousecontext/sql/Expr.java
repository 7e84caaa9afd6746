package warehousecontext.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression. {@link Name}, {@link NameOrText} and {@link Star} occur only until names are
 * resolved; {@link Column}, {@link Output}, {@link Variable}, {@link WholeRow} and {@link Measure}
 * only afterwards.
 */
public sealed interface Expr
    permits Expr.Atom,
        Expr.Name,
        Expr.NameOrText,
        Expr.Star,
        Expr.Column,
        Expr.Output,
        Expr.Variable,
        Expr.WholeRow,
        Expr.Chain,
        Expr.Enclosed,
        Expr.Grouping,
        Expr.Lambda,
        Expr.Subquery,
        Call,
        Case,
        Cast,
        Interval,
        Measure {

  <R> R accept(ExprVisitor<R> visitor);

  /** A copy with each direct child replaced. To enter subqueries too, use a {@link Rewriter}. */
  Expr map(UnaryOperator<Expr> change);

  /** The direct children: exactly those that {@link #map} visits. */
  default List<Expr> children() {
    List<Expr> children = new ArrayList<>();
    map(
        child -> {
          children.add(child);
          return child;
        });
    return children;
  }

  /** Whether this or any expression in it passes {@code test}. It does not enter a subquery. */
  default boolean any(Predicate<Expr> test) {
    return test.test(this) || children().stream().anyMatch(child -> child.any(test));
  }

  /**
   * Each expression of this kind in it, subqueries included, in a list that the caller may change.
   */
  default <T extends Expr> List<T> all(Class<T> kind) {
    List<T> found = new ArrayList<>();
    Rewriter.collecting(kind, found).expr(this);
    return found;
  }

  default boolean anyCall(Predicate<Call> test) {
    return any(expr -> expr instanceof Call call && test.test(call));
  }

  /** Whether two copies of this could differ: it has a volatile call or a sample, at any depth. */
  default boolean isVolatile() {
    return Chance.isIn(this);
  }

  /** The conditions that AND joins in this one, each without its parentheses. */
  default List<Expr> conjuncts() {
    return unwrapped() instanceof Chain chain ? Conditions.conjuncts(chain) : List.of(unwrapped());
  }

  /** This expression without the parentheses around it. */
  default Expr unwrapped() {
    return this;
  }

  /** What is inside any casts and parentheses. */
  default Expr uncast() {
    return unwrapped() instanceof Cast cast ? cast.value().uncast() : unwrapped();
  }

  /** This expression in a form that stays one operand wherever it is put. */
  default Expr asOperand() {
    return this;
  }

  /** A literal or a word, which holds no other expression and reads no column. */
  sealed interface Atom extends Expr permits Numeral, Text, Keyword, Member, Operator {
    String text();

    /** How it is written in a query. */
    default String spelling(Dialect dialect) {
      return text();
    }

    @Override
    default <R> R accept(ExprVisitor<R> visitor) {
      return visitor.atom(this);
    }

    @Override
    default Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /**
   * An unsigned number, with its digits as written.
   *
   * @param supplied whether it is a parameter's value, which can never be a position
   */
  record Numeral(String text, boolean supplied) implements Atom {
    public Numeral(String text) {
      this(text, false);
    }

    public boolean isInteger() {
      return text.chars().allMatch(c -> c >= '0' && c <= '9');
    }
  }

  /** A string literal, decoded. */
  record Text(String text) implements Atom {
    @Override
    public String spelling(Dialect dialect) {
      return dialect.string(text);
    }
  }

  /** An operand from the dialect's own vocabulary: {@code NULL}, a date part, a type. */
  record Keyword(String text) implements Atom {
    /** The {@code ALL} of {@code GROUP BY ALL} and {@code ORDER BY ALL}. */
    public static final Expr ALL = new Keyword("ALL");

    public static final Expr NULL = new Keyword("NULL");

    @Override
    public String spelling(Dialect dialect) {
      return equals(ALL) && dialect.supports("BY AUTO") ? "AUTO" : text;
    }
  }

  /** A step into the struct or document before it in a {@link Chain}: {@code .a} or {@code :a}. */
  record Member(String separator, Identifier name) implements Atom {
    @Override
    public String text() {
      return name.text();
    }

    /** Quotes can make a step case-sensitive, so they are kept as written where possible. */
    @Override
    public String spelling(Dialect dialect) {
      boolean bare = !name.quoted() && Dialect.isPlain(text());
      return separator + (bare ? text() : dialect.quote(text()));
    }
  }

  /** A dotted name as written. */
  record Name(List<Identifier> path) implements Expr {
    public Name(Identifier only) {
      this(List.of(only));
    }

    public Identifier last() {
      return path.get(path.size() - 1);
    }

    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.name(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** A name in double quotes that is this text if it does not resolve. */
  record NameOrText(Expr name, Text text) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.nameOrText(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new NameOrText(change.apply(name), text);
    }
  }

  /** {@code *} or {@code t.*}, with its modifiers. */
  record Star(
      List<Identifier> qualifier,
      List<Name> exclude,
      List<Query.Item> replace,
      List<Renaming> rename)
      implements Expr {
    public static final Star PLAIN = new Star(List.of(), List.of(), List.of(), List.of());

    /** An entry of {@code RENAME}. */
    public record Renaming(Name column, Identifier name) {}

    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.star(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Star(qualifier, exclude, Query.Item.mapAll(replace, change), rename);
    }
  }

  /** A column of a relation in FROM. Relations are numbered across the whole statement. */
  record Column(int relation, String name) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.column(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** An item of the query's own select list, as a sort or group key. Positions start at 1. */
  record Output(int position) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.output(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /** A lambda's parameter. It shares its numbering with the relations. */
  record Variable(int id) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.variable(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /**
   * The argument of {@code count(t.*)}, which is null only for a row that an outer join made up.
   */
  record WholeRow(int relation) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.wholeRow(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  /**
   * Operands and operators in the order written. They are deliberately not grouped: no check
   * depends on precedence, and printed in the same order they are grouped by the warehouse itself,
   * exactly as it would have grouped the agent's text.
   */
  record Chain(List<Expr> parts) implements Expr {
    public static Chain of(Expr... parts) {
      return new Chain(List.of(parts));
    }

    /** These parts as one expression, which is a chain only if there are several. */
    public static Expr joining(List<Expr> parts) {
      return parts.size() == 1 ? parts.get(0) : new Chain(List.copyOf(parts));
    }

    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.chain(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Chain(mapAll(parts, change));
    }

    @Override
    public Expr asOperand() {
      return Enclosed.parens(this);
    }
  }

  /** Items between brackets: parentheses, a row, a list, a struct or a subscript. */
  record Enclosed(Brackets brackets, List<Expr> items) implements Expr {
    /** A kind of brackets. */
    public enum Brackets {
      PARENS,
      LIST,
      SUBSCRIPT,
      BRACES
    }

    public static Enclosed parens(Expr item) {
      return new Enclosed(Brackets.PARENS, List.of(item));
    }

    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.enclosed(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Enclosed(brackets, mapAll(items, change));
    }

    @Override
    public Expr unwrapped() {
      return brackets == Brackets.PARENS && items.size() == 1 ? items.get(0).unwrapped() : this;
    }
  }

  /** Group keys that make several sets. */
  record Grouping(Kind kind, List<Expr> keys) implements Expr {
    /** The ways to write one. {@code WITH ROLLUP} follows its keys. */
    public enum Kind {
      ROLLUP,
      CUBE,
      GROUPING_SETS,
      WITH_ROLLUP
    }

    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.grouping(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Grouping(kind, mapAll(keys, change));
    }
  }

  /** A lambda, as an argument of a higher-order function. */
  record Lambda(List<Expr> parameters, Expr body) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.lambda(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return new Lambda(parameters, change.apply(body));
    }
  }

  /** A subquery as a value, as the right side of IN, or under {@code EXISTS}. */
  record Subquery(Query query, boolean exists) implements Expr {
    @Override
    public <R> R accept(ExprVisitor<R> visitor) {
      return visitor.subquery(this);
    }

    @Override
    public Expr map(UnaryOperator<Expr> change) {
      return this;
    }
  }

  static List<Expr> mapAll(List<Expr> expressions, UnaryOperator<Expr> change) {
    List<Expr> changed = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      changed.add(change.apply(expression));
    }
    return changed;
  }

  static @Nullable Expr mapIfAny(@Nullable Expr expression, UnaryOperator<Expr> change) {
    return expression == null ? null : change.apply(expression);
  }
}
