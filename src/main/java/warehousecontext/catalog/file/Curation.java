package warehousecontext.catalog.file;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.Withholding;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.file.TableEntry.ColumnEntry;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.TableName;

/**
 * Lays the catalog file's entries over a draft. Flags only ever add up, and one that finds nothing
 * to cover withholds the table that it was probably meant for. If that flag is {@code hidden}, all
 * that it may have been meant for is hidden too, but for the table's name, which the refusal needs.
 */
final class Curation {
  private static final int EDITS_OF_A_MISSPELLING = 2;
  private static final String WITHHELD = "Withheld until the catalog is corrected: its ";

  private final Draft draft;
  private final String file;
  private final Map<TableName, TableEntry> entryOf = new HashMap<>();
  private final Map<TableName, Set<String>> listedColumns = new HashMap<>();

  Curation(Draft draft, String file) {
    this.draft = draft;
    this.file = file;
  }

  void apply(List<TableEntry> entries) {
    List<TableEntry> strays = new ArrayList<>();
    for (TableEntry entry : entries) {
      find(entry.name()).ifPresentOrElse(name -> apply(entry, name), () -> strays.add(entry));
    }
    strays.forEach(this::reportStray);
    entryOf.forEach(this::withholdNamesakes);
  }

  /**
   * Hides each served table that has no entry, and masks each column that has none. A partition
   * goes by its parent's entry.
   */
  void closeUnlisted() {
    for (TableName name : draft.tables().stream().map(Table::name).toList()) {
      if (draft.isPartition(name)) {
        continue;
      }
      Set<String> listed = listedColumns.getOrDefault(name, Set.of());
      if (entryOf.containsKey(name)) {
        UnaryOperator<Column> close =
            column -> listed.contains(column.name()) ? column : column.withPii(PiiKind.UNLISTED);
        draft.change(name, table -> table.changeColumns(close));
      } else if (draft.isServed(name)) {
        draft.change(name, table -> table.hidden(true));
      }
    }
  }

  private void apply(TableEntry entry, TableName name) {
    TableEntry earlier = entryOf.put(name, entry);
    if (earlier != null) {
      report(
          entry.line(),
          "'%s' is the same table as '%s' on line %d; both apply, so join them"
              .formatted(entry.name(), earlier.name(), earlier.line()));
    }
    List<ColumnEntry> columns = new ArrayList<>();
    for (ColumnEntry column : entry.columns()) {
      if (column.sql() == null || addComputed(column, column.sql(), name)) {
        columns.add(column);
      }
    }
    draft.change(
        name,
        table -> {
          describe(entry, table);
          link(entry, name, table);
          columns.forEach(column -> applyColumn(column, name, table));
          Boolean pii = entry.pii();
          if (pii != null) {
            // What is computed from PII is cleared only by its own entry.
            UnaryOperator<Column> mark = marking(pii);
            boolean clears = !pii;
            table.changeColumns(
                column -> column.computed() && clears ? column : mark.apply(column));
          }
          if (entry.hidden()) {
            table.hidden(true);
          }
        });
  }

  /** Adds a computed column, and says whether its name was free. */
  private boolean addComputed(ColumnEntry entry, String sql, TableName name) {
    if (!draft.columnsLike(name, entry.name()).isEmpty()) {
      report(
          entry.line(),
          "'%s' has 'sql', but %s has a column of that name; choose another"
              .formatted(entry.name(), draft.displayName(name)));
      // Its flags were perhaps meant for the stored column, but no clearing can have been.
      return entry.flag().isPresent() && !Boolean.FALSE.equals(entry.pii());
    }
    Identifier written = new Identifier(entry.name(), !Dialect.isPlain(entry.name()));
    String stored = draft.dialect().caseRule().stored(written);
    draft.change(name, table -> table.column(Column.computed(stored, sql)));
    return true;
  }

  private static void describe(TableEntry entry, TableBuilder table) {
    table.description(entry.description());
    Optional.ofNullable(entry.owner()).ifPresent(table::owner);
    Optional.ofNullable(entry.status()).ifPresent(table::status);
    Optional.ofNullable(entry.expectedFreshnessHours()).ifPresent(table::expectedFreshnessHours);
    if (!entry.synonyms().isEmpty()) {
      table.synonyms(entry.synonyms());
    }
    entry.notes().forEach(table::note);
    entry.metrics().forEach(table::metric);
    entry.examples().forEach(table::example);
  }

  /** Sets the parts of an entry that name columns and other tables. */
  private void link(TableEntry entry, TableName name, TableBuilder table) {
    int line = entry.line();
    List<String> grain =
        entry.grain().stream().flatMap(each -> column(line, "grain", name, each).stream()).toList();
    // Part of a grain is not a key, and would raise false fan-out alarms.
    if (!grain.isEmpty() && grain.size() == entry.grain().size()) {
      table.grain(grain);
    }
    if (entry.timeColumn() != null) {
      column(line, "time_column", name, entry.timeColumn())
          .ifPresent(stored -> draft.timeColumn(name, stored));
    }
    if (entry.freshnessColumn() != null) {
      column(line, "freshness_column", name, entry.freshnessColumn())
          .ifPresent(stored -> table.freshnessSql(draft.dialect().identifier(stored)));
    }
    if (entry.useInstead() != null) {
      table.useInstead(
          related(line, "use_instead", name, Identifier.parse(entry.useInstead()))
              .map(draft::displayName)
              .orElse(entry.useInstead()));
    }
    if (entry.upstream() != null) {
      table.withoutParents();
      for (String parent : entry.upstream()) {
        related(line, "upstream", name, Identifier.parse(parent)).ifPresent(table::parent);
      }
    }
  }

  private void applyColumn(ColumnEntry entry, TableName name, TableBuilder table) {
    Optional<String> flag = entry.flag();
    List<String> covered = draft.columnsLike(name, entry.name());
    if (flag.isPresent() && covered.isEmpty()) {
      table.withheld(
          Withholding.STRAY_FLAG,
          WITHHELD
              + "'%s' on line %d is on the column '%s', which does not exist."
                  .formatted(flag.get(), entry.line(), entry.name()));
      if (entry.hidden()) {
        table.changeColumns(Column::asHidden);
      }
      String missing = noColumn("'" + flag.get() + "'", name, entry.name());
      report(entry.line(), missing + adviceOnField(name, entry.name()) + withheld(name));
      return;
    }
    for (String stored : covered) {
      if (entry.hidden()) {
        table.changeColumn(stored, Column::asHidden);
      }
      if (Boolean.TRUE.equals(entry.pii()) || entry.match()) {
        table.changeColumn(stored, marking(true));
      }
    }
    column(entry.line(), "columns", name, entry.name())
        .ifPresent(stored -> describeColumn(entry, name, stored, table));
  }

  private String adviceOnField(TableName table, String written) {
    return draft
        .column(table, Identifier.parse(written).get(0).text())
        .map(column -> "; a field cannot be flagged alone, so flag '" + column + "'")
        .orElse("");
  }

  private void describeColumn(
      ColumnEntry entry, TableName name, String stored, TableBuilder table) {
    listedColumns.computeIfAbsent(name, unused -> new HashSet<>()).add(stored);
    if (entry.match()) {
      table.changeColumn(stored, Column::asMatchable);
    }
    table.changeColumn(
        stored, column -> column.withDescription(entry.description()).withValues(entry.values()));
    if (Boolean.FALSE.equals(entry.pii())) {
      table.changeColumn(stored, marking(false));
    }
    if (entry.references() != null) {
      List<Identifier> parts = Identifier.parse(entry.references());
      String last = parts.get(parts.size() - 1).text();
      related(entry.line(), "references", name, parts.subList(0, parts.size() - 1))
          .flatMap(
              target ->
                  column(entry.line(), "references", target, last)
                      .map(column -> ForeignKey.of(stored, target, column)))
          .ifPresent(table::foreignKey);
    }
  }

  private static UnaryOperator<Column> marking(boolean pii) {
    return pii ? column -> column.withPii(PiiKind.DECLARED) : Column::withPiiCleared;
  }

  private void reportStray(TableEntry entry) {
    StringBuilder message = new StringBuilder("the table '" + entry.name() + "' does not exist");
    List<Identifier> parts = Identifier.parse(entry.name());
    String meant = Words.lower(parts.get(parts.size() - 1).text());
    draft.absent(meant);
    draft.named(meant).stream()
        .findFirst()
        .ifPresent(
            name -> message.append(" (nearest: ").append(draft.qualifiedName(name)).append(')'));
    if (entry.flag().isPresent()) {
      List<TableName> near =
          draft.tables().stream()
              .map(Table::name)
              .filter(name -> !entryOf.containsKey(name) && isNear(meant, name))
              .toList();
      for (TableName name : near) {
        withhold(name, entry, "no table has that name");
        message.append(withheld(name));
      }
    }
    report(entry.line(), message.toString());
  }

  /** Whether it could be a misspelling, or the same table renamed: {@code payroll_old}. */
  private static boolean isNear(String meant, TableName name) {
    return Words.lower(name.name()).contains(meant)
        || Spelling.edits(meant, Words.lower(name.name()), EDITS_OF_A_MISSPELLING)
            <= EDITS_OF_A_MISSPELLING;
  }

  /** Where names differ only by letter case, a flag may have landed on the wrong one. */
  private void withholdNamesakes(TableName flagged, TableEntry entry) {
    for (TableName name : draft.named(flagged.name())) {
      if (name.in().equals(flagged.in())
          && !entryOf.containsKey(name)
          && entry.flag().isPresent()) {
        withhold(name, entry, "the names differ only by letter case");
        report(entry.line(), "'" + entry.name() + "' could mean two tables" + withheld(name));
      }
    }
  }

  private void withhold(TableName name, TableEntry entry, String doubt) {
    String reason =
        WITHHELD
            + "'%s' under '%s' on line %d may be meant for this table: %s."
                .formatted(entry.flag().orElseThrow(), entry.name(), entry.line(), doubt);
    draft.change(
        name,
        table -> {
          table.withheld(Withholding.STRAY_FLAG, reason);
          if (entry.hidesAnything()) {
            table.changeColumns(Column::asHidden);
          }
          if (entry.hidden()) {
            table.undescribed();
          }
        });
  }

  private Optional<TableName> find(String written) {
    return draft
        .find(Identifier.parse(written))
        .or(() -> draft.find(List.of(Identifier.exact(written))));
  }

  /** A table that an entry points to. A bare name may also be in the entry's own schema. */
  private Optional<TableName> related(
      int line, String key, TableName from, List<Identifier> parts) {
    Optional<TableName> found = draft.find(parts);
    if (found.isEmpty() && parts.size() == 1) {
      found = draft.find(from.in().path(parts.get(0)));
    }
    if (found.isEmpty()) {
      draft.absent(parts.get(parts.size() - 1).text());
      String written = String.join(".", parts.stream().map(Identifier::text).toList());
      report(line, key + " names the table '" + written + "', which does not exist");
    }
    return found;
  }

  private Optional<String> column(int line, String key, TableName table, String written) {
    Optional<String> found = draft.column(table, written);
    if (found.isEmpty()) {
      draft.absent(written);
      report(line, noColumn(key, table, written));
    }
    return found;
  }

  private String noColumn(String key, TableName table, String written) {
    List<String> known = draft.table(table).columns().stream().map(Column::name).toList();
    return "%s names the column '%s', which %s does not have%s"
        .formatted(
            key,
            written,
            draft.displayName(table),
            Spelling.nearest(written, known).map(name -> " (nearest: " + name + ")").orElse(""));
  }

  private String withheld(TableName name) {
    return "; " + draft.displayName(name) + " is withheld";
  }

  private void report(int line, String message) {
    draft.unmatched(file + ", line " + line + ": " + message);
  }
}
