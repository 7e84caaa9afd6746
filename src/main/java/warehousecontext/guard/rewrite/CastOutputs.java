package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Casts some of the outputs, counted from 0, to a type. One that is simply a table's column stays
 * as it is.
 */
public record CastOutputs(Set<Integer> outputs, String type) implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    boolean compound = query.body() instanceof Query.Compound;
    return query.mapSelects(
        select -> cast(select, value -> compound || !isStored(value, analysis)));
  }

  private Query.Select cast(Query.Select select, Predicate<Expr> needsCast) {
    List<Query.Item> items = new ArrayList<>(select.items());
    List<Expr> converted = new ArrayList<>();
    for (int output : outputs) {
      Query.Item item = items.get(output);
      if (needsCast.test(item.value())) {
        converted.add(item.value().unwrapped());
        items.set(output, new Query.Item(cast(item.value()), item.alias()));
      }
    }
    Expr having = Expr.mapIfAny(select.having(), condition -> castAlike(condition, converted));
    return select.withItems(items).withHaving(having);
  }

  private Expr cast(Expr value) {
    return new Cast(value.unwrapped().asOperand(), type, Cast.Form.CAST);
  }

  /** HAVING may see a value only as the item that selects it, so the two must stay alike. */
  private Expr castAlike(Expr expr, List<Expr> converted) {
    if (converted.contains(expr)) {
      return cast(expr);
    }
    return expr instanceof Call call && call.aggregates()
        ? expr
        : expr.map(child -> castAlike(child, converted));
  }

  private static boolean isStored(Expr value, Analysis analysis) {
    Relation relation =
        value instanceof Expr.Column column ? analysis.relations().get(column.relation()) : null;
    Table table = relation == null ? null : relation.table();
    return table != null && !table.isView();
  }
}
