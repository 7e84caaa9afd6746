package warehousecontext.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call of an allowed function, with the clauses that may follow it. */
public record Call(
    SqlFunction function,
    Arguments arguments,
    GroupOrder groupOrder,
    @Nullable Expr filter,
    @Nullable Window over)
    implements Expr {

  /**
   * What stands between a call's parentheses.
   *
   * @param nulls {@code IGNORE NULLS}, {@code RESPECT NULLS} or empty
   * @param closing MySQL's {@code SEPARATOR ', '} and {@code LIMIT 2} as printed, or empty
   */
  public record Arguments(
      boolean distinct, List<Expr> values, List<Sort> orderBy, String nulls, String closing) {}

  /** The sort order that follows a call. With no keys there is none. */
  public record GroupOrder(Form form, List<Sort> keys) {
    public static final GroupOrder NONE = new GroupOrder(Form.WITHIN_GROUP, List.of());

    /** Oracle's {@code KEEP} aggregates only the rows that rank first or last. */
    public enum Form {
      WITHIN_GROUP("WITHIN GROUP ("),
      KEEP_FIRST("KEEP (DENSE_RANK FIRST "),
      KEEP_LAST("KEEP (DENSE_RANK LAST ");

      final String opening;

      Form(String opening) {
        this.opening = opening;
      }
    }
  }

  public static Call of(SqlFunction function, Expr... values) {
    return of(function, List.of(values));
  }

  public static Call of(SqlFunction function, List<Expr> values) {
    var arguments = new Arguments(false, values, List.of(), "", "");
    return new Call(function, arguments, GroupOrder.NONE, null, null);
  }

  public List<Expr> values() {
    return arguments.values;
  }

  public boolean has(SqlFunction.Flag flag) {
    return function.has(flag);
  }

  /** Whether it has values and nothing more: no DISTINCT, sort order, filter or window. */
  public boolean isPlain() {
    return equals(of(function, values()));
  }

  /** Whether this call folds a group's rows into one. */
  public boolean aggregates() {
    return function.kind() == SqlFunction.Kind.AGGREGATE && over == null;
  }

  /** Whether this call makes several rows of one, from within a select list. */
  public boolean unnests() {
    return function.kind() == SqlFunction.Kind.UNNEST;
  }

  /** Whether its value depends on other rows, as that of an aggregate or a window does. */
  public boolean spansRows() {
    return aggregates() || over != null;
  }

  /** Whether this call is {@code COUNT} of one argument, which shows nothing of the value. */
  public boolean counts() {
    return has(SqlFunction.Flag.COUNTS) && values().size() == 1;
  }

  public List<Expr> partitionKeys() {
    return over == null ? List.of() : over.partitionBy();
  }

  /** Its other children, in a list that the caller may change. */
  public List<Expr> childrenButPartitionKeys() {
    return over == null
        ? children()
        : withOver(new Window(null, List.of(), over.orderBy(), over.frame())).children();
  }

  /**
   * How many of its first arguments show only whether they are null, or differ from one another.
   */
  public int counted() {
    return counts() || (has(SqlFunction.Flag.COUNTS) && !arguments.distinct) ? values().size() : 0;
  }

  public Call withValues(List<Expr> values) {
    return new Call(function, arguments(values, arguments.orderBy), groupOrder, filter, over);
  }

  public Call withOver(Window window) {
    return new Call(function, arguments, groupOrder, filter, window);
  }

  @Override
  public <R> R accept(ExprVisitor<R> visitor) {
    return visitor.call(this);
  }

  @Override
  public Call map(UnaryOperator<Expr> change) {
    return new Call(
        function,
        arguments(Expr.mapAll(values(), change), Sort.mapAll(arguments.orderBy, change)),
        new GroupOrder(groupOrder.form, Sort.mapAll(groupOrder.keys, change)),
        Expr.mapIfAny(filter, change),
        over == null ? null : over.map(change));
  }

  private Arguments arguments(List<Expr> values, List<Sort> orderBy) {
    return new Arguments(arguments.distinct, values, orderBy, arguments.nulls, arguments.closing);
  }
}
