package warehousecontext.sql;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER.
 *
 * @param base the named window that this one extends; resolving copies it in and clears this
 */
public record Window(
    @Nullable Identifier base, List<Expr> partitionBy, List<Sort> orderBy, @Nullable Frame frame) {
  /** The partition keys, and then the sort keys. */
  public List<Expr> keys() {
    return Stream.concat(partitionBy.stream(), orderBy.stream().map(Sort::key)).toList();
  }

  public Window map(UnaryOperator<Expr> change) {
    return new Window(
        base,
        Expr.mapAll(partitionBy, change),
        Sort.mapAll(orderBy, change),
        frame == null ? null : frame.map(change));
  }
}
