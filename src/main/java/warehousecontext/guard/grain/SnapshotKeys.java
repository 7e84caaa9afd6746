package warehousecontext.guard.grain;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;

/**
 * Tells the grain of a table of snapshots, which a surrogate key hides: one row a date for each
 * thing that it refers to.
 *
 * <p>{@code stock(id, product_id, snapshot_date)} has each product once a day.
 */
final class SnapshotKeys {
  private static final Pattern TAKEN =
      Pattern.compile("(?i)(snapshot|as_?of)_?(date|day|dt|week|month|at|ts|time)|as_?of");

  private SnapshotKeys() {}

  /** Its foreign keys with the date of the snapshot, unless it declares a grain of its own. */
  static List<Set<String>> of(Table table) {
    return table.keys().stream().anyMatch(key -> key.size() > 1)
        ? List.of()
        : of(table, table.foreignKeys().stream().flatMap(key -> key.columns().stream()).toList());
  }

  /** The columns that refer to other tables, with the date of the snapshot. */
  static List<Set<String>> of(Table table, List<String> things) {
    if (things.isEmpty()) {
      return List.of();
    }
    return table.columns().stream()
        .map(Column::name)
        .filter(TAKEN.asMatchPredicate())
        .map(date -> Stream.concat(things.stream(), Stream.of(date)).collect(Collectors.toSet()))
        .toList();
  }
}
