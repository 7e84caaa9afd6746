package warehousecontext.lineage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/**
 * Carries PII from each concealed column to all that is made from it. Every edge is followed once,
 * so depth and cycles cost nothing, and a definition is parsed only when PII reaches its door.
 */
final class PiiSpread {
  private final Catalog catalog;
  private final Mentions mentions;
  private final Derivations derivations;
  private final Map<ColumnOrTable, List<ColumnOrTable>> flowsTo = new HashMap<>();
  private final Set<TableName> linked = new HashSet<>();
  private final Set<ColumnOrTable> concealed = new HashSet<>();
  private final Deque<ColumnOrTable> waiting = new ArrayDeque<>();
  private final Map<ColumnOrTable, Set<ColumnOrTable>> causes = new HashMap<>();
  private final Map<TableName, Map<String, Column>> columns = new HashMap<>();

  /**
   * Spreads PII through the catalog.
   *
   * @param earlier the {@link #causes()} of the catalog that this one replaces
   */
  PiiSpread(
      Catalog catalog,
      Mentions mentions,
      Derivations derivations,
      Map<ColumnOrTable, Set<ColumnOrTable>> earlier) {
    this.catalog = catalog;
    this.mentions = mentions;
    this.derivations = derivations;
    conceal(ColumnOrTable.OUTSIDE);
    catalog.allTables().forEach(this::start);
    earlier.forEach(this::keepUnlessTraced);
    while (!waiting.isEmpty()) {
      spreadFrom(waiting.remove());
    }
  }

  /** Whether an edge of any kind could end in a column that passes {@code test}. */
  static boolean mayReach(Catalog catalog, Predicate<Column> test) {
    Set<TableName> wholes = new HashSet<>();
    catalog.allTables().forEach(table -> wholes.addAll(table.partitionOf()));
    for (Table table : catalog.allTables()) {
      boolean made =
          table.isBuilt() || !table.partitionOf().isEmpty() || wholes.contains(table.name());
      if (table.columns().stream()
          .filter(test)
          .anyMatch(column -> made || column.generatedAs() != null || refers(table, column))) {
        return true;
      }
    }
    return false;
  }

  private static boolean refers(Table table, Column column) {
    return table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
  }

  /** Each derived column, with the concealed places that it comes from. */
  Map<ColumnOrTable, Set<ColumnOrTable>> causes() {
    return causes;
  }

  /** The catalog with derived PII marked. */
  Catalog marked() {
    Set<TableName> views = viewsOverConcealed();
    Set<TableName> changed = new HashSet<>(views);
    causes.keySet().forEach(place -> changed.add(place.table()));
    List<Table> tables = new ArrayList<>();
    for (TableName name : changed) {
      catalog.table(name).ifPresent(table -> tables.add(marked(table, views.contains(name))));
    }
    return catalog.with(tables);
  }

  private Table marked(Table table, boolean overConcealed) {
    String sql = overConcealed ? table.viewSql() : null;
    return table.toBuilder()
        .readsConcealed(overConcealed)
        .reads(sql == null ? List.of() : List.copyOf(mentions.tablesIn(sql, table.name())))
        .changeColumns(
            column ->
                causes.containsKey(new ColumnOrTable(table.name(), column.name()))
                    ? derived(table, column)
                    : column)
        .build();
  }

  private Column derived(Table table, Column column) {
    Column marked = column.withPii(PiiKind.DERIVED);
    return derivations.of(table.name()).obstacle() == null
        ? marked
        : marked.withPii(PiiKind.UNTRACED);
  }

  /** A view that shows no PII may still read some, which the warehouse's errors could quote. */
  private Set<TableName> viewsOverConcealed() {
    Set<TableName> views = new HashSet<>();
    Deque<TableName> sensitive = new ArrayDeque<>();
    concealed.stream().filter(p -> p.column() == null).forEach(p -> sensitive.add(p.table()));
    while (!sensitive.isEmpty()) {
      for (TableName reader : mentions.possibleReaders(sensitive.remove())) {
        if (catalog.table(reader).orElseThrow().isView() && views.add(reader)) {
          sensitive.add(reader);
        }
      }
    }
    return views;
  }

  /** Notes a table's own concealed columns, and the edges that need no parser. */
  private void start(Table table) {
    TableName name = table.name();
    List<Table> wholes =
        table.partitionOf().stream().flatMap(whole -> catalog.table(whole).stream()).toList();
    for (Column column : table.columns()) {
      if (table.conceals(column)) {
        conceal(new ColumnOrTable(name, column.name()));
      }
      for (ColumnOrTable input : derivations.ofGenerated(table, column).shows()) {
        link(input, new ColumnOrTable(name, column.name()));
      }
      for (Table whole : wholes) {
        // Both ways: they show the same rows.
        ColumnOrTable inWhole = new ColumnOrTable(whole.name(), column.name());
        link(inWhole, new ColumnOrTable(name, column.name()));
        link(new ColumnOrTable(name, column.name()), inWhole);
      }
    }
    for (ForeignKey key : table.foreignKeys()) {
      for (int i = 0; i < Math.min(key.columns().size(), key.targetColumns().size()); i++) {
        link(
            new ColumnOrTable(key.target(), key.targetColumns().get(i)),
            new ColumnOrTable(name, key.columns().get(i)));
      }
    }
  }

  /**
   * A column that can no longer be traced keeps the edges that masked it. So it stays masked until
   * its causes are cleared, and for good if they are gone.
   */
  private void keepUnlessTraced(ColumnOrTable place, Set<ColumnOrTable> earlier) {
    if (!exists(place)) {
      // dbt drops and makes a table in two steps, and a call may come between them.
      causes.put(place, earlier);
    } else if (place.column() != null
        && !derivations.of(place.table()).of(place.column()).traced()) {
      earlier.forEach(cause -> link(exists(cause) ? cause : ColumnOrTable.OUTSIDE, place));
    }
  }

  private void spreadFrom(ColumnOrTable source) {
    if (source.column() == null) {
      mentions.possibleReaders(source.table()).stream().filter(linked::add).forEach(this::linkSql);
    }
    for (ColumnOrTable target : flowsTo.getOrDefault(source, List.of())) {
      Optional<Column> column = column(target);
      if (target.column() == null) {
        conceal(target);
      } else if (column.isPresent()) {
        causes.computeIfAbsent(target, unused -> new HashSet<>()).add(source);
        if (!column.get().piiCleared()) {
          conceal(target);
        }
      }
    }
  }

  private void linkSql(TableName table) {
    Derivation derivation = derivations.of(table);
    derivation.unlisted().forEach(input -> link(input, ColumnOrTable.anywhereIn(table)));
    derivation
        .columns()
        .forEach(
            (column, inputs) -> {
              ColumnOrTable target = new ColumnOrTable(table, column);
              inputs.shows().forEach(input -> link(input, target));
            });
  }

  private void link(ColumnOrTable from, ColumnOrTable to) {
    flowsTo.computeIfAbsent(from, unused -> new ArrayList<>(1)).add(to);
  }

  /** The table goes first, so that its readers are linked before any column spreads. */
  private void conceal(ColumnOrTable place) {
    for (ColumnOrTable each : List.of(ColumnOrTable.anywhereIn(place.table()), place)) {
      if (concealed.add(each)) {
        waiting.add(each);
      }
    }
  }

  private boolean exists(ColumnOrTable place) {
    return place.column() == null
        ? catalog.table(place.table()).isPresent()
        : column(place).isPresent();
  }

  private Optional<Column> column(ColumnOrTable place) {
    return Optional.ofNullable(
        columns.computeIfAbsent(place.table(), this::columnsByName).get(place.column()));
  }

  private Map<String, Column> columnsByName(TableName name) {
    Map<String, Column> byName = new HashMap<>();
    catalog.table(name).ifPresent(table -> table.columns().forEach(c -> byName.put(c.name(), c)));
    return byName;
  }
}
