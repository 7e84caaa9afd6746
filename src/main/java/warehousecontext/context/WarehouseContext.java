package warehousecontext.context;

import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Table;
import warehousecontext.context.probe.Background;
import warehousecontext.context.probe.FreshnessChecks;
import warehousecontext.context.probe.Probes;
import warehousecontext.context.probe.Profiles;
import warehousecontext.context.probe.ValueSearch;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.NoteAdded;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableLineage;
import warehousecontext.context.reply.TableList;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.context.snapshot.Snapshots.Complete;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.RowSink;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/**
 * Everything an agent can ask of a warehouse. Any thread may call it. An operation throws {@link
 * BadArgument} for a name that does not exist, and {@link Refusal} when the guard or the warehouse
 * gives no answer.
 */
public final class WarehouseContext {
  private final Warehouse warehouse;
  private final int maxRows;
  private final int concurrency;
  private final Clock clock;
  private final Notes notes;
  private final boolean narrowed;
  private final Snapshots snapshots;
  private final Background background;
  private final FreshnessChecks freshness;
  private final Descriptions descriptions;
  private final Queries queries;
  private final AtomicBoolean roleChecked = new AtomicBoolean();
  private final AtomicBoolean zoneChecked = new AtomicBoolean();

  /**
   * Connects to nothing until it is first asked.
   *
   * @param options those that the warehouse was made with
   * @param maxRows the most rows that a caller may ask for
   */
  public WarehouseContext(
      Warehouse warehouse,
      WarehouseOptions options,
      int maxRows,
      Knowledge knowledge,
      Clock clock) {
    this.warehouse = warehouse;
    this.maxRows = maxRows;
    this.concurrency = options.concurrency();
    this.clock = clock.withZone(options.timeZone());
    this.notes = knowledge.notes();
    this.narrowed = knowledge.narrowed();
    this.snapshots = knowledge.over(warehouse, WarehouseContext::warn);
    this.background = new Background(concurrency, this.clock);
    Probes probes = new Probes(warehouse, background);
    this.freshness =
        new FreshnessChecks(warehouse, snapshots, background, options.timeout(), this.clock);
    this.descriptions =
        new Descriptions(
            new Profiles(warehouse, probes), new ValueSearch(probes, options.timeout()), notes);
    this.queries = new Queries(warehouse, snapshots, freshness, probes, options);
  }

  public int maxRows() {
    return maxRows;
  }

  /** How many queries run at once. */
  public int concurrency() {
    return concurrency;
  }

  /**
   * Ends when the checks behind warnings have, which can outlast the calls that started them. It is
   * the same instance until another is started.
   */
  public CompletionStage<?> backgroundChecks() {
    return background.checks();
  }

  public String dialectName() {
    return warehouse.dialect().name();
  }

  public boolean acceptsNotes() {
    return notes.writable();
  }

  /** Does ahead of time the connecting and merging that a first call waits for. */
  public void warmUp() {
    snapshots.current().warmUp();
    checkTimeZone();
  }

  /** Takes in a reloaded catalog or manifest now, so that its warnings need not wait for a call. */
  public void layerChanged() {
    snapshots.layerChanged();
  }

  /**
   * The catalog's saved queries as they are now. A narrowed role gets only those that it can run,
   * since a name or a description would tell of what it may not see.
   *
   * @throws Refusal if that takes the warehouse's metadata, and it cannot be read
   */
  public List<CatalogTool> catalogTools() {
    List<CatalogTool> all = snapshots.tools();
    if (!narrowed || all.isEmpty()) {
      return all;
    }
    Snapshot snapshot = snapshots.current();
    return all.stream().flatMap(tool -> snapshot.forRole(tool).stream()).toList();
  }

  /** Whether {@link #catalogTools} may wait for the warehouse. */
  public boolean toolsNeedWarehouse() {
    return narrowed && !snapshots.tools().isEmpty();
  }

  public TableList listTables(@Nullable String search, int limit, int offset) {
    return answered(Listing.page(snapshots.current(), search, limit, offset));
  }

  public TableDescription describeTable(
      String table,
      @Nullable String search,
      int offset,
      List<String> profile,
      Cancellation cancellation) {
    return describeTable(table, search, offset, profile, null, cancellation);
  }

  /** Also gives the stored spellings that are nearest to {@code value}. */
  public TableDescription describeTable(
      String table,
      @Nullable String search,
      int offset,
      List<String> profile,
      @Nullable String value,
      Cancellation cancellation) {
    Descriptions.Request request = new Descriptions.Request(search, offset, profile, value);
    return about(
        table,
        profile,
        (snapshot, found) -> descriptions.page(snapshot, found, request, cancellation));
  }

  /** Whether a tool's argument names {@code metrics()}, and no table. */
  public static boolean namesMetrics(String table) {
    return table.strip().equalsIgnoreCase(MetricDescriptions.NAME);
  }

  /** All metrics or, if some are named, those and the dimensions that they share. */
  public TableDescription describeMetrics(List<String> names, @Nullable String search, int offset) {
    return answered(MetricDescriptions.page(snapshots.current(), names, search, offset));
  }

  public TableLineage tableLineage(String table, int depth, @Nullable String column) {
    Complete<Table> found = snapshots.table(table, Stream.ofNullable(column).toList());
    return answered(Lineages.around(found.snapshot(), found.value(), depth, column));
  }

  public Freshness tableFreshness(String table, Cancellation cancellation) {
    return about(
        table, List.of(), (snapshot, found) -> freshness.check(snapshot, found, cancellation));
  }

  public QueryResult sampleRows(String table, int count, Cancellation cancellation) {
    return answered(queries.sample(table, Math.min(count, maxRows), cancellation));
  }

  public QueryResult runQuery(String sql, int rows, Cancellation cancellation) {
    return answered(queries.run(sql, Map.of(), Math.min(rows, maxRows), cancellation));
  }

  /**
   * Streams a query's whole result, with no cell cut. Unless this returns, no row may be shown.
   *
   * @param sinkFor given the names of the columns, again if the query must be guarded again
   */
  public ExportResult exportQuery(
      String sql, int rows, Function<List<String>, RowSink> sinkFor, Cancellation cancellation) {
    return answered(queries.export(sql, rows, sinkFor, cancellation));
  }

  /** Runs a saved query. Each argument is a String, Number, Boolean or LocalDate. */
  public QueryResult runTool(
      CatalogTool tool, Map<String, ?> arguments, Cancellation cancellation) {
    return answered(queries.runSaved(tool, arguments, maxRows, cancellation));
  }

  public NoteAdded addTableNote(String table, String note) {
    Complete<Table> found = snapshots.table(table, List.of());
    notes.add(found.value().name(), note, LocalDate.now(clock));
    return answered(new NoteAdded(true, found.snapshot().display(found.value())));
  }

  /** An answer about one table that may take queries. */
  private <T> T about(String table, List<String> columns, BiFunction<Snapshot, Table, T> answer) {
    return answered(
        Snapshots.untilUnchanged(
            () -> {
              Complete<Table> found = snapshots.table(table, columns);
              return answer.apply(found.snapshot(), found.value());
            }));
  }

  /** The first answer shows that the warehouse is awake, so asking about it wakes nothing. */
  private <T> T answered(T answer) {
    if (!roleChecked.getAndSet(true)) {
      try {
        List<String> excess = warehouse.excessPrivileges();
        if (!excess.isEmpty()) {
          warn(
              "The role can do more than read; init prints one that cannot. "
                  + String.join(" ", excess));
        }
        checkTimeZone();
      } catch (Refusal refusal) {
        warn("Cannot tell whether the role can write. " + refusal.getMessage());
      }
    }
    return answer;
  }

  private void checkTimeZone() {
    if (!zoneChecked.getAndSet(true)) {
      TimeZones.difference(warehouse, clock).ifPresent(WarehouseContext::warn);
    }
  }

  private static void warn(String message) {
    LoggerFactory.getLogger(WarehouseContext.class).warn(message);
  }
}
