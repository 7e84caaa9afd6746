package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A role's own catalog file, laid over all other layers. It can only hide and mask more.
 *
 * @param flags all by which it closes something, each in words for the operator
 */
public record Overlay(Layer file, List<String> flags) implements Layer {

  @Override
  public Set<String> names() {
    return file.names();
  }

  /** It is also applied to the tables without their flags, which shows what it alone conceals. */
  @Override
  public void applyTo(Draft draft) {
    Draft alone = new Draft(draft.metadata, draft.dialect());
    draft.tables.forEach((name, table) -> alone.tables.put(name, unflagged(table)));
    file.applyTo(alone);
    // Before its own text is added, which was written for this role.
    draft.keepFromRole(hide(alone, draft));
    file.applyTo(draft);
    draft.unmatchedByRole.addAll(alone.unmatched);
    for (Table table : alone.tables()) {
      Set<String> concealed =
          table.columns().stream()
              .filter(table::conceals)
              .map(Column::name)
              .collect(Collectors.toSet());
      if (!concealed.isEmpty()) {
        draft.keptFromRole.put(table.name(), concealed);
        draft.change(
            table.name(),
            own -> own.changeColumns(c -> concealed.contains(c.name()) ? c.closed() : c));
      }
    }
  }

  /** Hides in the draft what is hidden in {@code alone}, and gives the names. */
  private static List<String> hide(Draft alone, Draft draft) {
    List<String> names = new ArrayList<>();
    for (Table table : alone.tables()) {
      if (table.restrictions().hidden()) {
        names.add(table.name().name());
        draft.hiddenFromRole.add(table.name());
        draft.change(table.name(), own -> own.hidden(true));
      }
      for (String column : table.hiddenColumnNames()) {
        names.add(column);
        draft.change(table.name(), own -> own.changeColumn(column, Column::asHidden));
      }
    }
    return names;
  }

  private static Table unflagged(Table table) {
    return table.toBuilder()
        .hidden(false)
        .withheld(null)
        .changeColumns(column -> Column.of(column.name(), column.type()))
        .build();
  }
}
