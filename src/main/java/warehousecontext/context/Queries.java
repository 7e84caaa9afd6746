package warehousecontext.context;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Table;
import warehousecontext.context.probe.Background;
import warehousecontext.context.probe.FreshnessChecks;
import warehousecontext.context.probe.Misses;
import warehousecontext.context.probe.Probes;
import warehousecontext.context.probe.TableWarnings;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.GuardedQuery.Output;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.RowSink;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** Runs an agent's query, adds the warnings, and keeps an answer within the byte cap. */
final class Queries {
  static final Warning REDACTED =
      new Warning(
          "redacted",
          "*** replaces email addresses, phone, card or account numbers, or keys inside text. If a"
              + " column holds nothing personal, the operator can give it pii: false.");

  /** What a refusal's JSON takes besides its message. */
  private static final int REFUSAL_FRAME_BYTES = 50;

  private final Warehouse warehouse;
  private final Snapshots snapshots;
  private final FreshnessChecks freshness;
  private final Probes probes;
  private final int maxBytes;
  private final int maxCellChars;

  Queries(
      Warehouse warehouse,
      Snapshots snapshots,
      FreshnessChecks freshness,
      Probes probes,
      WarehouseOptions options) {
    this.warehouse = warehouse;
    this.snapshots = snapshots;
    this.freshness = freshness;
    this.probes = probes;
    this.maxBytes = options.maxResultBytes();
    this.maxCellChars = options.maxCellChars();
  }

  QueryResult run(String sql, Map<String, ?> parameters, int maxRows, Cancellation cancellation) {
    return run(() -> snapshots.query(sql, parameters, maxRows), List.of(), cancellation);
  }

  /** The first rows of a table. Of one too wide for a reply, the first columns. */
  QueryResult sample(String name, int maxRows, Cancellation cancellation) {
    Snapshots.Complete<Table> found = snapshots.table(name, List.of());
    int width = found.value().visibleColumns().size();
    for (int shown = width; ; shown /= 2) {
      String sql = SampleSql.of(found.snapshot(), found.value(), shown);
      List<Warning> cut = shown == width ? List.of() : List.of(columnsCut(shown, width));
      try {
        return run(() -> snapshots.query(sql, Map.of(), maxRows), cut, cancellation);
      } catch (Refusal refusal) {
        if (refusal.code() != Refusal.Code.TOO_LARGE || shown <= 1) {
          throw refusal;
        }
      }
    }
  }

  private static Warning columnsCut(int shown, int width) {
    return new Warning(
        "columns_cut",
        "Only the first " + shown + " of " + width + " columns fit. Select others with run_query.");
  }

  private QueryResult run(
      Supplier<Snapshots.Complete<GuardedQuery>> guard,
      List<Warning> known,
      Cancellation cancellation) {
    return untilUnchanged(() -> answer(guard.get(), known, cancellation));
  }

  /** See {@link WarehouseContext#exportQuery}. */
  ExportResult export(
      String sql, int maxRows, Function<List<String>, RowSink> sinkFor, Cancellation cancellation) {
    return untilUnchanged(
        () -> export(snapshots.query(sql, Map.of(), maxRows), sinkFor, cancellation));
  }

  private ExportResult export(
      Snapshots.Complete<GuardedQuery> guarded,
      Function<List<String>, RowSink> sinkFor,
      Cancellation cancellation) {
    GuardedQuery query = guarded.value();
    FirstRows first = new FirstRows(sinkFor.apply(columns(query)), maxBytes);
    Tally tally = warehouse.export(query, first, cancellation);
    Rows start = first.of(tally);
    List<Warning> warnings = warnings(guarded.snapshot(), query, start, cancellation);
    return new ExportResult(
        true,
        null,
        tally.rows(),
        tally.truncated(),
        masked(query),
        withCuts(warnings, query, start),
        shownSql(query),
        query.sql());
  }

  private static List<String> columns(GuardedQuery query) {
    return query.outputs().stream().map(Output::name).toList();
  }

  private static List<String> masked(GuardedQuery query) {
    return query.outputs().stream().filter(Output::masked).map(Output::name).toList();
  }

  private String shownSql(GuardedQuery query) {
    return Text.fit(query.sql(), maxBytes / 4);
  }

  private <T> T untilUnchanged(Supplier<T> attempt) {
    try {
      return Snapshots.untilUnchanged(attempt);
    } catch (Refusal refusal) {
      String reason = Text.fit(refusal.getMessage(), maxBytes - REFUSAL_FRAME_BYTES);
      throw new Refusal(refusal.code(), reason);
    }
  }

  private QueryResult answer(
      Snapshots.Complete<GuardedQuery> guarded, List<Warning> known, Cancellation cancellation) {
    GuardedQuery query = guarded.value();
    // Before it runs: the warehouse may bill for an answer that could never be shown.
    Rows none = new Rows(List.of(), false, -1);
    if (!fits(result(query, none, List.of()), none)) {
      throw tooLarge("The names of these " + query.outputs().size() + " columns pass");
    }
    Rows rows = warehouse.run(query, cancellation);
    List<Warning> warnings = new ArrayList<>(known);
    warnings.addAll(warnings(guarded.snapshot(), query, rows, cancellation));
    return fitted(query, rows, warnings);
  }

  /** The agent did not write this SQL, so a name that it lacks may be a hidden one. */
  QueryResult runSaved(
      CatalogTool tool, Map<String, ?> arguments, int maxRows, Cancellation cancellation) {
    try {
      return run(tool.sql(), arguments, maxRows, cancellation);
    } catch (Refusal refusal) {
      if (!Snapshots.MISSING_NAME.contains(refusal.code())) {
        throw refusal;
      }
      throw new Refusal(
          refusal.code(),
          "The catalog's tool "
              + tool.name()
              + " is broken: it reads something that does not exist. Use run_query, and tell the"
              + " operator to run check.");
    }
  }

  private List<Warning> warnings(
      Snapshot snapshot, GuardedQuery query, Rows rows, Cancellation cancellation) {
    Deadline deadline = new Deadline(Background.PATIENCE);
    List<Warning> warnings = new ArrayList<>(query.warnings());
    List<Table> tables =
        query.tables().stream().flatMap(name -> snapshot.catalog().table(name).stream()).toList();
    tables.forEach(table -> warnings.addAll(new TableWarnings(snapshot, table).known()));
    warnings.addAll(freshness.warnings(snapshot, tables, deadline, cancellation));
    Misses misses = new Misses(probes, snapshot, deadline, cancellation);
    query.suspects().ifPresent(suspects -> warnings.addAll(misses.in(suspects, rows)));
    return warnings;
  }

  /** The result with as many rows as fit. Fewer rows never take more bytes, so it can bisect. */
  private QueryResult fitted(GuardedQuery query, Rows rows, List<Warning> warnings) {
    int count = rows.values().size();
    QueryResult whole = result(query, rows, warnings);
    if (fits(whole, rows) && (count > 0 || !rows.truncated())) {
      return whole;
    }
    int fitting = 0;
    int tooMany = count;
    while (tooMany - fitting > 1) {
      int middle = (fitting + tooMany) >>> 1;
      Rows first = rows.first(middle);
      if (fits(result(query, first, warnings), first)) {
        fitting = middle;
      } else {
        tooMany = middle;
      }
    }
    if (fitting == 0) {
      throw tooLarge("One row of this result, with its column names and warnings, passes");
    }
    return result(query, rows.first(fitting), warnings);
  }

  private QueryResult result(GuardedQuery query, Rows rows, List<Warning> warnings) {
    return new QueryResult(
        true,
        columns(query),
        rows.values(),
        rows.truncated(),
        masked(query),
        withCuts(warnings, query, rows),
        shownSql(query),
        query.sql());
  }

  /** With a warning for each thing that a reply of these rows leaves out. */
  private List<Warning> withCuts(List<Warning> aboutQuery, GuardedQuery query, Rows rows) {
    List<Warning> warnings = new ArrayList<>(aboutQuery);
    if (rows.cellsCut()) {
      String message = "Values over " + maxCellChars + " characters were cut. Select a part.";
      warnings.add(new Warning("cells_cut", message));
    }
    if (rows.redacted()) {
      warnings.add(REDACTED);
    }
    if (!shownSql(query).equals(query.sql())) {
      warnings.add(new Warning("sql_cut", "sql_executed is cut short. The whole query ran."));
    }
    return warnings;
  }

  /** The rows are measured apart, which is quicker than writing them. */
  private boolean fits(QueryResult result, Rows rows) {
    return Json.size(result.withoutRows()) - "[]".length() + rows.bytes() <= maxBytes;
  }

  private Refusal tooLarge(String subject) {
    return new Refusal(
        Refusal.Code.TOO_LARGE,
        subject + " the limit of " + maxBytes + " bytes. Select fewer columns or shorter values.");
  }
}
