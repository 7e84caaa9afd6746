package warehousecontext.context.operator;

import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;

/**
 * Tells whether the rows of a table or view come in the order of a PII column, which no mask hides.
 *
 * <p>The guard refuses to compare PII, so this one fixed query is guarded against a copy of the
 * table without its flags. It returns two counts, and no value leaves the warehouse. Only {@code
 * check} can get here: a test holds that nothing a tool calls depends on this class.
 */
final class StoredOrder {
  private static final int ROWS = 1_000;

  /** Eleven different values are in order by chance once in twenty million tables. */
  private static final int FEWEST_STEPS = 10;

  /** A few rows added later do not hide the order of the rest. */
  private static final int STEPS_FOR_EACH_EXCEPTION = 20;

  private static final String COUNT_STEPS =
      """
      SELECT count(CASE WHEN v > p THEN 1 END), count(CASE WHEN v < p THEN 1 END)
      FROM (SELECT v, lag(v) OVER (%s) AS p
        FROM (SELECT %s AS v FROM %s WHERE %2$s IS NOT NULL LIMIT %s) first_rows) steps\
      """;

  private static final Set<Refusal.Code> UNMEASURED =
      Set.of(Refusal.Code.TIMEOUT, Refusal.Code.UNAVAILABLE, Refusal.Code.OVER_MAX_SCAN);

  private StoredOrder() {}

  static boolean follows(Survey survey, Snapshot snapshot, Table table, Column column) {
    if (table.storage().layout().storedBy().contains(column.name())) {
      // The guard knows of this order, and sorts such a table's rows by other columns.
      return false;
    }
    Guard guard = withoutFlags(snapshot.catalog(), table, column);
    // Some warehouses want an ORDER BY in the window, and no row can be compared for some types.
    for (String window : List.of("", "ORDER BY NULL")) {
      String sql =
          COUNT_STEPS.formatted(
              window, snapshot.quoted(column.name()), snapshot.quoted(table), ROWS);
      try {
        List<Long> counts = Survey.counts(survey.run(guard.check(sql, 1)));
        long steps = counts.get(0) + counts.get(1);
        return steps >= FEWEST_STEPS
            && Math.min(counts.get(0), counts.get(1)) <= steps / STEPS_FOR_EACH_EXCEPTION;
      } catch (Refusal refusal) {
        if (UNMEASURED.contains(refusal.code())) {
          throw refusal;
        }
      }
    }
    return false;
  }

  /** The copy stays sensitive, so that no index orders its rows and no error quotes them. */
  private static Guard withoutFlags(Catalog catalog, Table table, Column column) {
    Table copy =
        Table.builder(table.name())
            .column(column.name(), column.type())
            .readsConcealed(true)
            .build();
    return new Guard(catalog.with(List.of(copy)));
  }
}
