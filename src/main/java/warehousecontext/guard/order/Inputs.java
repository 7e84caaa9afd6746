package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.List;
import warehousecontext.guard.grain.DecidedValues;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** Finds what a SELECT's values are made from: group keys, aggregates, columns and subqueries. */
record Inputs(Analysis analysis, Query.Select select) {
  /** In a list that the caller may change. */
  List<Expr> of(List<Expr> values) {
    List<Expr> keys = groupKeys();
    List<Expr> inputs = new ArrayList<>();
    values.forEach(value -> addInputs(value, keys, inputs));
    return inputs;
  }

  /** Whether one is neither a key nor aggregated, and so is taken from its group's first row. */
  boolean anyUngrouped(List<Expr> values) {
    if (!analysis.dialect().has(Trait.UNGROUPED_COLUMNS)) {
      return false;
    }
    List<Expr> keys = groupKeys();
    DecidedValues decided = new DecidedValues(analysis, select, keys);
    return of(values).stream()
        .filter(
            input ->
                input instanceof Expr.Subquery ? isCorrelated(input) : !(input instanceof Call))
        .anyMatch(input -> !keys.contains(input) && !decided.decides(input));
  }

  private List<Expr> groupKeys() {
    List<Expr> keys = new ArrayList<>();
    select.groupKeys().forEach(key -> addKeys(key, keys));
    return keys;
  }

  private boolean isCorrelated(Expr subquery) {
    return subquery.all(Expr.Column.class).stream().anyMatch(analysis.outerColumns()::contains);
  }

  private static void addKeys(Expr key, List<Expr> keys) {
    if (key instanceof Expr.Grouping || key instanceof Expr.Enclosed) {
      key.children().forEach(inner -> addKeys(inner, keys));
    } else {
      keys.add(key);
    }
  }

  private static void addInputs(Expr value, List<Expr> keys, List<Expr> inputs) {
    if (keys.contains(value)
        || value instanceof Expr.Column
        || value instanceof Expr.Subquery
        || (value instanceof Call call && call.aggregates())) {
      inputs.add(value);
    } else {
      value.children().forEach(part -> addInputs(part, keys, inputs));
    }
  }
}
