package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.semantic.Aggregation;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticLayer;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.SemanticModel.Entity;
import warehousecontext.catalog.semantic.Span;
import warehousecontext.catalog.semantic.TimeSpine;
import warehousecontext.guard.Guard;
import warehousecontext.sql.Dialect;

/** Times the whole guard on a query of {@code metrics()}, among 1,000 metrics on 100 tables. */
public final class PlanningBenchmark {
  private static final int TABLES = 100;
  private static final int ROUNDS = 2_000;

  private PlanningBenchmark() {}

  public static void main(String[] arguments) {
    Guard guard = new Guard(catalog());
    double[] millis = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      String sql =
          """
          SELECT metric_time__month, customer__tier, MEASURE(total_%1$d_0), MEASURE(ratio_%1$d),
            MEASURE(growth_%2$d), MEASURE(running_%2$d)
          FROM metrics() WHERE customers.tier <> 'test' GROUP BY 1, 2\
          """
              .formatted(round % TABLES, round * 7 % TABLES);
      long start = System.nanoTime();
      guard.check(sql, 100);
      millis[round] = (System.nanoTime() - start) / 1e6;
    }
    double[] warm = Arrays.stream(millis, ROUNDS / 2, ROUNDS).sorted().toArray();
    System.out.printf(
        "%d metrics: first %.0f ms; warm median %.2f ms, 99th percentile %.2f ms%n",
        guard.metrics().listed().size(),
        millis[0],
        warm[warm.length / 2],
        warm[warm.length * 99 / 100]);
  }

  private static Catalog catalog() {
    Table customers =
        Table.builder("main", "customers")
            .column("id", "INTEGER")
            .column("tier", "VARCHAR")
            .key("id")
            .build();
    Table days = Table.builder("main", "days").column("day", "DATE").build();
    List<Table> tables = new ArrayList<>(List.of(customers, days));
    List<SemanticModel> models =
        new ArrayList<>(List.of(model(customers, Entity.Kind.UNIQUE, "tier", null)));
    List<MetricDefinition> metrics = new ArrayList<>();
    for (int i = 0; i < TABLES; i++) {
      Table facts =
          Table.builder("main", "facts_" + i)
              .column("id", "INTEGER")
              .column("day", "DATE")
              .column("amount", "DOUBLE")
              .foreignKey(ForeignKey.of("id", customers.name(), "id"))
              .build();
      tables.add(facts);
      models.add(model(facts, Entity.Kind.FOREIGN, "day", Grain.DAY));
      formulas(i)
          .forEach(
              (name, formula) ->
                  metrics.add(new MetricDefinition(name, null, formula, null, true)));
    }
    var spine = new TimeSpine(days.name(), "day", Grain.DAY, Map.of());
    Layer layer = draft -> draft.semantics(new SemanticLayer(models, metrics, List.of(spine)));
    var metadata = new Metadata("shop", List.of("main"), tables, Set.of());
    return Catalog.merge(metadata, Dialect.named("duckdb"), List.of(layer), true);
  }

  private static SemanticModel model(Table table, Entity.Kind kind, String dimension, Grain grain) {
    return new SemanticModel(
        table.name().name(),
        table.name(),
        "",
        List.of(new Entity("customer", kind, "id")),
        List.of(new Dimension(dimension, dimension, grain, Dimension.Role.NONE, null)));
  }

  private static Map<String, Formula> formulas(int table) {
    Map<String, Formula> formulas = new HashMap<>();
    var sum = new Aggregation(Aggregation.Kind.SUM, "amount", 0);
    Formula.Simple total = null;
    for (int i = 0; i < 7; i++) {
      List<String> filters = List.of("{{ Entity('customer') }} > " + i);
      total = new Formula.Simple("facts_" + table, sum, "day", filters, null, null, false);
      formulas.put("total_" + table + "_" + i, total);
    }
    var own = new Formula.Input("total_" + table + "_0", "own", List.of(), null);
    var next = new Formula.Input("total_" + (table + 1) % TABLES + "_1", "next", List.of(), null);
    var earlier =
        new Formula.Input(
            own.metric(), "earlier", List.of(), new Formula.Offset.By(new Span(1, "month")));
    formulas.put("ratio_" + table, new Formula.Ratio(own, next, List.of()));
    formulas.put(
        "growth_" + table, new Formula.Derived("own - earlier", List.of(own, earlier), List.of()));
    formulas.put(
        "running_" + table,
        new Formula.Cumulative(total, null, null, Formula.Cumulative.PeriodValue.LAST, List.of()));
    return formulas;
  }
}
