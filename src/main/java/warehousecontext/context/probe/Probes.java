package warehousecontext.context.probe;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Memo;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/** Asks the data small questions that no agent wrote: guarded, bounded and remembered. */
public final class Probes {
  /** It includes the wait for a turn, so that probes cannot pile up. */
  private static final Duration TIME = Duration.ofSeconds(5);

  private final Warehouse warehouse;
  private final Background background;

  public Probes(Warehouse warehouse, Background background) {
    this.warehouse = warehouse;
    this.background = background;
  }

  /** The rows to come. A probe that is refused or is not worth its price never has any. */
  Memo<Rows> start(Snapshot snapshot, String sql, int maxRows) {
    Deadline deadline = new Deadline(TIME);
    return guarded(snapshot, sql, maxRows)
        .map(
            query ->
                background.replaced(
                    snapshot.probeMemo(query.sql()),
                    () -> deadline.within(new Cancellation(), stop -> warehouse.run(query, stop))))
        .orElseGet(Memo::new);
  }

  /** The rows as they are now, if the warehouse gives them in time. */
  Optional<Rows> run(
      Snapshot snapshot, String sql, int maxRows, Deadline deadline, Cancellation cancellation) {
    try {
      return guarded(snapshot, sql, maxRows)
          .map(query -> deadline.within(cancellation, stop -> warehouse.run(query, stop)));
    } catch (Refusal refusal) {
      if (refusal.code() == Refusal.Code.UNAVAILABLE || cancellation.isCancelled()) {
        throw refusal;
      }
      return Optional.empty();
    }
  }

  /** Keeps a column's distinct values, the first cell of each row, if that is all of them. */
  void rememberValues(Snapshot snapshot, Table table, Column column, Rows rows) {
    if (!rows.truncated()
        && rows.values().stream()
            .allMatch(
                row -> row.get(0) instanceof String text && StoredValues.mayShow(text, rows))) {
      valuesMemo(snapshot, table, column).remember(rows, background.now());
    }
  }

  /** All of a column's values if they were read lately, and otherwise none. It asks nothing. */
  List<String> rememberedValues(Snapshot snapshot, Table table, Column column) {
    return valuesMemo(snapshot, table, column).recent(background.now()).stream()
        .flatMap(rows -> rows.values().stream())
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }

  private static Memo<Rows> valuesMemo(Snapshot snapshot, Table table, Column column) {
    return snapshot.probeMemo(snapshot.quoted(table) + "." + snapshot.quoted(column.name()));
  }

  /** See {@link ScanBudget}. */
  boolean affords(Snapshot snapshot, Table table) {
    return ScanBudget.affords(warehouse, snapshot, table);
  }

  private Optional<GuardedQuery> guarded(Snapshot snapshot, String sql, int maxRows) {
    try {
      GuardedQuery query = snapshot.check(sql, maxRows);
      return query.tables().stream()
              .flatMap(name -> snapshot.catalog().table(name).stream())
              .allMatch(table -> affords(snapshot, table))
          ? Optional.of(query)
          : Optional.empty();
    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }
}
