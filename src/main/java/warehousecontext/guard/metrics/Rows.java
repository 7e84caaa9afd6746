package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Join.Kind;
import warehousecontext.sql.Query;

/**
 * The rows of one metric's table, with whatever its dimensions need joined to them. Each join is a
 * left join that finds one row at most, so no row is lost or repeated.
 */
final class Rows {
  private final Planner planner;
  private final Metrics metrics;
  private final Source source;
  private final Joins joins;
  private final Map<List<Hop>, String> aliases = new HashMap<>();
  private final Map<Reach, Expr> measured = new HashMap<>();
  private @Nullable Expr period;

  Rows(Planner planner, Source source) {
    this.planner = planner;
    this.metrics = planner.metrics;
    this.source = source;
    this.joins = new Joins(metrics, source.table());
  }

  /** It holds the joins of all that has been read so far. */
  From from() {
    return joins.from();
  }

  /** An expression over the table's own columns. */
  Expr own(Expr expr) {
    return metrics.definitions.over(source.table(), joins.first(), expr);
  }

  Expr own(String sql) {
    return own(metrics.definitions.parse(sql));
  }

  /** When each row happened, to this grain. */
  Expr ownTime(Grain grain) {
    return metrics.functions.truncate(own(source.requireTime().sql()), grain);
  }

  /** Repeats each row for the periods that it counts in, which then are its {@code metric_time}. */
  void countIn(Stage periods, Expr start, List<Expr> conditions) {
    joins.join(Kind.INNER, periods.from(), conditions);
    period = start;
  }

  /** An expression over dimensions. */
  Expr read(Expr expr) {
    return Trees.mapNames(expr, metrics.dialect, this::dimension).unwrapped();
  }

  List<Expr> read(List<Expr> expressions) {
    return Expr.mapAll(expressions, this::read);
  }

  private Expr dimension(Expr.Name name) {
    Reach reach = metrics.dimensions.reach(source, name);
    if (reach instanceof Reach.MetricTime time) {
      return joins.cut(metricTime(), time.cut());
    }
    if (reach instanceof Reach.Along along) {
      Expr value = over(along.path(), along.sql());
      return along.cut() == null ? value : joins.cut(value, along.cut());
    }
    return measured.computeIfAbsent(reach, unused -> joinMetric((Reach.Measured) reach));
  }

  private Expr metricTime() {
    return period == null ? own(source.requireTime().sql()) : period;
  }

  /** A definition's SQL over the last table of a path, which is joined if it is not yet. */
  private Expr over(List<Hop> path, String sql) {
    if (path.isEmpty()) {
      return own(sql);
    }
    String alias = aliases.get(path);
    return joins.read(path.get(path.size() - 1).table(), alias == null ? join(path) : alias, sql);
  }

  private String join(List<Hop> path) {
    Hop hop = path.get(path.size() - 1);
    String alias = joins.alias(hop.alias());
    List<Expr> on = new ArrayList<>();
    for (Hop.Match match : hop.on()) {
      Expr left = over(path.subList(0, match.step()), match.left());
      Expr right = joins.read(hop.table(), alias, match.right());
      on.add(Trees.infix(at(left, match.grain()), "=", at(right, match.grain())));
    }
    if (hop.validFrom() != null && hop.validTo() != null) {
      Expr time = source.grain() == Grain.NANOSECOND ? metricTime() : at(metricTime(), source.grain());
      Expr end = joins.read(hop.table(), alias, hop.validTo());
      on.add(Trees.infix(time, ">=", joins.read(hop.table(), alias, hop.validFrom())));
      on.add(Trees.infix(Trees.infix(time, "<", end), "OR", Trees.postfix(end, "IS NULL")));
    }
    joins.join(Kind.LEFT, Trees.table(hop.table().name(), alias), on);
    aliases.put(path, alias);
    return alias;
  }

  /** The other metric is computed over all its rows: this query's filters do not reach it. */
  private Expr joinMetric(Reach.Measured reach) {
    Value value = planner.plan(reach.metric(), new Request(List.of(reach.by()), List.of()), null);
    Stage inner = value.stage();
    List<Query.Item> items = planner.stages.keyItems(List.of(reach.by()), key -> planner.stages.key(inner, key));
    String column = planner.stages.add(items, value.expr(), reach.metric().name());
    Stage stage = planner.stages.stage("per_entity", Trees.select(items, inner.from(), List.of()));
    Expr same = Trees.infix(own(reach.entitySql()), "=", planner.stages.key(stage, reach.by()));
    joins.join(Kind.LEFT, stage.from(), List.of(same));
    return stage.column(column);
  }

  private Expr at(Expr value, @Nullable Grain grain) {
    return grain == null ? value : metrics.functions.truncate(value, grain);
  }
}
