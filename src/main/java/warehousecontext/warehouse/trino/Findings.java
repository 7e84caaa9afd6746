package warehousecontext.warehouse.trino;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.trino.Report.Use;

/**
 * What Trino tells only in the {@link Report} of a query, kept for the next reading: which tables a
 * view's {@link ViewNames names} mean, the sources that this user does not see, and Trino's own
 * filters and masks. Until then a view is taken to have been created from its own schema. Any
 * thread may call it.
 */
final class Findings {
  private static final String NAME_IN_FULL =
      "Trino does not say which tables this view reads, so its personal data is unknown. Create it"
          + " again with each table named as catalog.schema.table.";

  private record Parsed(String sql, Optional<ViewNames> names) {}

  private final String ownCatalog;
  private final Map<TableName, Use> known = new ConcurrentHashMap<>();
  private final Map<TableName, Parsed> parsed = new ConcurrentHashMap<>();

  Findings(String ownCatalog) {
    this.ownCatalog = ownCatalog;
  }

  /** A table that the user sees, with what was found. A column that it does not see is hidden. */
  Table applyTo(Table table) {
    Use use = known.getOrDefault(table.name(), Use.NONE);
    TableBuilder found = table.toBuilder();
    found.rowSecurity(use.filtered() ? RowSecurity.DIRECT : RowSecurity.NONE);
    use.masked().forEach(found::maskedByWarehouse);
    use.columns().stream()
        .filter(column -> table.column(column).isEmpty())
        .forEach(column -> found.column(Column.of(column, "").asHidden()));
    String sql = table.sources().viewSql();
    if (sql != null) {
      addSources(found, table, sql);
    }
    return found.build();
  }

  /** As much as is known of a view's source that the user does not see, to trace the view by. */
  Optional<Table> unseen(TableName name) {
    Use use = known.get(name);
    if (use == null) {
      return Optional.empty();
    }
    TableBuilder table = Table.builder(name).granted(false).viewSql(use.sql());
    if (use.sql() != null) {
      // A report gives the sources of every view, unless its stored rows were read.
      table.kind(use.sources().isEmpty() ? Table.Kind.MATERIALIZED_VIEW : Table.Kind.VIEW);
    }
    use.columns().forEach(column -> table.column(column, ""));
    return Optional.of(applyTo(table.build()));
  }

  /** Takes a report in, and returns whether it agrees with these tables of a reading. */
  boolean learn(Report report, Collection<Table> believed) {
    report.uses().forEach((name, use) -> known.merge(name, use, Findings::updated));
    believed.forEach(
        table -> known.computeIfPresent(table.name(), (name, use) -> beyond(use, table)));
    Set<TableName> names = believed.stream().map(Table::name).collect(Collectors.toSet());
    return believed.stream().allMatch(table -> agrees(report.of(table.name()), table))
        && believed.stream()
            .flatMap(table -> table.sources().upstream().stream())
            .allMatch(source -> names.contains(source) || !report.uses().containsKey(source));
  }

  /** Without a report, rows get out only if no view's names are open to doubt. */
  void requireFullNames(Collection<Table> believed) {
    if (believed.stream().anyMatch(this::lacksFullNames)) {
      throw new Refusal(Refusal.Code.UNAVAILABLE, NAME_IN_FULL);
    }
  }

  boolean lacksFullNames(Table table) {
    String sql = table.sources().viewSql();
    return sql != null && names(table.name(), sql).filter(ViewNames::areFull).isEmpty();
  }

  /** The sources that a report has shown for this definition of a view. */
  private Set<TableName> reported(TableName view, String sql) {
    Use use = known.getOrDefault(view, Use.NONE);
    return sql.equals(use.sql()) ? use.sources() : Set.of();
  }

  private void addSources(TableBuilder found, Table table, String sql) {
    TableName view = table.name();
    Set<TableName> reported = reported(view, sql);
    reported.forEach(found::parent);
    if (reported.isEmpty()
        && table.kind() == Table.Kind.MATERIALIZED_VIEW
        && lacksFullNames(table)) {
      // No report opens a fresh one, so none would correct a wrong guess at its names.
      found.withheld(NAME_IN_FULL);
      return;
    }
    ViewNames names = names(view, sql).orElse(null);
    if (names == null) {
      return;
    }
    if (reported.isEmpty()) {
      names.from(view.in()).forEach(found::parent);
    }
    if (!names.areFull()) {
      (reported.isEmpty() ? Optional.of(view.in()) : names.sessionThatReads(reported))
          .ifPresentOrElse(found::namesFrom, () -> found.withheld(NAME_IN_FULL));
    }
  }

  /** Each query shows only some columns, but all the sources of each view that it opens. */
  private static Use updated(Use old, Use latest) {
    if (!Objects.equals(old.sql(), latest.sql())) {
      return latest;
    }
    Use both = old.and(latest);
    Set<TableName> sources = latest.sources().isEmpty() ? old.sources() : latest.sources();
    return new Use(both.sql(), sources, both.columns(), both.masked(), both.filtered());
  }

  /** Without the columns that the user sees, or one that is dropped would live on as hidden. */
  private static Use beyond(Use use, Table table) {
    Set<String> unseen = new LinkedHashSet<>(use.columns());
    if (table.restrictions().granted()) {
      table.visibleColumns().forEach(column -> unseen.remove(column.name()));
    }
    return new Use(use.sql(), use.sources(), unseen, use.masked(), use.filtered());
  }

  private static boolean agrees(Use use, Table table) {
    String sql = table.sources().viewSql();
    boolean sameSql = use.sql() == null || use.sql().equals(sql) || (sql == null && table.isView());
    boolean sameSources =
        sql == null
            || use.sources().isEmpty()
            || use.sources().equals(Set.copyOf(table.sources().upstream()));
    return sameSql
        && sameSources
        && use.columns().stream().allMatch(column -> table.column(column).isPresent())
        && table.restrictions().maskedByWarehouse().containsAll(use.masked())
        && (!use.filtered() || table.restrictions().rowSecurity() != RowSecurity.NONE);
  }

  private Optional<ViewNames> names(TableName view, String sql) {
    Parsed last = parsed.get(view);
    if (last == null || !last.sql().equals(sql)) {
      last = new Parsed(sql, ViewNames.of(ownCatalog, sql));
      parsed.put(view, last);
    }
    return last.names();
  }
}
