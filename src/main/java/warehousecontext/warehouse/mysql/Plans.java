package warehousecontext.warehouse.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.order.Steering;
import warehousecontext.warehouse.Statements;

/** Holds the server to a query's {@link Steering} by asking for its plan, as views take no hint. */
final class Plans {
  private static final int MAY_NOT_EXPLAIN = 1345;

  private Plans() {}

  /** The form of the query to run. */
  static GuardedQuery steered(GuardedQuery query, Connection connection) throws SQLException {
    GuardedQuery shortcut = query.shortcut().orElse(null);
    if (shortcut != null && obeys(shortcut, connection)) {
      return shortcut;
    }
    if (!query.steering().indexes().isEmpty() && !obeys(query, connection)) {
      throw Steering.refusal();
    }
    return query;
  }

  private static boolean obeys(GuardedQuery query, Connection connection) throws SQLException {
    List<String> keys = new ArrayList<>();
    try {
      Statements.forEachRow(
          connection,
          "EXPLAIN FORMAT=TRADITIONAL " + query.sql(),
          step -> {
            // Such a step chooses its index anew for each row.
            boolean open = String.valueOf(step.getString("Extra")).contains("Range checked");
            keys.add(String.valueOf(step.getString(open ? "possible_keys" : "key")));
          });
    } catch (SQLException e) {
      if (e.getErrorCode() == MAY_NOT_EXPLAIN) {
        return false;
      }
      throw e;
    }
    // One step can name several indexes, and a name can hold their separators.
    return keys.stream()
        .map(names -> "," + names.replaceAll("[|#:]", ",") + ",")
        .noneMatch(
            names ->
                query.steering().indexes().stream()
                    .anyMatch(index -> names.contains("," + index.replaceAll("[|#:]", ",") + ",")));
  }
}
