package warehousecontext.guard.metrics;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;

/** A subquery of the plan. Two are the same only if they are one object. */
final class Stage {
  final String name;
  private final Supplier<Query> query;

  /** The values of other stages that this one has a column for, where it combines them. */
  final Map<Value, Expr> carried = new HashMap<>();

  Stage(String name, Supplier<Query> query) {
    this.name = name;
    this.query = query;
  }

  Stage renamed(String other) {
    return new Stage(other, query);
  }

  /** The subquery with the columns that it has so far. */
  From from() {
    return Trees.aliased(new From.Derived(query.get()), name);
  }

  Expr column(String column) {
    return Trees.column(name, column);
  }
}
