package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import warehousecontext.catalog.pii.PiiNames;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticLayer;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/** A catalog while its layers are being merged. Its lookups forgive letter case. */
public final class Draft {
  private record Note(TableName table, String text, String discreet) {}

  final Metadata metadata;
  final Names names;
  final Map<TableName, Table> tables = new LinkedHashMap<>();
  final List<Definition> definitions = new ArrayList<>();
  final List<String> unmatched = new ArrayList<>();
  final Set<String> unmatchedByRole = new HashSet<>();
  final Map<TableName, Set<String>> keptFromRole = new HashMap<>();
  final Set<TableName> hiddenFromRole = new HashSet<>();
  final Set<String> namesKeptFromRole = new HashSet<>();

  /** The tables and columns that a layer describes and the warehouse does not show. */
  final Set<String> absent = new HashSet<>();

  /** Whether those may exist, for an account with more grants. */
  boolean absentIsHidden;

  boolean detectsPii;
  final Map<TableName, String> timeColumns = new HashMap<>();
  final List<String> hiddenMetrics = new ArrayList<>();
  final Set<TableName> redacted = new HashSet<>();
  SemanticLayer semantics = SemanticLayer.NONE;
  private final List<Note> notes = new ArrayList<>();
  private final Dialect dialect;

  Draft(Metadata metadata, Dialect dialect) {
    this.metadata = metadata;
    this.dialect = dialect;
    this.names = new Names(metadata, dialect);
    metadata.tables().forEach(table -> tables.put(table.name(), table));
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The connection's own. */
  public String database() {
    return metadata.database();
  }

  public List<SchemaName> schemas() {
    return metadata.schemas();
  }

  /** Every table as it stands, those of unserved schemas included. */
  public Collection<Table> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  public Table table(TableName name) {
    return Objects.requireNonNull(tables.get(name), name.toString());
  }

  /** The table that {@code [[database.]schema.]table} means; a bare name is in the first schema. */
  public Optional<TableName> find(List<Identifier> parts) {
    return names.best(parts, names.loosely(parts));
  }

  /** The tables of every schema that have this name. */
  public List<TableName> named(String name) {
    return names.anywhere(name);
  }

  /** The stored name of the one column that {@code written} means. */
  public Optional<String> column(TableName table, String written) {
    return names.column(table(table).columns(), written).map(Column::name);
  }

  /** The stored names of all columns that {@code written} might mean, for a flag to cover. */
  public List<String> columnsLike(TableName table, String written) {
    return Names.columns(table(table).columns(), written).stream().map(Column::name).toList();
  }

  /** The stored names of these columns, if every one exists. */
  public Optional<List<String>> columns(TableName table, List<String> written) {
    List<String> stored = written.stream().flatMap(name -> column(table, name).stream()).toList();
    return stored.size() == written.size() ? Optional.of(stored) : Optional.empty();
  }

  public String displayName(TableName name) {
    return names.display(name);
  }

  /** As {@link #displayName}, but with its schema always. */
  public String qualifiedName(TableName name) {
    return names.qualified(name);
  }

  public boolean isServed(TableName name) {
    return names.served(name);
  }

  /** Whether a served table is listed in its place. */
  public boolean isPartition(TableName name) {
    return Partitions.servedWhole(table(name), tables, names).isPresent();
  }

  public void define(Definition definition) {
    definitions.add(definition);
  }

  /** Sets the stored column that is a table's {@code metric_time}. */
  public void timeColumn(TableName table, String stored) {
    timeColumns.put(table, stored);
  }

  public void change(TableName name, Consumer<TableBuilder> change) {
    TableBuilder builder = table(name).toBuilder();
    change.accept(builder);
    tables.put(name, builder.build());
  }

  /** Sets the semantic layer, hidden parts and all. */
  public void semantics(SemanticLayer layer) {
    semantics = layer;
  }

  /** Records, for the operator, something a layer names that the warehouse does not have. */
  public void unmatched(String message) {
    unmatched.add(message);
  }

  /** Records the bare name of a table or column that a layer has, and the warehouse lacks. */
  public void absent(String name) {
    absent.add(name);
  }

  boolean isVisible(Table table) {
    return !table.restrictions().hidden() && names.served(table.name());
  }

  /**
   * Takes away all free text so far that has one of these names, unless something visible shares
   * it. That text was written for those who see all.
   */
  void keepFromRole(Collection<String> written) {
    Set<String> kept = new HashSet<>(written.stream().map(Words::lower).toList());
    for (Table table : tables.values()) {
      if (isVisible(table)) {
        kept.remove(Words.lower(table.name().name()));
        table.visibleColumns().forEach(column -> kept.remove(Words.lower(column.name())));
      }
    }
    if (kept.isEmpty()) {
      return;
    }
    namesKeptFromRole.addAll(kept);
    Predicate<String> telling = new HiddenNames(kept)::areIn;
    definitions.removeIf(entry -> telling.test(entry.term() + " " + entry.meaning()));
    tables.replaceAll((name, table) -> table.toBuilder().withoutText(telling).build());
    semantics = semantics.withoutText(telling);
  }

  /** Adds a note to a table, or {@code discreet} if it would name something that ends up hidden. */
  public void note(TableName table, String text, String discreet) {
    notes.add(new Note(table, text, discreet));
  }

  void detectPii() {
    detectsPii = true;
    markPiiByName();
    for (Table stored : metadata.tables()) {
      Table merged = tables.get(stored.name());
      if (merged != null && Comments.mayTell(merged)) {
        tables.put(stored.name(), Comments.redacted(merged, stored));
        redacted.add(stored.name());
      }
    }
  }

  private void markPiiByName() {
    PiiNames judge = new PiiNames();
    tables.replaceAll(
        (name, table) -> {
          Set<String> personal = judge.masked(table).keySet();
          UnaryOperator<Column> mark =
              column -> personal.contains(column.name()) ? column.withPii(PiiKind.NAMED) : column;
          return personal.isEmpty() ? table : table.toBuilder().changeColumns(mark).build();
        });
  }

  /** Draws what follows from all layers together, and drops each mention of something hidden. */
  void settle() {
    Partitions.inherit(this);
    settleNotes();
    if (!semantics.equals(SemanticLayer.NONE)) {
      SemanticLayer visible = VisibleSemantics.of(semantics, this);
      Set<MetricDefinition> kept = new HashSet<>(visible.metrics());
      semantics.metrics().stream()
          .filter(metric -> metric.listed() && !kept.contains(metric))
          .forEach(metric -> hiddenMetrics.add(metric.name()));
      semantics = visible;
    }
    Set<String> invisible = new HashSet<>();
    for (Table table : tables.values()) {
      if (!isVisible(table)) {
        invisible.add(displayName(table.name()));
      }
    }
    tables.replaceAll(
        (name, table) -> {
          TableBuilder settled = table.toBuilder().key(table.grain()).grain(shownGrain(table));
          if (invisible.contains(table.meaning().useInstead())
              || table.meaning().status() == Status.CERTIFIED) {
            settled.useInstead(null);
          }
          return settled.build();
        });
  }

  private void settleNotes() {
    if (notes.isEmpty()) {
      return;
    }
    List<String> written = new ArrayList<>(namesKeptFromRole);
    for (Table table : tables.values()) {
      if (table.restrictions().hidden()) {
        written.add(table.name().name());
      }
      written.addAll(table.hiddenColumnNames());
    }
    HiddenNames hidden = new HiddenNames(written);
    for (Note note : notes) {
      change(
          note.table,
          table -> table.note(hidden.areAnywhereIn(note.text) ? note.discreet : note.text));
    }
  }

  /** The grain or, where no layer gives one, the first key, unless a column of it is hidden. */
  private static List<String> shownGrain(Table table) {
    List<String> grain =
        table.grain().isEmpty() && !table.keys().isEmpty() ? table.keys().get(0) : table.grain();
    boolean hidden =
        grain.stream().flatMap(name -> table.column(name).stream()).anyMatch(Column::hidden);
    return hidden ? List.of() : grain;
  }
}
