package warehousecontext.guard.grain;

import java.util.List;
import java.util.regex.Pattern;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.grain.JoinGraph.Slot;

/**
 * Tells the filters that are there to pick one row of several, which no key can show.
 *
 * <p>{@code JOIN tiers t ON t.customer_id = o.customer_id AND t.is_current}
 */
final class CurrentRows {
  private static final Pattern CHOSEN =
      Pattern.compile("(?i)current|latest|primary|preferred|is_?(default|main|first|last)");
  private static final Pattern END_OF_VALIDITY =
      Pattern.compile(
          "(?i)(valid|effective|eff|active|date)_?(to|until|thru|through|end)|expir"
              + "|(^|_)(to|end|thru)_?(date|dt|at|ts|time)$|^(ended_at|until)$");
  private static final Pattern STATE = Pattern.compile("(?i)active|valid|status|flag|^is_");

  private CurrentRows() {}

  /** Whether a condition on this column may leave just one row for each match. */
  static boolean mayPick(Slot slot) {
    String name = slot.column();
    Table table = slot.node().table;
    return CHOSEN.matcher(name).find()
        || END_OF_VALIDITY.matcher(name).find()
        || (table != null && STATE.matcher(name).find() && keepsHistory(table));
  }

  private static boolean keepsHistory(Table table) {
    return table.columns().stream().anyMatch(c -> END_OF_VALIDITY.matcher(c.name()).find())
        || table.keys().stream().anyMatch(key -> key.size() > 1 && hasTime(table, key));
  }

  private static boolean hasTime(Table table, List<String> key) {
    return key.stream()
        .flatMap(name -> table.column(name).stream())
        .map(Column::type)
        .anyMatch(Types::isTime);
  }
}
