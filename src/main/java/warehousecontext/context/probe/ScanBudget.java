package warehousecontext.context.probe;

import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Beneath;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.warehouse.Warehouse;

/** Which tables the server scans for questions of its own. */
public final class ScanBudget {
  /** The largest table that is scanned where scans are billed. */
  static final long MOST_BILLED_ROWS = 10_000_000;

  private ScanBudget() {}

  /** Whether scans are free, or each table that this one reads is known to be small. */
  public static boolean affords(Warehouse warehouse, Snapshot snapshot, Table table) {
    return !warehouse.sleeps()
        || Beneath.read(snapshot, table).stream().allMatch(one -> isSmall(snapshot, one));
  }

  /** A view scans nothing itself, provided that all it reads is known. */
  private static boolean isSmall(Snapshot snapshot, Table table) {
    return Beneath.isLive(table)
        ? table.definition() != null && snapshot.tracer().obstacle(table.name()).isEmpty()
        : table.storage().rowCount() != null && table.storage().rowCount() <= MOST_BILLED_ROWS;
  }
}
