package warehousecontext.guard.grain;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.KeyNames;
import warehousecontext.catalog.Table;

/**
 * Tells the id of a table that is partitioned by time. The engine makes every key hold the
 * partition column, though the id alone tells the rows apart.
 *
 * <p>{@code invoice(PRIMARY KEY (invoice_id, invoice_date)) PARTITION BY RANGE (invoice_date)}
 */
final class PartitionedIds {

  /** The time of a version or a snapshot, of which one id does have several. */
  private static final Pattern VERSIONS =
      Pattern.compile(
          "(?i).*(snapshot|as_?of|valid|effective|version|updated|modified|changed|load|report).*"
              + "|(.*_)?(from|to|period|week|month)|day|date|ds|dt");

  private PartitionedIds() {}

  /** The id, as a key, if there is one. */
  static List<Set<String>> of(Table table) {
    List<String> times =
        table.columns().stream()
            .filter(column -> table.storage().partitionedBy().contains(column.name()))
            .filter(column -> Types.isTime(column.type()))
            .map(Column::name)
            .filter(VERSIONS.asMatchPredicate().negate())
            .toList();
    return table.keys().stream()
        .map(key -> key.stream().filter(column -> !times.contains(column)).toList())
        .filter(rest -> rest.size() == 1 && !table.uniqueOn(rest))
        .flatMap(rest -> table.column(rest.get(0)).stream())
        .filter(id -> KeyNames.isNamedForTable(table, id))
        .map(id -> Set.of(id.name()))
        .toList();
  }
}
