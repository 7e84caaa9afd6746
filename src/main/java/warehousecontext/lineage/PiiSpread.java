package warehousecontext.lineage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/**
 * Carries PII from each concealed column to all that is made from it, and back to what it is a copy
 * of. Each place spreads from a queue, so depth and cycles need no care. A definition is parsed
 * only once a table that it may read has something concealed.
 */
final class PiiSpread {
  private final Catalog catalog;
  private final Mentions mentions;
  private final Derivations derivations;
  private final Concealed concealed;
  private final Set<ColumnOrTable> derivedAtFirst;
  private final Map<ColumnOrTable, List<ColumnOrTable>> flowsTo = new HashMap<>();
  private final Map<ColumnOrTable, List<ColumnOrTable>> chooses = new HashMap<>();
  private final Map<ColumnOrTable, Set<TableName>> comparedIn = new HashMap<>();
  private final Set<TableName> linked = new LinkedHashSet<>();

  /** The definitions that compare something that has been concealed since they were looked at. */
  private final Set<TableName> comparing = new LinkedHashSet<>();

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
    this.concealed = new Concealed(catalog);
    catalog.allTables().forEach(this::start);
    linkBuiltFromHidden();
    spread();
    derivedAtFirst = Set.copyOf(causes().keySet());
    concealOriginals();
    spread();
    earlier.forEach(this::keepUnlessTraced);
    spread();
    // These go last, as a lookup by PII gives nothing away once both its sides are concealed.
    while (!comparing.isEmpty()) {
      TableName table = comparing.iterator().next();
      comparing.remove(table);
      concealLookups(table);
      spread();
    }
  }

  /** Whether PII could spread, in any way, to a column that has codes. */
  static boolean mayReachCodes(Catalog catalog) {
    Predicate<Column> hasCodes = column -> !column.values().isEmpty();
    Set<TableName> targets = new HashSet<>();
    catalog.allTables().forEach(table -> targets.addAll(table.storage().partitionOf()));
    catalog.allTables().forEach(t -> t.foreignKeys().forEach(key -> targets.add(key.target())));
    List<Table> withCodes =
        catalog.allTables().stream().filter(t -> t.columns().stream().anyMatch(hasCodes)).toList();
    for (Table table : withCodes) {
      if (table.isBuilt()
          || !table.storage().partitionOf().isEmpty()
          || targets.contains(table.name())
          || table.columns().stream()
              .anyMatch(c -> c.generatedAs() != null || (hasCodes.test(c) && refers(table, c)))) {
        return true;
      }
    }
    if (withCodes.isEmpty()) {
      return false;
    }
    Mentions mentions = new Mentions(catalog);
    return withCodes.stream().anyMatch(table -> !mentions.possibleReaders(table.name()).isEmpty());
  }

  private static boolean refers(Table table, Column column) {
    return table.storage().rowTypes().containsKey(column.name())
        || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
  }

  /** Each derived column, with the concealed places that it comes from. */
  Map<ColumnOrTable, Set<ColumnOrTable>> causes() {
    return concealed.causes();
  }

  /** The catalog with derived PII marked. */
  Catalog marked() {
    Set<TableName> views = viewsOverConcealed();
    Set<TableName> changed = new HashSet<>(views);
    causes().keySet().forEach(place -> changed.add(place.table()));
    List<Table> tables = new ArrayList<>();
    for (TableName name : changed) {
      catalog.table(name).ifPresent(table -> tables.add(marked(table, views.contains(name))));
    }
    return catalog.with(
        tables, (table, column) -> concealed.isKeptFromRole(new ColumnOrTable(table, column)));
  }

  private Table marked(Table table, boolean overConcealed) {
    String sql = overConcealed ? table.sources().viewSql() : null;
    return table.toBuilder()
        .readsConcealed(overConcealed)
        .reads(sql == null ? List.of() : List.copyOf(mentions.tablesIn(sql, table.name())))
        .changeColumns(column -> marked(new ColumnOrTable(table.name(), column.name()), column))
        .build();
  }

  /** A column is not derived from an original that is masked only for its sake. */
  private Column marked(ColumnOrTable place, Column own) {
    Column column = concealed.isKeptFromRole(place) ? own.closed() : own;
    PiiKind way = concealed.ways().get(place);
    return way == null || (Originals.isMarked(column) && !derivedAtFirst.contains(place))
        ? column
        : column.withPii(PiiKind.DERIVED).withPii(way);
  }

  private PiiKind way(ColumnOrTable source, ColumnOrTable target) {
    if (source.column() != null || target.column() == null) {
      return PiiKind.DERIVED;
    }
    if (catalog
        .table(target.table())
        .filter(table -> source.table().equals(table.storage().rowTypes().get(target.column())))
        .isPresent()) {
      return PiiKind.IN_FIELD;
    }
    Derivation derivation = derivations.of(target.table());
    if (source.equals(ColumnOrTable.ANY_TABLE) && derivation.obstacle() == null) {
      return PiiKind.FETCHED;
    }
    return derivation.of(target.column()).traced() ? PiiKind.DERIVED : PiiKind.UNTRACED;
  }

  /** A view that shows no PII may still read some, which the warehouse's errors could quote. */
  private Set<TableName> viewsOverConcealed() {
    Set<TableName> views = new HashSet<>();
    Deque<TableName> sensitive = new ArrayDeque<>(concealed.tables());
    while (!sensitive.isEmpty()) {
      for (TableName reader : mentions.possibleReaders(sensitive.remove())) {
        if (catalog.table(reader).orElseThrow().isView() && views.add(reader)) {
          sensitive.add(reader);
        }
      }
    }
    return views;
  }

  private static boolean isNamedAlone(Column column) {
    return column.pii() && !column.hidden() && column.piiEvidence().equals(Set.of(PiiKind.NAMED));
  }

  /** Notes a table's own concealed columns, and the edges that need no parser. */
  private void start(Table table) {
    TableName name = table.name();
    List<Table> wholes =
        table.storage().partitionOf().stream()
            .flatMap(whole -> catalog.table(whole).stream())
            .toList();
    for (Column column : table.columns()) {
      if (table.conceals(column)) {
        concealed.addOwn(table, column);
      }
      for (ColumnOrTable input : derivations.ofGenerated(table, column).shows()) {
        link(input, new ColumnOrTable(name, column.name()));
      }
      for (Table whole : wholes) {
        if (table.storage().isPartition()
            && isNamedAlone(column)
            && whole.column(column.name()).filter(PiiSpread::isNamedAlone).isPresent()) {
          // Both are masked by name already. Linked, each would be reported as derived PII.
          continue;
        }
        // Both ways: they show the same rows.
        ColumnOrTable inWhole = new ColumnOrTable(whole.name(), column.name());
        link(inWhole, new ColumnOrTable(name, column.name()));
        link(new ColumnOrTable(name, column.name()), inWhole);
      }
    }
    table
        .storage()
        .rowTypes()
        .forEach(
            (column, type) ->
                link(ColumnOrTable.anywhereIn(type), new ColumnOrTable(name, column)));
    for (ForeignKey key : table.foreignKeys()) {
      for (int i = 0; i < Math.min(key.columns().size(), key.targetColumns().size()); i++) {
        link(
            new ColumnOrTable(key.target(), key.targetColumns().get(i)),
            new ColumnOrTable(name, key.columns().get(i)));
      }
    }
  }

  /**
   * Ties every column of what is built from a table that a role's overlay hides to that table.
   *
   * <p>{@code SELECT name FROM staff WHERE id IN (SELECT id FROM layoffs)}
   *
   * <p>It shows no column of that table, and yet its rows are that table's secret.
   */
  private void linkBuiltFromHidden() {
    Deque<TableName> telling = new ArrayDeque<>();
    catalog.allTables().stream()
        .filter(catalog::isHiddenFromRole)
        .forEach(table -> telling.add(table.name()));
    Set<TableName> seen = new HashSet<>(telling);
    for (TableName table = telling.poll(); table != null; table = telling.poll()) {
      for (TableName reader : mentions.possibleReaders(table)) {
        Table built = catalog.table(reader).orElseThrow();
        boolean reads =
            derivations.of(reader).tables().contains(table)
                || Mentions.knownParents(built).contains(table);
        if (reads && seen.add(reader)) {
          telling.add(reader);
          for (Column column : built.columns()) {
            link(ColumnOrTable.anywhereIn(table), new ColumnOrTable(reader, column.name()));
          }
        }
      }
    }
  }

  /**
   * A column that can no longer be traced keeps the edges that masked it. So it stays masked until
   * its causes are cleared, and for good if they are gone.
   */
  private void keepUnlessTraced(ColumnOrTable place, Set<ColumnOrTable> earlier) {
    if (!concealed.exists(place)) {
      // dbt drops and makes a table in two steps, and a call may come between them.
      causes().put(place, earlier);
    } else if (place.column() != null
        && !derivations.of(place.table()).of(place.column()).traced()) {
      for (ColumnOrTable was : earlier) {
        ColumnOrTable cause = concealed.exists(was) ? was : ColumnOrTable.OUTSIDE;
        link(cause, place);
        if (concealed.isConcealed(cause)) {
          concealed.add(place, cause, way(cause, place));
        }
      }
    }
  }

  private void spread() {
    for (ColumnOrTable source = concealed.next(); source != null; source = concealed.next()) {
      spreadFrom(source);
    }
  }

  private void spreadFrom(ColumnOrTable source) {
    if (source.column() == null) {
      mentions.possibleReaders(source.table()).stream().filter(linked::add).forEach(this::linkSql);
    }
    flowsTo
        .getOrDefault(source, List.of())
        .forEach(target -> concealed.add(target, source, way(source, target)));
    if (concealed.isPersonal(source)) {
      chooses
          .getOrDefault(source, List.of())
          .forEach(
              target ->
                  concealed.add(
                      target,
                      source,
                      source.column() == null ? way(source, target) : PiiKind.LOOKED_UP));
      comparing.addAll(comparedIn.getOrDefault(source, Set.of()));
    }
  }

  /**
   * Goes back from each marked column through all that it is a copy of. A cleared one ends that.
   */
  private void concealOriginals() {
    Originals originals = new Originals(derivations, concealed);
    Set<ColumnOrTable> seen = new HashSet<>();
    Deque<ColumnOrTable> copies = new ArrayDeque<>();
    BiConsumer<ColumnOrTable, ColumnOrTable> conceal =
        (original, copy) -> {
          boolean kept = concealed.isKeptFromRole(copy);
          if (concealed.column(original).filter(c -> kept || !c.piiCleared()).isPresent()
              && seen.add(original)) {
            concealed.add(original, copy, PiiKind.ORIGINAL);
            copies.add(original);
          }
        };
    for (Table table : catalog.allTables()) {
      table.columns().stream()
          .filter(Originals::isMarked)
          .map(column -> new ColumnOrTable(table.name(), column.name()))
          .filter(seen::add)
          .forEach(copies::add);
    }
    for (TableName model : linked) {
      derivations
          .of(model)
          .flagged()
          .forEach(p -> conceal.accept(p, ColumnOrTable.anywhereIn(model)));
    }
    while (!copies.isEmpty()) {
      ColumnOrTable copy = copies.remove();
      originals
          .of(catalog.table(copy.table()).orElseThrow(), concealed.column(copy).orElseThrow())
          .forEach(original -> conceal.accept(original, copy));
    }
  }

  private void concealLookups(TableName table) {
    Derivation derivation = derivations.of(table);
    Map<Row, ColumnOrTable> lookedUp = Lookups.in(derivation.comparisons(), concealed);
    derivation
        .columns()
        .forEach(
            (column, inputs) ->
                inputs.rows().stream()
                    .map(lookedUp::get)
                    .filter(Objects::nonNull)
                    .forEach(
                        cause ->
                            concealed.add(
                                new ColumnOrTable(table, column), cause, PiiKind.LOOKED_UP)));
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
              inputs
                  .choosers()
                  .forEach(
                      input ->
                          chooses.computeIfAbsent(input, unused -> new ArrayList<>(1)).add(target));
            });
    derivation.comparisons().stream()
        .flatMap(comparison -> comparison.cells().stream())
        .map(Cell::place)
        .filter(Objects::nonNull)
        .forEach(
            place -> comparedIn.computeIfAbsent(place, unused -> new LinkedHashSet<>()).add(table));
  }

  private void link(ColumnOrTable from, ColumnOrTable to) {
    flowsTo.computeIfAbsent(from, unused -> new ArrayList<>(1)).add(to);
  }
}
