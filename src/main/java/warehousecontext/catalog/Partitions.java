package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warehousecontext.sql.TableName;

/** Makes a partition show no more than the table whose rows it holds, whichever layer says so. */
final class Partitions {
  private Partitions() {}

  /** The tables that this one is a partition of, the nearest first. */
  static List<Table> wholes(Table table, Map<TableName, Table> tables) {
    List<Table> wholes = new ArrayList<>();
    for (Table part = table; part.storage().isPartition(); ) {
      part = tables.get(part.storage().partitionOf().get(0));
      if (part == null) {
        break;
      }
      wholes.add(part);
    }
    return wholes;
  }

  /** The topmost served table that this one is a partition of, which is listed in its place. */
  static Optional<Table> servedWhole(Table table, Map<TableName, Table> tables, Names names) {
    return wholes(table, tables).stream()
        .filter(whole -> names.served(whole.name()))
        .reduce((nearer, further) -> further);
  }

  static void inherit(Draft draft) {
    for (Table table : List.copyOf(draft.tables.values())) {
      for (Table whole : wholes(table, draft.tables)) {
        draft.change(table.name(), part -> inherit(part, whole));
        if (draft.hiddenFromRole.contains(whole.name())) {
          draft.hiddenFromRole.add(table.name());
        }
      }
      servedWhole(table, draft.tables, draft.names)
          .map(
              whole ->
                  "A partition of %s, which has all the rows."
                      .formatted(draft.displayName(whole.name())))
          .ifPresent(note -> draft.change(table.name(), part -> part.note(note)));
    }
  }

  private static void inherit(TableBuilder part, Table whole) {
    if (whole.restrictions().hidden()) {
      part.hidden(true);
    }
    if (whole.restrictions().withheld() != null) {
      part.withheld(whole.restrictions().withholding(), whole.restrictions().withheld());
    }
    if (whole.meaning().status() == Status.DEPRECATED) {
      part.status(Status.DEPRECATED).useInstead(whole.meaning().useInstead());
    }
    whole.keys().forEach(part::key);
    part.key(whole.grain());
    whole.foreignKeys().forEach(part::foreignKey);
    part.changeColumns(
        column -> whole.column(column.name()).map(above -> inherit(column, above)).orElse(column));
  }

  private static Column inherit(Column own, Column above) {
    Column column = above.hidden() ? own.asHidden() : own;
    for (PiiKind evidence : above.piiEvidence()) {
      column = column.withPii(evidence);
    }
    column = above.piiCleared() ? column.withPiiCleared() : column;
    return above.matchable() ? column.asMatchable() : column;
  }
}
