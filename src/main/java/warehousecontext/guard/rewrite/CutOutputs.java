package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.SqlFunction;

/**
 * Has the warehouse send only the start of some outputs, counted from 0, by a function that takes a
 * value and a length.
 *
 * <p>{@code SELECT left(body, 4064) AS body FROM docs}
 */
public record CutOutputs(Set<Integer> outputs, String function, long length) implements Rewrite {
  /** Whether only the result gets this output, so that cutting it changes no row and no order. */
  public static boolean isHarmless(Query query, int output) {
    if (!(query.body() instanceof Query.Select select)
        || select.distinct()
        || select.groupBy().stream().anyMatch(Expr.Grouping.class::isInstance)) {
      return false;
    }
    Expr position = new Expr.Output(output + 1);
    Expr value = select.items().get(output).value().unwrapped();
    boolean grouped = !select.groupBy().isEmpty() || select.having() != null;
    return Stream.of(
            select.groupBy().stream(),
            Stream.ofNullable(select.having()),
            sortedByColumns(query, Set.of(output)).sortKeys().stream())
        .flatMap(clause -> clause)
        .noneMatch(
            key -> key.any(part -> part.equals(position) || (grouped && part.equals(value))));
  }

  @Override
  public Query apply(Query query, Analysis analysis) {
    SqlFunction cut = analysis.dialect().function(function, SqlFunction.Kind.SCALAR).orElseThrow();
    return sortedByColumns(query, outputs)
        .mapSelects(
            select -> {
              List<Query.Item> items = new ArrayList<>(select.items());
              for (int output : outputs) {
                Query.Item item = items.get(output);
                Expr start = Call.of(cut, item.value(), new Expr.Numeral(Long.toString(length)));
                items.set(output, new Query.Item(start, item.alias()));
              }
              return select.withItems(items);
            });
  }

  /** With each sort key that is one of these outputs, and just a column, as that whole column. */
  private static Query sortedByColumns(Query query, Set<Integer> outputs) {
    Query.Select select = query.selects().get(0);
    return query.withOrder(
        Sort.mapAll(
            query.orderBy(),
            key ->
                key instanceof Expr.Output output
                        && outputs.contains(output.position() - 1)
                        && select.valueOf(key) instanceof Expr.Column column
                    ? column
                    : key));
  }
}
