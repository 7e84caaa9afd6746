package warehousecontext.guard.metrics;

import java.util.HashMap;
import java.util.Map;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;

/** A subquery of the plan. Two are the same only if they are one object. */
final class Stage {
  final String name;
  final Query query;

  /** The values of other stages that this one has a column for, where it combines them. */
  final Map<Value, Expr> carried = new HashMap<>();

  Stage(String name, Query query) {
    this.name = name;
    this.query = query;
  }

  From from() {
    return Trees.aliased(new From.Derived(query), name);
  }

  Expr column(String column) {
    return Trees.column(name, column);
  }
}
