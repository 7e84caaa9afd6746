package warehousecontext.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/**
 * A table or view, with all that the layers know of it. Make one with {@link #builder}.
 *
 * @param columns all of them in order, hidden ones included
 * @param keys sets of stored column names that are unique, from constraints, dbt and the grain
 * @param grain stored column names
 */
public record Table(
    TableName name,
    Kind kind,
    List<Column> columns,
    List<List<String>> keys,
    List<ForeignKey> foreignKeys,
    List<String> grain,
    Storage storage,
    Meaning meaning,
    Sources sources,
    Recency recency,
    Restrictions restrictions) {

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

  /**
   * How the warehouse keeps a table's rows.
   *
   * @param rowTypes each column that holds whole rows, with the table or composite type of those
   *     rows
   * @param indexes the stored column names in each index, where a backend needs to steer round them
   * @param clusteredIndex the index that holds the rows themselves, where a hint must name it
   * @param layout what else the engine says that bears on the order of its rows
   * @param partitionedBy the columns by which its rows are divided among partitions
   * @param partitionOf the tables that show its rows too, as it is a partition or inherits from
   *     them
   * @param isPartition whether it is no more than a part of the one such table
   * @param rowCount where the warehouse knows it without a scan
   */
  public record Storage(
      Map<String, TableName> rowTypes,
      Map<String, List<String>> indexes,
      @Nullable String clusteredIndex,
      Layout layout,
      List<String> partitionedBy,
      List<TableName> partitionOf,
      boolean isPartition,
      @Nullable Long rowCount) {}

  /**
   * What people have said of a table.
   *
   * @param useInstead ready to paste into SQL, when it names a table
   */
  public record Meaning(
      @Nullable String description,
      @Nullable String owner,
      @Nullable Status status,
      @Nullable String useInstead,
      List<String> synonyms,
      List<String> notes,
      List<Metric> metrics,
      List<Example> examples) {

    /** Its rank among tables that are otherwise equal, from 0 for a certified one. */
    public int distrust() {
      if (status == null) {
        return 1;
      }
      return switch (status) {
        case CERTIFIED -> 0;
        case STAGING -> 2;
        case RAW -> 3;
        case DEPRECATED -> 4;
      };
    }
  }

  /**
   * What a table is made from, and by which SQL.
   *
   * @param viewSql a view's definition, unless the warehouse keeps it back
   * @param namesFrom the schema that completes the names in that definition, where a view keeps the
   *     one that it was created from
   * @param reads every table that the SQL of a view may read, if {@code readsConcealed}
   * @param upstream the tables that it is built from, hidden and unserved ones included
   * @param upstreamCurated whether the catalog file states them, so that tracing adds none
   */
  public record Sources(
      @Nullable String viewSql,
      @Nullable SchemaName namesFrom,
      List<TableName> reads,
      List<TableName> upstream,
      boolean upstreamCurated,
      @Nullable DbtModel dbt) {}

  /**
   * How to tell the age of a table's data, and what age is too great.
   *
   * @param freshnessSql the column, ready to paste, or expression whose maximum dates the data
   * @param freshnessQuery a whole query whose one value dates the data, in place of that
   * @param sourcesDue when the first of its dbt sources that the warehouse does not show goes stale
   */
  public record Recency(
      @Nullable Change lastChanged,
      @Nullable String freshnessSql,
      @Nullable String freshnessQuery,
      @Nullable Double expectedFreshnessHours,
      @Nullable Instant sourcesDue) {
    /** Whether there is SQL that dates the data. */
    public boolean hasSql() {
      return freshnessSql != null || freshnessQuery != null;
    }
  }

  /**
   * What is kept back of a table as a whole.
   *
   * @param granted whether the role may read it; if not, it is known only so that views can be
   *     traced
   * @param rowSecurity whether the warehouse filters its rows for this role
   * @param bypassesRowSecurity whether it can show rows that a policy keeps from this role in a
   *     table beneath it
   * @param maskedByWarehouse the stored columns that have a mask of the warehouse's own
   * @param piiTags marks of personal data on the table as a whole, which mask nothing by themselves
   * @param readsConcealed whether it is a view that may read PII or hidden data, even if it shows
   *     none
   * @param withheld why no query may read it, for an agent
   * @param withholding the kind of that reason, if there is one
   */
  public record Restrictions(
      boolean granted,
      RowSecurity rowSecurity,
      boolean bypassesRowSecurity,
      List<String> maskedByWarehouse,
      List<String> piiTags,
      boolean hidden,
      boolean readsConcealed,
      @Nullable String withheld,
      Withholding withholding) {

    boolean concealAll() {
      return hidden || (withheld != null && withholding != Withholding.FOREIGN_ROWS);
    }
  }

  public static TableBuilder builder(TableName name) {
    return new TableBuilder(name);
  }

  public static TableBuilder builder(String schema, String name) {
    return new TableBuilder(new TableName(schema, name));
  }

  public TableBuilder toBuilder() {
    return new TableBuilder(this);
  }

  public boolean isView() {
    return kind != Kind.TABLE;
  }

  /** Whether it is a view or a dbt model, and so made from other tables. */
  public boolean isBuilt() {
    return isView() || sources.viewSql != null || sources.dbt != null;
  }

  /** The SQL that it is made by: the warehouse's own, or else dbt's. */
  public @Nullable String definition() {
    return sources.viewSql != null || sources.dbt == null
        ? sources.viewSql
        : sources.dbt.compiledSql();
  }

  /** Whether this stored column is a metric view's measure, which is listed as a metric too. */
  public boolean isMeasure(String stored) {
    return kind == Kind.METRIC_VIEW
        && meaning.metrics.stream().anyMatch(m -> m.name().equals(stored));
  }

  public List<Column> visibleColumns() {
    return columns.stream().filter(column -> !column.hidden()).toList();
  }

  public List<String> hiddenColumnNames() {
    return columns.stream().filter(Column::hidden).map(Column::name).toList();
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
    return restrictions.hidden
        || restrictions.readsConcealed
        || columns.stream().anyMatch(this::conceals);
  }

  /** Whether the column's values are kept back, so that whatever is made from them is personal. */
  public boolean conceals(Column column) {
    return restrictions.concealAll() || column.hidden() || column.pii();
  }

  /** Whether the known keys show that no two rows agree on all these stored columns. */
  public boolean uniqueOn(List<String> stored) {
    return keys.stream().anyMatch(stored::containsAll);
  }
}
