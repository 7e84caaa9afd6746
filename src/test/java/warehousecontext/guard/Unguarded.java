package warehousecontext.guard;

import java.util.List;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.order.Steering;

/** Passes raw text off as a guarded query, so that the layers behind the guard are tested alone. */
public final class Unguarded {
  private Unguarded() {}

  public static GuardedQuery query(String sql) {
    return query(sql, 100);
  }

  public static GuardedQuery query(String sql, int maxRows) {
    return query(sql, maxRows, false);
  }

  /** A query said to read a table that holds personal data. */
  public static GuardedQuery readingPii(String sql) {
    return query(sql, 100, true);
  }

  private static GuardedQuery query(String sql, int maxRows, boolean readsPii) {
    return new GuardedQuery(
        sql,
        maxRows,
        List.of(),
        List.of(),
        readsPii,
        false,
        List.of(),
        Steering.NONE,
        null,
        Metadata.of("", ""),
        null);
  }
}
