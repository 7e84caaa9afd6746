package warehousecontext.warehouse.sqlite;

import java.sql.SQLException;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.order.Steering;
import warehousecontext.warehouse.process.Session;

/** Holds SQLite to a query's {@link Steering} by asking for its plan, as no hint bars one index. */
final class Plans {

  /** The column of a query plan that describes a step. */
  private static final int DETAIL = 3;

  private Plans() {}

  /** The form of the query to run in this session. */
  static GuardedQuery steered(GuardedQuery query, Session session) throws SQLException {
    GuardedQuery shortcut = query.shortcut().orElse(null);
    if (shortcut != null && obeys(shortcut, session)) {
      return shortcut;
    }
    if (query.steering().ownSorts()) {
      // An index made for one join is sorted by every column that the query or its views read.
      session.ask("PRAGMA automatic_index = OFF");
    }
    if (!query.steering().indexes().isEmpty() && !obeys(query, session)) {
      throw Steering.refusal();
    }
    return query;
  }

  private static boolean obeys(GuardedQuery query, Session session) throws SQLException {
    Steering steering = query.steering();
    return session.ask("EXPLAIN QUERY PLAN " + query.sql()).stream()
        .map(step -> step.text(DETAIL) + " ")
        .noneMatch(
            step ->
                (steering.ownSorts() && step.contains(" AUTOMATIC "))
                    || steering.indexes().stream()
                        .anyMatch(i -> step.contains(" INDEX " + i + " ")));
  }
}
