package warehousecontext.guard.order;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Access;
import warehousecontext.sql.Query;

/**
 * How one statement is kept from showing the order of PII.
 *
 * @param query the statement, with any tie-breaks
 * @param accesses how to read each relation that is not left to the engine, by its number
 * @param steering what is left to the backend
 * @param shortcut the statement as written, for an engine that would obey its steering unasked
 */
public record OrderPlan(
    Query query, Map<Integer, Access> accesses, Steering steering, @Nullable OrderPlan shortcut) {

  /** For a query whose answer is the same in whatever order its rows are read. */
  static OrderPlan free(Query query) {
    return new OrderPlan(query, Map.of(), Steering.NONE, null);
  }

  OrderPlan withShortcut(OrderPlan other) {
    return new OrderPlan(query, accesses, steering, other);
  }
}
