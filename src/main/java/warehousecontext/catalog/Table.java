package warehousecontext.catalog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * A table or view, with all that the layers know of it. Make one with {@link #builder}.
 *
 * @param columns all of them in order, hidden ones included
 * @param keys sets of stored column names that are unique, from constraints, dbt and the grain
 * @param rowTypes each column that holds whole rows, with the table or composite type of those rows
 * @param indexes the stored column names in each index, where a backend needs to steer round them
 * @param clusteredIndex the index that holds the rows themselves, where a hint must name it
 * @param layout what else the engine says that bears on the order of its rows
 * @param rowSecurity whether the warehouse filters its rows for this role
 * @param granted whether the role may read it; if not, it is known only so that views can be traced
 * @param piiTags marks of personal data on the table as a whole, which mask nothing by themselves
 * @param viewSql a view's definition, unless the warehouse keeps it back
 * @param reads every table that the SQL of a view may read, if {@code readsConcealed}
 * @param rowCount where the warehouse knows it without a scan
 * @param useInstead ready to paste into SQL, when it names a table
 * @param grain stored column names
 * @param upstream the tables that it is built from, hidden and unserved ones included
 * @param upstreamCurated whether the catalog file states them, so that tracing adds none
 * @param freshnessSql the column, ready to paste, or expression whose maximum dates the data
 * @param sourcesDue when the first of its dbt sources that the warehouse does not show goes stale
 * @param readsConcealed whether it is a view that may read PII or hidden data, even if it shows
 *     none
 * @param withheld why no query may read it, naming the flag that is at fault
 */
public record Table(
    TableName name,
    Kind kind,
    List<Column> columns,
    List<List<String>> keys,
    List<ForeignKey> foreignKeys,
    Map<String, TableName> rowTypes,
    Map<String, List<String>> indexes,
    @Nullable String clusteredIndex,
    Layout layout,
    RowSecurity rowSecurity,
    boolean granted,
    List<String> piiTags,
    @Nullable String viewSql,
    List<TableName> reads,
    List<TableName> partitionOf,
    @Nullable Long rowCount,
    @Nullable Change lastChanged,
    @Nullable String description,
    @Nullable String owner,
    @Nullable Status status,
    @Nullable String useInstead,
    List<String> grain,
    List<String> synonyms,
    List<String> notes,
    List<Metric> metrics,
    List<Example> examples,
    List<TableName> upstream,
    boolean upstreamCurated,
    @Nullable DbtModel dbt,
    @Nullable String freshnessSql,
    @Nullable Double expectedFreshnessHours,
    @Nullable Instant sourcesDue,
    boolean hidden,
    boolean readsConcealed,
    @Nullable String withheld) {

  /** What sort of relation it is. */
  public enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    /** A view whose measures the warehouse computes with its own {@code MEASURE}. */
    METRIC_VIEW
  }

  /** When the data last changed, and the evidence for it in a few words. */
  public record Change(Instant at, String basis) {}

  public static Builder builder(TableName name) {
    return new Builder(name);
  }

  public static Builder builder(String schema, String name) {
    return new Builder(new TableName(schema, name));
  }

  public Builder toBuilder() {
    return new Builder(this);
  }

  public boolean isView() {
    return kind != Kind.TABLE;
  }

  /** Whether it is a view or a dbt model, and so made from other tables. */
  public boolean isBuilt() {
    return isView() || viewSql != null || dbt != null;
  }

  /** The SQL that it is made by: the warehouse's own, or else dbt's. */
  public @Nullable String definition() {
    return viewSql != null || dbt == null ? viewSql : dbt.compiledSql();
  }

  /** Whether this stored column is a metric view's measure, which is listed as a metric too. */
  public boolean isMeasure(String stored) {
    return kind == Kind.METRIC_VIEW && metrics.stream().anyMatch(m -> m.name().equals(stored));
  }

  public List<Column> visibleColumns() {
    return columns.stream().filter(column -> !column.hidden()).toList();
  }

  /** The columns that the warehouse has, hidden ones included. */
  public List<Column> storedColumns() {
    return columns.stream().filter(column -> !column.computed()).toList();
  }

  /** The column, hidden or not, that is stored under exactly this name. */
  public Optional<Column> column(String stored) {
    return columns.stream().filter(column -> column.name().equals(stored)).findFirst();
  }

  /** Whether it keeps any of its data back, or reads data that is kept back. */
  public boolean sensitive() {
    return hidden || readsConcealed || columns.stream().anyMatch(this::conceals);
  }

  /** Whether the column's values are kept back, so that whatever is made from them is personal. */
  public boolean conceals(Column column) {
    return hidden || withheld != null || column.hidden() || column.pii();
  }

  /** Whether the known keys show that no two rows agree on all these stored columns. */
  public boolean uniqueOn(List<String> stored) {
    return keys.stream().anyMatch(stored::containsAll);
  }

  /** Collects a table's parts. A method with a singular name adds one; the others replace. */
  public static final class Builder {
    private final List<Column> columns = new ArrayList<>();
    private final TableName name;
    private Kind kind = Kind.TABLE;
    private List<List<String>> keys = List.of();
    private List<ForeignKey> foreignKeys = List.of();
    private Map<String, TableName> rowTypes = Map.of();
    private Map<String, List<String>> indexes = Map.of();
    private @Nullable String clusteredIndex;
    private Layout layout = Layout.UNKNOWN;
    private RowSecurity rowSecurity = RowSecurity.NONE;
    private List<TableName> reads = List.of();
    private boolean granted = true;
    private List<String> piiTags = List.of();
    private @Nullable String viewSql;
    private List<TableName> partitionOf = List.of();
    private @Nullable Long rowCount;
    private @Nullable Change lastChanged;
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
    private @Nullable Double expectedFreshnessHours;
    private @Nullable Instant sourcesDue;
    private boolean hidden;
    private boolean readsConcealed;
    private @Nullable String withheld;

    private Builder(TableName name) {
      this.name = name;
    }

    private Builder(Table table) {
      columns.addAll(table.columns);
      name = table.name;
      kind = table.kind;
      keys = table.keys;
      foreignKeys = table.foreignKeys;
      rowTypes = table.rowTypes;
      indexes = table.indexes;
      clusteredIndex = table.clusteredIndex;
      layout = table.layout;
      rowSecurity = table.rowSecurity;
      reads = table.reads;
      granted = table.granted;
      piiTags = table.piiTags;
      viewSql = table.viewSql;
      partitionOf = table.partitionOf;
      rowCount = table.rowCount;
      lastChanged = table.lastChanged;
      description = table.description;
      owner = table.owner;
      status = table.status;
      useInstead = table.useInstead;
      grain = table.grain;
      synonyms = table.synonyms;
      notes = table.notes;
      metrics = table.metrics;
      examples = table.examples;
      upstream = table.upstream;
      upstreamCurated = table.upstreamCurated;
      dbt = table.dbt;
      freshnessSql = table.freshnessSql;
      expectedFreshnessHours = table.expectedFreshnessHours;
      sourcesDue = table.sourcesDue;
      hidden = table.hidden;
      readsConcealed = table.readsConcealed;
      withheld = table.withheld;
    }

    public Builder column(Column column) {
      columns.add(column);
      return this;
    }

    public Builder column(String stored, String type) {
      return column(Column.of(stored, type));
    }

    /** Replaces the column stored under this name, if there is one. */
    public Builder changeColumn(String stored, UnaryOperator<Column> change) {
      return changeColumns(column -> column.name().equals(stored) ? change.apply(column) : column);
    }

    public Builder changeColumns(UnaryOperator<Column> change) {
      columns.replaceAll(change);
      return this;
    }

    /** Adds a primary or unique key. */
    public Builder key(List<String> stored) {
      Set<String> wanted = Set.copyOf(stored);
      if (!stored.isEmpty() && keys.stream().noneMatch(key -> wanted.equals(Set.copyOf(key)))) {
        keys = with(keys, List.copyOf(stored));
      }
      return this;
    }

    public Builder key(String... stored) {
      return key(List.of(stored));
    }

    /** Sets the columns that one row stands for. The grain that a merge ends with is a key. */
    public Builder grain(List<String> stored) {
      grain = List.copyOf(stored);
      return this;
    }

    public Builder foreignKey(ForeignKey key) {
      foreignKeys = with(foreignKeys, key);
      return this;
    }

    public Builder rowType(String stored, TableName type) {
      Map<String, TableName> all = new TreeMap<>(rowTypes);
      all.put(stored, type);
      rowTypes = Collections.unmodifiableMap(all);
      return this;
    }

    public Builder index(String index, List<String> stored) {
      Map<String, List<String>> all = new TreeMap<>(indexes);
      all.put(index, List.copyOf(stored));
      indexes = Collections.unmodifiableMap(all);
      return this;
    }

    public Builder clusteredIndex(String value) {
      clusteredIndex = value;
      return this;
    }

    public Builder layout(UnaryOperator<Layout> change) {
      layout = change.apply(layout);
      return this;
    }

    public Builder rowSecurity(RowSecurity value) {
      rowSecurity = value;
      return this;
    }

    public Builder reads(List<TableName> value) {
      reads = List.copyOf(value);
      return this;
    }

    public Builder granted(boolean value) {
      granted = value;
      return this;
    }

    public Builder piiTag(String tag) {
      piiTags = with(piiTags, tag);
      return this;
    }

    public Builder lastChanged(Instant at, String basis) {
      lastChanged = new Change(at, basis);
      return this;
    }

    /** Sets the description or warehouse comment. Null or blank text changes nothing. */
    public Builder description(@Nullable String text) {
      if (text != null && !text.isBlank()) {
        description = text.strip();
      }
      return this;
    }

    public Builder note(String note) {
      notes = with(notes, note);
      return this;
    }

    /** Adds a metric, in place of any with the same name. */
    public Builder metric(Metric metric) {
      Stream<Metric> others =
          metrics.stream().filter(other -> !other.name().equalsIgnoreCase(metric.name()));
      metrics = with(others.toList(), metric);
      return this;
    }

    public Builder example(Example example) {
      examples = with(examples, example);
      return this;
    }

    /** Adds a table that this one is built from. */
    public Builder parent(TableName parent) {
      if (!parent.equals(name)) {
        upstream = with(upstream, parent);
      }
      return this;
    }

    Builder withoutParents() {
      upstream = List.of();
      upstreamCurated = true;
      return this;
    }

    Builder undescribed() {
      description = null;
      owner = null;
      rowCount = null;
      notes = List.of();
      return withoutQueries();
    }

    /** Takes away its metrics and examples. */
    public Builder withoutQueries() {
      metrics = List.of();
      examples = List.of();
      return this;
    }

    public Builder kind(Kind value) {
      kind = value;
      return this;
    }

    public Builder viewSql(@Nullable String value) {
      viewSql = value == null || value.isBlank() ? null : value;
      return this;
    }

    public Builder partitionOf(TableName whole) {
      partitionOf = with(partitionOf, whole);
      return this;
    }

    public Builder rowCount(@Nullable Long value) {
      rowCount = value;
      return this;
    }

    public Builder owner(@Nullable String value) {
      owner = value;
      return this;
    }

    public Builder status(@Nullable Status value) {
      status = value;
      return this;
    }

    public Builder useInstead(@Nullable String value) {
      useInstead = value;
      return this;
    }

    public Builder synonyms(List<String> value) {
      synonyms = List.copyOf(value);
      return this;
    }

    public Builder dbt(@Nullable DbtModel value) {
      dbt = value;
      return this;
    }

    public Builder freshnessSql(@Nullable String value) {
      freshnessSql = value;
      return this;
    }

    public Builder expectedFreshnessHours(@Nullable Double value) {
      expectedFreshnessHours = value;
      return this;
    }

    public Builder sourcesDue(Instant value) {
      sourcesDue = value;
      return this;
    }

    public Builder hidden(boolean value) {
      hidden = value;
      return this;
    }

    public Builder readsConcealed(boolean value) {
      readsConcealed = value;
      return this;
    }

    public Builder withheld(@Nullable String value) {
      withheld = value;
      return this;
    }

    public Table build() {
      return new Table(
          name,
          kind,
          List.copyOf(columns),
          keys,
          foreignKeys,
          rowTypes,
          indexes,
          clusteredIndex,
          layout,
          rowSecurity,
          granted,
          piiTags,
          viewSql,
          reads,
          partitionOf,
          rowCount,
          lastChanged,
          description,
          owner,
          status,
          useInstead,
          grain,
          synonyms,
          notes,
          metrics,
          examples,
          upstream,
          upstreamCurated,
          dbt,
          freshnessSql,
          expectedFreshnessHours,
          sourcesDue,
          hidden,
          readsConcealed,
          withheld);
    }

    private static <T> List<T> with(List<T> list, T item) {
      return list.contains(item) ? list : Stream.concat(list.stream(), Stream.of(item)).toList();
    }
  }
}
