package warehousecontext.guard.order;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;
import warehousecontext.sql.Trait;

/**
 * What could give the rows of some tables and views in the order of PII.
 *
 * @param indexes those that hold PII, also under views
 * @param storedByPii whether a table keeps its rows in that order, so that every plan has it
 * @param unseen whether the warehouse keeps back a view's definition or its tables
 */
record Exposure(Set<String> indexes, boolean storedByPii, boolean unseen) {

  /** A view over a sensitive table is sensitive itself, so no other needs looking into. */
  static Exposure of(List<Table> tables, Catalog catalog) {
    Set<String> indexes = new HashSet<>();
    boolean storedByPii = false;
    boolean unseen = false;
    Set<TableName> seen = new HashSet<>();
    for (Deque<Table> waiting = new ArrayDeque<>(tables); !waiting.isEmpty(); ) {
      Table table = waiting.remove();
      if (table.sensitive() && seen.add(table.name())) {
        indexes.addAll(indexes(table, false));
        storedByPii |= !areOpen(table, table.storage().layout().storedBy());
        if (Views.isView(table)) {
          unseen |= table.sources().reads().isEmpty() && catalog.dialect().has(Trait.SORTED_VIEWS);
          table.sources().reads().forEach(name -> catalog.table(name).ifPresent(waiting::add));
        }
      }
    }
    return new Exposure(Set.copyOf(indexes), storedByPii, unseen);
  }

  /** Whether keeping off {@link #indexes} is not enough. */
  boolean unavoidable() {
    return storedByPii || unseen;
  }

  boolean any() {
    return unavoidable() || !indexes.isEmpty();
  }

  /** The table's own indexes that hold only open columns, or else all its others. */
  static List<String> indexes(Table table, boolean safe) {
    return table.storage().indexes().entrySet().stream()
        .filter(index -> areOpen(table, index.getValue()) == safe)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A part that is no known column, such as an expression, could be made from PII. */
  private static boolean areOpen(Table table, List<String> parts) {
    return parts.stream()
        .allMatch(part -> table.column(part).filter(found -> !table.conceals(found)).isPresent());
  }
}
