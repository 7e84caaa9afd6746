package warehousecontext.guard.metrics;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import warehousecontext.sql.Expr;

/**
 * What a metric is wanted by, and for which rows. Both are expressions over dimensions.
 *
 * @param filters conditions that must all hold
 */
record Request(List<Expr> keys, List<Expr> filters) {
  Request {
    keys = keys.stream().distinct().toList();
    filters = filters.stream().distinct().toList();
  }

  Request andBy(Expr key) {
    return new Request(Stream.concat(keys.stream(), Stream.of(key)).toList(), filters);
  }

  Request andWhere(List<Expr> more) {
    return new Request(keys, Stream.concat(filters.stream(), more.stream()).toList());
  }

  Request withoutFilters(Collection<Expr> some) {
    return new Request(keys, filters.stream().filter(filter -> !some.contains(filter)).toList());
  }

  /** The keys, and then the filters. */
  Stream<Expr> expressions() {
    return Stream.concat(keys.stream(), filters.stream());
  }
}
