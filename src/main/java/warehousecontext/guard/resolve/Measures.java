package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Measure;

/** Resolves {@code MEASURE(name)} to one relation's metric, and that metric's definition. */
final class Measures {
  private static final String ACROSS_TABLES = "It uses the metrics of other tables.";

  private final Resolver resolver;
  private int depth;

  Measures(Resolver resolver) {
    this.resolver = resolver;
  }

  Expr resolve(Call call, Scope scope) {
    if (call.values().size() == 1 && call.values().get(0) instanceof Expr.Text) {
      throw new Refusal(
          Code.UNSUPPORTED, "MEASURE takes a metric's name, not a string. Drop the quotes.");
    }
    if (call.values().size() != 1
        || !(call.values().get(0) instanceof Expr.Name name)
        || !call.isPlain()) {
      throw new Refusal(
          Code.UNSUPPORTED,
          "MEASURE takes one metric's name and no clauses. Filter with WHERE, and put a window"
              + " around it: sum(MEASURE(m)) OVER ().");
    }
    Row.Part part = owner(name, scope.row());
    if (isWarehousesOwn(part, name.last())) {
      return Call.of(call.function(), part.columns().find(name.last()).get(0).value());
    }
    Metric metric = metric(part, name.last()).orElseThrow();
    if (part.relation().source() instanceof From.Derived && scope.row().parts().size() > 1) {
      // It may read the tables before it, and so hold a row many times.
      throw new Refusal(
          Code.UNSUPPORTED,
          "Beside other tables, MEASURE needs its table or a CTE of it. Move the subquery to WITH.");
    }
    resolver.bindings.addFunction(call.function());
    return new Measure(part.relation().id(), metric.name(), definition(metric, part));
  }

  /** A measure of a metric view is one of its columns, which only the warehouse can compute. */
  private boolean isWarehousesOwn(Row.Part part, Identifier name) {
    return rows(part).filter(rows -> rows.table().kind() == Table.Kind.METRIC_VIEW).isPresent()
        && !part.columns().find(name).isEmpty();
  }

  private Expr definition(Metric metric, Row.Part part) {
    try {
      if (++depth > 10) {
        throw new Refusal(Code.UNSUPPORTED, "It is defined in terms of itself.");
      }
      return CatalogSql.resolve(metric.sql(), part.relation(), rows(part).orElseThrow(), resolver);
    } catch (Refusal cause) {
      throw depth > 1 ? cause : explained(cause, metric, part);
    } finally {
      depth--;
    }
  }

  private Refusal explained(Refusal cause, Metric metric, Row.Part part) {
    String reason = "The catalog's metric %s is broken: %s";
    if (cause.getMessage().equals(ACROSS_TABLES)) {
      reason =
          "MEASURE(%s): %s Write SELECT MEASURE(%1$s) FROM metrics(), grouped by table.column.";
    } else if (part.relation().table() == null && cause.code() == Code.UNKNOWN_COLUMN) {
      reason = "MEASURE(%s) needs its table's columns unchanged, so SELECT * in the subquery. %s";
    }
    return new Refusal(cause.code(), reason.formatted(metric.name(), cause.getMessage()));
  }

  private Row.Part owner(Expr.Name name, Row row) {
    List<Identifier> qualifier = name.path().subList(0, name.path().size() - 1);
    List<Row.Part> owners =
        new ArrayList<>(qualifier.isEmpty() ? row.parts() : row.partsNamed(qualifier));
    owners.removeIf(
        part -> metric(part, name.last()).isEmpty() && !isWarehousesOwn(part, name.last()));
    if (owners.size() > 1) {
      throw new Refusal(
          Code.AMBIGUOUS,
          "More than one table here has the metric %s. Qualify it: MEASURE(t.%<s)."
              .formatted(name.last()));
    }
    if (owners.isEmpty() && isElsewhere(name.last().text())) {
      throw depth > 0
          ? new Refusal(Code.UNSUPPORTED, ACROSS_TABLES)
          : new Refusal(
              Code.UNKNOWN_COLUMN,
              "No table in this FROM has the metric %s. Write SELECT MEASURE(%<s) FROM metrics(), which makes the joins itself."
                  .formatted(name.last()));
    }
    if (owners.isEmpty()) {
      List<String> known =
          row.parts().stream().flatMap(part -> metrics(part).stream()).map(Metric::name).toList();
      throw new Refusal(
          Code.UNKNOWN_COLUMN,
          "No table in this FROM has the metric %s. %s"
              .formatted(
                  name.last(),
                  known.isEmpty()
                      ? "Select from the metric's own table; describe_table lists its metrics."
                      : "There are: " + String.join(", ", known) + "."));
    }
    return owners.get(0);
  }

  private boolean isElsewhere(String name) {
    return Stream.concat(
            resolver.catalog.semantics().metrics().stream().map(MetricDefinition::name),
            resolver.catalog.tables().stream()
                .flatMap(t -> t.meaning().metrics().stream())
                .map(Metric::name))
        .anyMatch(name::equalsIgnoreCase);
  }

  Optional<Metric> metric(Row.Part part, Identifier name) {
    return metrics(part).stream().filter(m -> m.name().equalsIgnoreCase(name.text())).findFirst();
  }

  private List<Metric> metrics(Row.Part part) {
    return rows(part).map(rows -> rows.table().meaning().metrics()).orElse(List.of());
  }

  private Optional<TableRows> rows(Row.Part part) {
    return TableRows.of(part.relation(), resolver.bindings);
  }
}
