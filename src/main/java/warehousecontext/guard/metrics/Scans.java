package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.semantic.Aggregation;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.Span;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/** Aggregates the rows of one table. Metrics that read the same rows share one SELECT. */
final class Scans {
  private final Planner planner;
  private final Metrics metrics;
  private final Stages stages;
  private final Map<Key, Scan> scans = new HashMap<>();

  private record Key(Source source, Request request, Timing timing) {}

  /** The stage's query holds {@code items} itself, so that later metrics can add their columns. */
  private record Scan(Rows rows, List<Query.Item> items, Stage stage, Map<Expr, String> columns) {}

  Scans(Planner planner) {
    this.planner = planner;
    this.metrics = planner.metrics;
    this.stages = planner.stages;
  }

  /** A metric of dbt's, before any fill. */
  Value simple(String name, Formula.Simple simple, Request request, Timing timing) {
    Source source = metrics.source(simple);
    Expr operand = metrics.definitions.parse(simple.aggregation().operand());
    Formula.Snapshots snapshots = simple.nonAdditive();
    if (snapshots == null) {
      Expr aggregate = metrics.functions.aggregate(simple.aggregation(), operand);
      return aggregate(name, aggregate, source, request, timing);
    }
    if (timing instanceof Timing.Accumulated) {
      throw new Refusal(Refusal.Code.UNSUPPORTED, "A non-additive measure cannot be accumulated.");
    }
    Rows rows = rows(source, request, timing);
    List<Query.Item> items = stages.keyItems(request.keys(), rows::read);
    String value = stages.add(items, rows.own(operand), "operand");
    String takenAt = stages.name("taken_at");
    String edge = stages.name("edge");
    Stage kept = edgeRows(snapshots, source, rows, request, items, takenAt, edge);
    List<Expr> atEdge = List.of(Trees.infix(kept.column(takenAt), "=", kept.column(edge)));
    return regroup(name, simple.aggregation(), kept, value, request.keys(), atEdge);
  }

  /** An aggregate over the table's own columns. */
  Value aggregate(String name, Expr aggregate, Source source, Request request, Timing timing) {
    Key key = new Key(source, request, timing);
    Scan found = scans.get(key);
    Scan scan = found == null ? open(key) : found;
    scans.put(key, scan);
    String column =
        scan.columns.computeIfAbsent(
            aggregate, unused -> stages.add(scan.items, scan.rows.own(aggregate), name));
    return new Value(scan.stage, scan.stage.column(column));
  }

  /** Aggregates a column of a stage that has the keys, and more than one row for each group. */
  Value regroup(
      String name, Aggregation how, Stage rows, String column, List<Expr> keys, List<Expr> where) {
    List<Query.Item> items = stages.keyItems(keys, key -> stages.key(rows, key));
    String value = stages.add(items, metrics.functions.aggregate(how, rows.column(column)), name);
    Stage stage = stages.stage("grouped", Trees.grouped(items, rows.from(), where, keys.size()));
    return new Value(stage, stage.column(value));
  }

  private Scan open(Key key) {
    Rows rows = rows(key.source, key.request, key.timing);
    List<Query.Item> items = stages.keyItems(key.request.keys(), rows::read);
    List<Expr> where = rows.read(key.request.filters());
    Query query = Trees.grouped(items, rows.from(), where, items.size());
    Stage stage = stages.stage("from_" + key.source.table().name().name(), query);
    return new Scan(rows, items, stage, new HashMap<>());
  }

  private Rows rows(Source source, Request request, Timing timing) {
    Rows rows = new Rows(planner, source);
    Times times = new Times(metrics, List.of(source));
    if (timing instanceof Timing.Shifted shifted) {
      planner.offsets.moveRows(rows, times, request, shifted.offset());
    } else if (timing instanceof Timing.Accumulated accumulated) {
      Grain grain = source.grain();
      Stage periods = rows.aliased(planner.spines.periods(times, grain));
      Expr end = stages.key(periods, Dimensions.metricTime(grain));
      List<Expr> on =
          new ArrayList<>(inWindow(rows.ownTime(grain), end, grain, accumulated.window()));
      Grain toDate = accumulated.toDate();
      if (toDate != null) {
        on.add(Trees.infix(rows.ownTime(grain), ">=", metrics.functions.truncate(end, toDate)));
      }
      rows.countIn(periods, end, on);
    }
    return rows;
  }

  /** The conditions for a period to be in the window whose last period is {@code end}. */
  List<Expr> inWindow(Expr period, Expr end, Grain grain, @Nullable Span window) {
    Expr notLater = Trees.infix(period, "<=", end);
    if (window == null) {
      return List.of(notLater);
    }
    Grain unit =
        window
            .grain()
            .orElseThrow(
                () -> new Refusal(Refusal.Code.UNSUPPORTED, "Its window needs a standard grain."));
    Expr start = metrics.functions.before(end, grain, window.count(), unit);
    return List.of(notLater, Trees.infix(period, ">", start));
  }

  /**
   * The rows with when each was {@code taken_at}, and the {@code edge}: the first or last such time
   * of its entities in its period. As in MetricFlow, the other keys play no part in that.
   */
  private Stage edgeRows(
      Formula.Snapshots snapshots,
      Source source,
      Rows rows,
      Request request,
      List<Query.Item> items,
      String takenAtName,
      String edgeName) {
    SemanticModel model = source.models().get(0);
    SemanticModel.Dimension time =
        model.dimension(snapshots.dimension()).orElseThrow(() -> missing(snapshots.dimension()));
    Expr takenAt =
        metrics.functions.truncate(
            rows.own(time.sql()), Objects.requireNonNullElse(time.grain(), Grain.DAY));
    List<Expr> partition = new ArrayList<>();
    List<Expr> where = new ArrayList<>(rows.read(request.filters()));
    for (String name : snapshots.entities()) {
      Expr entity = rows.own(model.entity(name).orElseThrow(() -> missing(name)).sql());
      partition.add(entity);
      where.add(Trees.postfix(entity, "IS NOT NULL"));
    }
    request.keys().stream()
        .filter(
            key -> Trees.names(key, metrics.dialect).stream().anyMatch(n -> reads(n, time, source)))
        .forEach(key -> partition.add(rows.read(key)));
    Call edge = metrics.functions.call(snapshots.last() ? "max" : "min", takenAt);
    items.add(Trees.item(takenAt, takenAtName));
    items.add(Trees.item(Functions.over(edge, partition), edgeName));
    return stages.stage("snapshots", Trees.select(items, rows.from(), where));
  }

  /**
   * Whether a name follows from this time alone: a grain of it, its column, or a table of dates.
   */
  private boolean reads(Expr.Name name, SemanticModel.Dimension time, Source source) {
    Reach reach = metrics.dimensions.reach(source, name);
    Set<String> columns =
        reach instanceof Reach.Along along
            ? along.ownColumns(metrics.definitions)
            : reach instanceof Reach.MetricTime
                ? metrics.definitions.columns(source.requireTime().sql())
                : Set.of();
    return !columns.isEmpty() && metrics.definitions.columns(time.sql()).containsAll(columns);
  }

  static Refusal missing(String element) {
    return new Refusal(Refusal.Code.UNKNOWN_COLUMN, "Its semantic model has no " + element + ".");
  }
}
