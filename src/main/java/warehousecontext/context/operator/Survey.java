package warehousecontext.context.operator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.Knowledge;
import warehousecontext.context.probe.Profiles;
import warehousecontext.context.probe.ScanBudget;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/** What {@code init} and {@code check} share: a look at every table, through the guard. */
final class Survey {
  private static final int SAMPLE_ROWS = 100;
  private static final int ENOUGH_VALUES = 10;

  /** Few enough that a sample's rows fit the byte cap of a result. */
  private static final int COLUMNS_A_QUERY = 10;

  private static final int TABLES_A_STEP = 20;
  private static final Pattern NOT_TEXT =
      Pattern.compile(
          "(?is)(?:u?(?:tiny|small|medium|big|huge)?int|(?:small|big)?serial|num|dec|double|float"
              + "|real|money|bool|bit|date|time|year|uuid|raw|bytea|\\w*blob|\\w*binary).*");

  private final Warehouse warehouse;
  private final Snapshots snapshots;
  private final Cancellation cancellation;
  private @Nullable ReadAhead<Map<String, Look>> ahead;

  Survey(Warehouse warehouse, Knowledge knowledge, Cancellation cancellation) {
    this.warehouse = warehouse;
    this.snapshots = knowledge.over(warehouse, unmatched -> {});
    this.cancellation = cancellation;
  }

  /** A snapshot with every tag that can be read, for the price of one merge and not one a table. */
  Snapshot readAll(Progress progress) {
    Snapshot first = snapshots.current();
    List<Table> tables = first.catalog().tables();
    for (int i = 0; i < tables.size() && !cancellation.isCancelled(); i += TABLES_A_STEP) {
      progress.at("Reading metadata", i, tables.size());
      List<Table> step = tables.subList(i, Math.min(i + TABLES_A_STEP, tables.size()));
      try {
        warehouse.metadataFor(
            first.tracer().withAncestors(step.stream().map(Table::name).toList()));
      } catch (Refusal unreadable) {
        // The table at fault says so when it is queried.
      }
    }
    return snapshots.current();
  }

  /** The unmasked columns whose first values look personal, each with what they look like. */
  Map<String, Look> personalLooking(Snapshot snapshot, Table table) {
    if (!warehouse.sleeps()) {
      return looks(snapshot, table);
    }
    if (ahead == null) {
      List<Table> sampled =
          snapshot.catalog().tables().stream()
              .filter(one -> one.kind() != Table.Kind.METRIC_VIEW)
              .toList();
      ahead = new ReadAhead<>(sampled, one -> looks(snapshot, one));
    }
    return ahead.of(table);
  }

  private Map<String, Look> looks(Snapshot snapshot, Table table) {
    List<String> columns =
        table.columns().stream()
            .filter(c -> !table.conceals(c) && (!c.piiCleared() || c.computed()))
            .filter(c -> !NOT_TEXT.matcher(c.type()).matches())
            .map(Column::name)
            .toList();
    Map<String, Look> found = new LinkedHashMap<>();
    for (int start = 0; start < columns.size(); start += COLUMNS_A_QUERY) {
      List<String> some = columns.subList(start, Math.min(start + COLUMNS_A_QUERY, columns.size()));
      String from = " FROM " + snapshot.quoted(table);
      List<String> names = some.stream().map(snapshot::quoted).toList();
      Rows rows = sample("SELECT " + String.join(", ", names) + from);
      for (int i = 0; i < some.size(); i++) {
        List<Object> values = filled(rows, i);
        if (values.size() < ENOUGH_VALUES && rows.truncated()) {
          String name = names.get(i);
          values = filled(sample("SELECT " + name + from + " WHERE " + name + " IS NOT NULL"), 0);
        }
        String column = some.get(i);
        Look.at(column, values).ifPresent(look -> found.put(column, look));
      }
    }
    return found;
  }

  Snapshots snapshots() {
    return snapshots;
  }

  /** The query for a first row, which has not been run. */
  GuardedQuery guarded(String sql) {
    return snapshots.query(sql, Map.of(), 1).value();
  }

  Rows run(String sql, int maxRows) {
    return Snapshots.untilUnchanged(() -> run(snapshots.query(sql, Map.of(), maxRows).value()));
  }

  /** The one row of a query that only counts. */
  List<Long> counts(String sql) {
    return counts(run(sql, 1));
  }

  static List<Long> counts(Rows rows) {
    return rows.values().get(0).stream().map(Profiles::count).toList();
  }

  /** See {@link ScanBudget}. */
  boolean affords(Snapshot snapshot, Table table) {
    return !cancellation.isCancelled() && ScanBudget.affords(warehouse, snapshot, table);
  }

  /** The cloud warehouses, which are those that sleep, take a key on trust. */
  boolean enforcesKeys() {
    return !warehouse.sleeps();
  }

  /** Reads the freshness column as a check of freshness does, or throws the refusal. */
  void readFreshness(Snapshot snapshot, Table table) {
    run("SELECT max(" + table.recency().freshnessSql() + ") FROM " + snapshot.quoted(table), 1);
  }

  Rows run(GuardedQuery query) {
    return warehouse.run(query, cancellation);
  }

  /** Without the last net, which would take out what is looked for. No cell leaves this package. */
  private Rows sample(String sql) {
    return Snapshots.untilUnchanged(
        () -> run(snapshots.query(sql, Map.of(), SAMPLE_ROWS).value().unscreened()));
  }

  private static List<Object> filled(Rows rows, int column) {
    List<Object> cells = new ArrayList<>();
    for (List<@Nullable Object> row : rows.values()) {
      Object cell = row.get(column);
      if (cell != null && !(cell instanceof String text && text.isBlank())) {
        cells.add(cell);
      }
    }
    return cells;
  }
}
