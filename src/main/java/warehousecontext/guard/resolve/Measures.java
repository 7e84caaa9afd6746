package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Measure;

/** Resolves {@code MEASURE(name)} to one relation's metric, and that metric's definition. */
final class Measures {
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
    return new Measure(part.relation().id(), metric.name(), definition(metric, part.relation()));
  }

  /** A measure of a metric view is one of its columns, which only the warehouse can compute. */
  private static boolean isWarehousesOwn(Row.Part part, Identifier name) {
    return table(part).filter(table -> table.kind() == Table.Kind.METRIC_VIEW).isPresent()
        && !part.columns().find(name).isEmpty();
  }

  private Expr definition(Metric metric, Relation relation) {
    try {
      if (++depth > 10) {
        throw new Refusal(Code.UNSUPPORTED, "It is defined in terms of itself.");
      }
      return CatalogSql.resolve(metric.sql(), relation, relation.fields(), resolver);
    } catch (Refusal cause) {
      throw depth > 1
          ? cause
          : new Refusal(
              cause.code(),
              "The catalog's metric " + metric.name() + " is broken: " + cause.getMessage());
    } finally {
      depth--;
    }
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

  static Optional<Metric> metric(Row.Part part, Identifier name) {
    return metrics(part).stream().filter(m -> m.name().equalsIgnoreCase(name.text())).findFirst();
  }

  private static List<Metric> metrics(Row.Part part) {
    return table(part).map(Table::metrics).orElse(List.of());
  }

  private static Optional<Table> table(Row.Part part) {
    return Optional.ofNullable(part.relation().table());
  }
}
