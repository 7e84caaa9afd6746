package warehousecontext.context.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;

/** Names what a reload has opened. A catalog that is cut short is still valid, but lacks flags. */
final class Unmasked {
  private Unmasked() {}

  /** A warning, if {@code after} shows a table or a column that {@code before} hid or masked. */
  static Optional<String> between(Snapshot before, Snapshot after) {
    List<String> opened = new ArrayList<>();
    for (Table table : after.catalog().tables()) {
      before
          .catalog()
          .table(table.name())
          .ifPresent(old -> opened.addAll(opened(old, table, after)));
    }
    return opened.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The reload has unmasked "
                + String.join(", ", opened)
                + ". If that was not meant, see whether the file is whole.");
  }

  private static List<String> opened(Table old, Table table, Snapshot after) {
    Set<String> concealed =
        old.columns().stream()
            .filter(column -> old.restrictions().hidden() || old.conceals(column))
            .map(Column::name)
            .collect(Collectors.toSet());
    return table.columns().stream()
        .filter(column -> concealed.contains(column.name()) && !table.conceals(column))
        .map(column -> after.display(table.name(), column.name()))
        .toList();
  }
}
