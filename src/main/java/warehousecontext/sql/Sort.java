package warehousecontext.sql;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One key of an ORDER BY.
 *
 * @param order the direction and place of nulls as written, such as {@code DESC NULLS LAST}
 */
public record Sort(Expr key, String order) {
  public static List<Expr> keys(List<Sort> sorts) {
    return sorts.stream().map(Sort::key).toList();
  }

  public static List<Sort> mapAll(List<Sort> sorts, UnaryOperator<Expr> change) {
    return sorts.isEmpty()
        ? sorts
        : sorts.stream().map(sort -> new Sort(change.apply(sort.key), sort.order)).toList();
  }
}
