package warehousecontext.catalog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/** Collects a table's parts. A method with a singular name adds one; the others replace. */
public final class TableBuilder {
  private final List<Column> columns = new ArrayList<>();
  private final TableName name;
  private Table.Kind kind = Table.Kind.TABLE;
  private List<List<String>> keys = List.of();
  private List<ForeignKey> foreignKeys = List.of();
  private Map<String, TableName> rowTypes = Map.of();
  private Map<String, List<String>> indexes = Map.of();
  private @Nullable String clusteredIndex;
  private Layout layout = Layout.UNKNOWN;
  private RowSecurity rowSecurity = RowSecurity.NONE;
  private boolean bypassesRowSecurity;
  private List<TableName> reads = List.of();
  private boolean granted = true;
  private List<String> maskedByWarehouse = List.of();
  private List<String> piiTags = List.of();
  private @Nullable String viewSql;
  private @Nullable SchemaName namesFrom;
  private List<String> partitionedBy = List.of();
  private List<TableName> partitionOf = List.of();
  private boolean isPartition;
  private @Nullable Long rowCount;
  private Table.@Nullable Change lastChanged;
  private @Nullable String description;
  private @Nullable String owner;
  private @Nullable Status status;
  private @Nullable String useInstead;
  private List<String> grain = List.of();
  private List<String> synonyms = List.of();
  private List<String> notes = List.of();
  private List<Metric> metrics = List.of();
  private List<Example> examples = List.of();
  private List<TableName> upstream = List.of();
  private boolean upstreamCurated;
  private @Nullable DbtModel dbt;
  private @Nullable String freshnessSql;
  private @Nullable String freshnessQuery;
  private @Nullable Double expectedFreshnessHours;
  private @Nullable Instant sourcesDue;
  private boolean hidden;
  private boolean readsConcealed;
  private @Nullable String withheld;
  private Withholding withholding = Withholding.UNREADABLE;

  TableBuilder(TableName name) {
    this.name = name;
  }

  TableBuilder(Table table) {
    columns.addAll(table.columns());
    name = table.name();
    kind = table.kind();
    keys = table.keys();
    foreignKeys = table.foreignKeys();
    rowTypes = table.storage().rowTypes();
    indexes = table.storage().indexes();
    clusteredIndex = table.storage().clusteredIndex();
    layout = table.storage().layout();
    rowSecurity = table.restrictions().rowSecurity();
    reads = table.sources().reads();
    granted = table.restrictions().granted();
    maskedByWarehouse = table.restrictions().maskedByWarehouse();
    piiTags = table.restrictions().piiTags();
    viewSql = table.sources().viewSql();
    namesFrom = table.sources().namesFrom();
    partitionedBy = table.storage().partitionedBy();
    partitionOf = table.storage().partitionOf();
    isPartition = table.storage().isPartition();
    rowCount = table.storage().rowCount();
    lastChanged = table.recency().lastChanged();
    description = table.meaning().description();
    owner = table.meaning().owner();
    status = table.meaning().status();
    useInstead = table.meaning().useInstead();
    grain = table.grain();
    synonyms = table.meaning().synonyms();
    notes = table.meaning().notes();
    metrics = table.meaning().metrics();
    examples = table.meaning().examples();
    upstream = table.sources().upstream();
    upstreamCurated = table.sources().upstreamCurated();
    dbt = table.sources().dbt();
    freshnessSql = table.recency().freshnessSql();
    freshnessQuery = table.recency().freshnessQuery();
    expectedFreshnessHours = table.recency().expectedFreshnessHours();
    sourcesDue = table.recency().sourcesDue();
    bypassesRowSecurity = table.restrictions().bypassesRowSecurity();
    hidden = table.restrictions().hidden();
    readsConcealed = table.restrictions().readsConcealed();
    withheld = table.restrictions().withheld();
    withholding = table.restrictions().withholding();
  }

  public TableName name() {
    return name;
  }

  public TableBuilder column(Column column) {
    columns.add(column);
    return this;
  }

  public TableBuilder column(String stored, String type) {
    return column(Column.of(stored, type));
  }

  /** Replaces the column stored under this name, if there is one. */
  public TableBuilder changeColumn(String stored, UnaryOperator<Column> change) {
    return changeColumns(column -> column.name().equals(stored) ? change.apply(column) : column);
  }

  public TableBuilder changeColumns(UnaryOperator<Column> change) {
    columns.replaceAll(change);
    return this;
  }

  /** Adds a primary or unique key. */
  public TableBuilder key(List<String> stored) {
    Set<String> wanted = Set.copyOf(stored);
    if (!stored.isEmpty() && keys.stream().noneMatch(key -> wanted.equals(Set.copyOf(key)))) {
      keys = with(keys, List.copyOf(stored));
    }
    return this;
  }

  public TableBuilder key(String... stored) {
    return key(List.of(stored));
  }

  /** Sets the columns that one row stands for. The grain that a merge ends with is a key. */
  public TableBuilder grain(List<String> stored) {
    grain = List.copyOf(stored);
    return this;
  }

  public TableBuilder foreignKey(ForeignKey key) {
    foreignKeys = with(foreignKeys, key);
    return this;
  }

  public TableBuilder foreignKeys(List<ForeignKey> value) {
    foreignKeys = List.copyOf(value);
    return this;
  }

  public TableBuilder rowType(String stored, TableName type) {
    Map<String, TableName> all = new TreeMap<>(rowTypes);
    all.put(stored, type);
    rowTypes = Collections.unmodifiableMap(all);
    return this;
  }

  public TableBuilder index(String index, List<String> stored) {
    Map<String, List<String>> all = new TreeMap<>(indexes);
    all.put(index, List.copyOf(stored));
    indexes = Collections.unmodifiableMap(all);
    return this;
  }

  public TableBuilder clusteredIndex(String value) {
    clusteredIndex = value;
    return this;
  }

  public TableBuilder layout(UnaryOperator<Layout> change) {
    layout = change.apply(layout);
    return this;
  }

  public TableBuilder rowSecurity(RowSecurity value) {
    rowSecurity = value;
    return this;
  }

  public TableBuilder reads(List<TableName> value) {
    reads = List.copyOf(value);
    return this;
  }

  public TableBuilder granted(boolean value) {
    granted = value;
    return this;
  }

  public TableBuilder maskedByWarehouse(String stored) {
    maskedByWarehouse = with(maskedByWarehouse, stored);
    return this;
  }

  public TableBuilder piiTag(String tag) {
    piiTags = with(piiTags, tag);
    return this;
  }

  public TableBuilder lastChanged(Instant at, String basis) {
    lastChanged = new Table.Change(at, basis);
    return this;
  }

  /** Sets the description or warehouse comment. Null or blank text changes nothing. */
  public TableBuilder description(@Nullable String text) {
    if (text != null && !text.isBlank()) {
      description = text.strip();
    }
    return this;
  }

  public TableBuilder note(String note) {
    notes = with(notes, note);
    return this;
  }

  /** Adds a metric, in place of any with the same name. */
  public TableBuilder metric(Metric metric) {
    Stream<Metric> others =
        metrics.stream().filter(other -> !other.name().equalsIgnoreCase(metric.name()));
    metrics = with(others.toList(), metric);
    return this;
  }

  public TableBuilder example(Example example) {
    examples = with(examples, example);
    return this;
  }

  /** Adds a table that this one is built from. */
  public TableBuilder parent(TableName parent) {
    if (!parent.equals(name)) {
      upstream = with(upstream, parent);
    }
    return this;
  }

  public TableBuilder withoutParents() {
    upstream = List.of();
    upstreamCurated = true;
    return this;
  }

  public TableBuilder undescribed() {
    description = null;
    owner = null;
    rowCount = null;
    notes = List.of();
    return withoutQueries();
  }

  /** Takes away each piece of free text that passes the test, and an example with its question. */
  TableBuilder withoutText(Predicate<String> telling) {
    description = HiddenNames.unless(telling, description);
    useInstead = HiddenNames.unless(telling, useInstead);
    notes = notes.stream().filter(telling.negate()).toList();
    synonyms = synonyms.stream().filter(telling.negate()).toList();
    examples = examples.stream().filter(example -> !telling.test(example.question())).toList();
    metrics =
        metrics.stream()
            .map(
                own ->
                    new Metric(
                        own.name(), own.sql(), HiddenNames.unless(telling, own.description())))
            .toList();
    return changeColumns(column -> column.withoutText(telling));
  }

  /** Takes away its metrics and examples. */
  public TableBuilder withoutQueries() {
    metrics = List.of();
    examples = List.of();
    return this;
  }

  public TableBuilder kind(Table.Kind value) {
    kind = value;
    return this;
  }

  public TableBuilder viewSql(@Nullable String value) {
    viewSql = value == null || value.isBlank() ? null : value;
    return this;
  }

  public TableBuilder namesFrom(@Nullable SchemaName value) {
    namesFrom = value;
    return this;
  }

  public TableBuilder partitionedBy(List<String> stored) {
    partitionedBy = List.copyOf(stored);
    return this;
  }

  public TableBuilder partitionOf(TableName whole) {
    partitionOf = with(partitionOf, whole);
    return this;
  }

  /** Makes it no more than a part of this table, which is then listed in its place. */
  public TableBuilder foldedInto(TableName whole) {
    partitionOf = List.of(whole);
    isPartition = true;
    return this;
  }

  public TableBuilder rowCount(@Nullable Long value) {
    rowCount = value;
    return this;
  }

  public TableBuilder owner(@Nullable String value) {
    owner = value;
    return this;
  }

  public TableBuilder status(@Nullable Status value) {
    status = value;
    return this;
  }

  public TableBuilder useInstead(@Nullable String value) {
    useInstead = value;
    return this;
  }

  public TableBuilder synonyms(List<String> value) {
    synonyms = List.copyOf(value);
    return this;
  }

  public TableBuilder dbt(@Nullable DbtModel value) {
    dbt = value;
    return this;
  }

  public TableBuilder freshnessSql(@Nullable String value) {
    freshnessSql = value;
    freshnessQuery = null;
    return this;
  }

  public TableBuilder freshnessQuery(String value) {
    freshnessSql = null;
    freshnessQuery = value;
    return this;
  }

  public TableBuilder expectedFreshnessHours(@Nullable Double value) {
    expectedFreshnessHours = value;
    return this;
  }

  public TableBuilder sourcesDue(Instant value) {
    sourcesDue = value;
    return this;
  }

  public TableBuilder hidden(boolean value) {
    hidden = value;
    return this;
  }

  public TableBuilder bypassesRowSecurity(boolean value) {
    bypassesRowSecurity = value;
    return this;
  }

  public TableBuilder readsConcealed(boolean value) {
    readsConcealed = value;
    return this;
  }

  /** Withholds a table that the warehouse cannot describe or, given null, no longer does. */
  public TableBuilder withheld(@Nullable String reason) {
    return withheld(Withholding.UNREADABLE, reason);
  }

  /** An earlier reason stands if its kind outranks this one. */
  public TableBuilder withheld(Withholding kind, @Nullable String reason) {
    if (withheld == null || kind.compareTo(withholding) <= 0) {
      withholding = kind;
      withheld = reason;
    }
    return this;
  }

  public Table build() {
    return new Table(
        name,
        kind,
        List.copyOf(columns),
        keys,
        foreignKeys,
        grain,
        new Table.Storage(
            rowTypes,
            indexes,
            clusteredIndex,
            layout,
            partitionedBy,
            partitionOf,
            isPartition,
            rowCount),
        new Table.Meaning(
            description, owner, status, useInstead, synonyms, notes, metrics, examples),
        new Table.Sources(viewSql, namesFrom, reads, upstream, upstreamCurated, dbt),
        new Table.Recency(
            lastChanged, freshnessSql, freshnessQuery, expectedFreshnessHours, sourcesDue),
        new Table.Restrictions(
            granted,
            rowSecurity,
            bypassesRowSecurity,
            maskedByWarehouse,
            piiTags,
            hidden,
            readsConcealed,
            withheld,
            withholding));
  }

  private static <T> List<T> with(List<T> list, T item) {
    return list.contains(item) ? list : Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
