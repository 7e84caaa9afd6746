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

  /** Whether its frame goes by rows, and so can take in only some of those that tie. */
  public boolean countsRows() {
    return frame != null && frame.unit() == Frame.Unit.ROWS;
  }

  public Window withOrder(List<Sort> sorts) {
    return new Window(base, partitionBy, sorts, frame);
  }

  public Window map(UnaryOperator<Expr> change) {
    return new Window(
        base,
        Expr.mapAll(partitionBy, change),
        Sort.mapAll(orderBy, change),
        frame == null ? null : frame.map(change));
  }
}
