package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;

/**
 * Casts some of the outputs, counted from 0, to a type. One that is simply a table's column stays
 * as it is.
 */
public record CastOutputs(Set<Integer> outputs, String type) implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    boolean compound = query.body() instanceof Query.Compound;
    return query.mapSelects(
        select ->
            cast(select, value -> compound || !isStored(value, analysis), analysis.dialect()));
  }

  private Query.Select cast(Query.Select select, Predicate<Expr> needsCast, Dialect dialect) {
    List<Query.Item> items = new ArrayList<>(select.items());
    Map<Expr, Expr> inHaving = new HashMap<>();
    for (int output : outputs) {
      Query.Item item = items.get(output);
      if (needsCast.test(item.value())) {
        Expr value = item.value().unwrapped();
        inHaving.put(value, cast(isGroupedColumn(value, select) ? max(value, dialect) : value));
        items.set(output, new Query.Item(cast(item.value()), item.alias()));
      }
    }
    Expr having = Expr.mapIfAny(select.having(), condition -> replaced(condition, inHaving));
    return select.withItems(items).withHaving(having);
  }

  private Expr cast(Expr value) {
    return new Cast(value.unwrapped().asOperand(), type, Cast.Form.CAST);
  }

  /** HAVING may see a value only as the item that selects it, so the two must stay alike. */
  private static Expr replaced(Expr expr, Map<Expr, Expr> inHaving) {
    Expr replacement = inHaving.get(expr);
    if (replacement != null) {
      return replacement;
    }
    return expr instanceof Call call && call.aggregates()
        ? expr
        : expr.map(child -> replaced(child, inHaving));
  }

  /**
   * Once such a column is no longer selected as it is, HAVING may see neither it nor the alias of
   * the same name. Its maximum in a group is the same value.
   */
  private static boolean isGroupedColumn(Expr value, Query.Select select) {
    return value instanceof Expr.Column && select.groupBy().contains(value);
  }

  private static Expr max(Expr value, Dialect dialect) {
    return Call.of(dialect.function("max", SqlFunction.Kind.AGGREGATE).orElseThrow(), value);
  }

  private static boolean isStored(Expr value, Analysis analysis) {
    Relation relation =
        value instanceof Expr.Column column ? analysis.relations().get(column.relation()) : null;
    Table table = relation == null ? null : relation.table();
    return table != null && !table.isView();
  }
}
