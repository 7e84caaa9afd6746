package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.catalog.semantic.SemanticLayer;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.TableName;

/**
 * An immutable snapshot of the warehouse's metadata with every layer merged in. A table is
 * <em>visible</em> when its schema is served and it is not hidden; a withheld table is visible.
 */
public final class Catalog {
  private final Draft merged;
  private final Names names;
  private final Map<TableName, Table> byName;
  private final List<Table> visible;
  private final BiPredicate<TableName, String> keptFromRole;

  private Catalog(
      Draft merged, Map<TableName, Table> byName, BiPredicate<TableName, String> keptFromRole) {
    this.keptFromRole = keptFromRole;
    this.merged = merged;
    this.names = merged.names;
    this.byName = byName;
    Comparator<TableName> order =
        Comparator.<TableName>comparingInt(name -> schemas().indexOf(name.in()))
            .thenComparing(TableName::name, String.CASE_INSENSITIVE_ORDER)
            .thenComparing(TableName::name);
    this.visible =
        byName.values().stream()
            .filter(
                table -> isVisible(table) && Partitions.servedWhole(table, byName, names).isEmpty())
            .sorted(Comparator.comparing(Table::name, order))
            .toList();
  }

  /** The warehouse's metadata as it stands: no layers, and no PII by name. */
  public static Catalog of(Metadata metadata, Dialect dialect) {
    return merge(metadata, dialect, List.of(), false);
  }

  /**
   * Lays each layer over the metadata in turn.
   *
   * @param layers dbt first, then the catalog file
   * @param detectPii whether names mark columns as personal, and identifiers in text are redacted
   */
  public static Catalog merge(
      Metadata metadata, Dialect dialect, List<? extends Layer> layers, boolean detectPii) {
    Draft draft = new Draft(metadata, dialect.under(metadata.modes()).with(metadata.additions()));
    layers.forEach(layer -> layer.applyTo(draft));
    if (detectPii) {
      draft.detectPii();
    }
    draft.settle();
    return new Catalog(
        draft,
        draft.tables,
        (table, column) -> draft.keptFromRole.getOrDefault(table, Set.of()).contains(column));
  }

  /** A catalog with these tables in place of those with the same names. It copies one map. */
  public Catalog with(Collection<Table> replacements) {
    return with(replacements, keptFromRole);
  }

  /**
   * The same, where tracing has found in those tables more that is {@link #isKeptFromRole kept}.
   */
  public Catalog with(Collection<Table> replacements, BiPredicate<TableName, String> kept) {
    if (replacements.isEmpty()) {
      return this;
    }
    Map<TableName, Table> tables = new LinkedHashMap<>(byName);
    replacements.forEach(table -> tables.replace(table.name(), table));
    return new Catalog(merged, tables, kept);
  }

  /** What the warehouse said, before any layer. */
  public Metadata metadata() {
    return merged.metadata;
  }

  /** Whether names mark columns as personal, and {@link PersonalText} is redacted. */
  public boolean detectsPii() {
    return merged.detectsPii;
  }

  /**
   * Whether a {@code ***} in a table's descriptions, codes or types may stand for an identifier.
   */
  public boolean redacts(Table table) {
    return merged.redacted.contains(table.name());
  }

  public Dialect dialect() {
    return merged.dialect();
  }

  /** The connection's own. */
  public String database() {
    return merged.metadata.database();
  }

  /** The served schemas, the default first. */
  public List<SchemaName> schemas() {
    return merged.schemas();
  }

  public SchemaName defaultSchema() {
    return names.defaultSchema();
  }

  /** The names of user-defined functions, macros and operators, in lower case. */
  public Set<String> userFunctions() {
    return merged.metadata.userFunctions();
  }

  public List<Definition> definitions() {
    return Collections.unmodifiableList(merged.definitions);
  }

  /** dbt's semantic layer, less all that reads or names something hidden. */
  public SemanticLayer semantics() {
    return merged.semantics;
  }

  /** The names of dbt's metrics that {@link #semantics} leaves out, for the operator. */
  public List<String> hiddenMetrics() {
    return Collections.unmodifiableList(merged.hiddenMetrics);
  }

  /** The visible column that the catalog file gives as the {@code metric_time} of a table. */
  public Optional<Column> timeColumn(Table table) {
    return Optional.ofNullable(merged.timeColumns.get(table.name()))
        .flatMap(table::column)
        .filter(column -> !column.hidden());
  }

  /** A sentence for each entry that matches nothing. They may name hidden things. */
  public List<String> unmatched() {
    return Collections.unmodifiableList(merged.unmatched);
  }

  /** Those of {@link #unmatched} that are about a role's {@link Overlay}. */
  public Set<String> unmatchedByRole() {
    return Collections.unmodifiableSet(merged.unmatchedByRole);
  }

  /** Whether a role's {@link Overlay} conceals a column, whatever the other layers say. */
  public boolean isKeptFromRole(TableName table, String column) {
    return keptFromRole.test(table, column);
  }

  /** Whether a role's {@link Overlay} hides the whole table. */
  public boolean isHiddenFromRole(Table table) {
    return merged.hiddenFromRole.contains(table.name());
  }

  /** The names that only this role lacks, and that nothing visible shares. */
  public HiddenNames namesKeptFromRole() {
    return new HiddenNames(merged.namesKeptFromRole);
  }

  /** Those, and the name of each table, column and metric that is hidden or not served. */
  public HiddenNames hiddenNames() {
    List<String> hidden = new ArrayList<>(merged.namesKeptFromRole);
    hidden.addAll(merged.hiddenMetrics);
    for (Table table : byName.values()) {
      if (!isVisible(table)) {
        hidden.add(table.name().name());
        table.meaning().metrics().forEach(metric -> hidden.add(metric.name()));
      }
      hidden.addAll(table.hiddenColumnNames());
    }
    return new HiddenNames(hidden);
  }

  /** The visible tables less partitions, by schema in the order served and then by name. */
  public List<Table> tables() {
    return visible;
  }

  /** The table itself or, for a partition, the served table that it is a part of. */
  public Table whole(Table table) {
    return Partitions.servedWhole(table, byName, names).orElse(table);
  }

  /** Every table, hidden and unserved ones included. */
  public Collection<Table> allTables() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public boolean isVisible(Table table) {
    return merged.isVisible(table);
  }

  /** The visible table that an agent's SQL means by {@code [[database.]schema.]table}. */
  public Optional<Table> find(List<Identifier> path) {
    return findAny(path).filter(this::isVisible);
  }

  /** As {@link #find}, but hidden and unserved tables are found too. */
  public Optional<Table> findAny(List<Identifier> path) {
    return names.strictly(path).flatMap(this::table);
  }

  /** As {@link #findAny}, with the parts that the name leaves out taken from {@code here}. */
  public Optional<Table> findFrom(SchemaName here, List<Identifier> path) {
    return names.strictly(path, here).flatMap(this::table);
  }

  /** The table stored under exactly this name, even if it is hidden or unserved. */
  public Optional<Table> table(TableName name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The tables of every schema, hidden or not, that have this name in any letter case. */
  public List<TableName> named(String name) {
    return names.anywhere(name);
  }

  /** Ready to paste into SQL: quoted where needed, and qualified outside the first schema. */
  public String displayName(TableName name) {
    return names.display(name);
  }

  /** As {@link #displayName}, but with its schema always. */
  public String qualifiedName(TableName name) {
    return names.qualified(name);
  }

  /**
   * The visible table that a tool's argument means: its display name, its last parts, or either in
   * any letter case that is unambiguous.
   */
  public Optional<Table> lookup(String written) {
    List<Identifier> parts = Identifier.parse(written);
    return lookup(parts).or(() -> lookup(List.of(Identifier.exact(written))));
  }

  private Optional<Table> lookup(List<Identifier> parts) {
    List<TableName> found = visibleAmong(names.loosely(parts));
    if (found.isEmpty() && parts.size() < 3) {
      found =
          visibleAmong(names.anywhere(parts.get(parts.size() - 1).text())).stream()
              .filter(
                  name -> parts.size() == 1 || name.schema().equalsIgnoreCase(parts.get(0).text()))
              .toList();
    }
    return names.best(parts, found).flatMap(this::table);
  }

  /** The visible column that a tool's argument means, quoted or not, in any unambiguous case. */
  public Optional<Column> lookupColumn(Table table, String written) {
    return names.column(table.visibleColumns(), written);
  }

  /** The display name of the visible table that {@code written} is most likely meant to be. */
  public Optional<String> nearest(String written) {
    List<Identifier> parts = Identifier.parse(written);
    List<String> bare = visible.stream().map(table -> table.name().name()).toList();
    return Spelling.nearest(parts.get(parts.size() - 1).text(), bare)
        .map(name -> displayName(visible.get(bare.indexOf(name)).name()));
  }

  /**
   * The joins that foreign keys give, outward then inward, less any that the guard would refuse.
   */
  public List<Join> joins(Table table) {
    return Join.from(this, table);
  }

  private List<TableName> visibleAmong(List<TableName> candidates) {
    return candidates.stream()
        .filter(name -> table(name).filter(this::isVisible).isPresent())
        .toList();
  }
}
