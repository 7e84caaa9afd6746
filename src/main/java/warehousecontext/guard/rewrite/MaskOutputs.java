package warehousecontext.guard.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;

/**
 * Puts the mask in place of each personal value that the statement returns.
 *
 * <p>{@code SELECT id, '***' AS email FROM (SELECT id, email FROM people)}
 *
 * <p>Inner queries keep the real values, so that a count or a match over them is right.
 */
public record MaskOutputs() implements Rewrite {
  static final Expr MASK = new Expr.Text("***");

  @Override
  public Query apply(Query query, Analysis analysis) {
    List<Boolean> personal =
        analysis.outputs().stream().map(f -> f.provenance().concealed().isPresent()).toList();
    if (!personal.contains(true)) {
      return query;
    }
    return (comparesOutputs(query) ? wrapped(query, analysis) : query)
        .mapSelects(select -> masked(select, personal));
  }

  private static boolean comparesOutputs(Query query) {
    if (query.body() instanceof Query.Compound compound) {
      return !compound.operators().stream().allMatch(Query.SetOperator::appends)
          || compound.branches().stream().anyMatch(MaskOutputs::comparesOutputs);
    }
    Query.Select select = (Query.Select) query.body();
    return select.distinct() && select.distinctOn().isEmpty();
  }

  /**
   * Under DISTINCT or UNION the mask would make different rows equal, so it goes on a SELECT
   * around.
   */
  private static Query wrapped(Query query, Analysis analysis) {
    List<Expr> values = query.selects().get(0).values();
    UnaryOperator<Expr> position =
        key -> {
          int index = values.indexOf(key.unwrapped());
          if (index < 0 && !(key instanceof Expr.Output)) {
            throw new Refusal(
                Refusal.Code.UNSUPPORTED, "Under DISTINCT, sort by a selected column.");
          }
          return index < 0 ? key : new Expr.Output(index + 1);
        };
    return Wrapper.around(Query.of(query.body()), analysis)
        .withCtes(query.with())
        .withOrder(Sort.mapAll(query.orderBy(), position))
        .withSlice(query.slice());
  }

  private static Query.Select masked(Query.Select select, List<Boolean> personal) {
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      boolean masks = personal.get(items.size()) && !item.value().equals(Expr.Keyword.NULL);
      items.add(masks ? new Query.Item(MASK, item.alias()) : item);
    }
    List<Expr> keys = select.groupBy();
    if (keys.equals(List.of(Expr.Keyword.ALL))) {
      keys =
          IntStream.rangeClosed(1, items.size())
              .<Expr>mapToObj(Expr.Output::new)
              .filter(key -> !select.valueOf(key).anyCall(Call::spansRows))
              .toList();
    }
    return select
        .withItems(items)
        .withGroupBy(Expr.mapAll(keys, key -> unmasked(key, select, personal)));
  }

  /** A group key that is given by position would otherwise come to mean the mask. */
  private static Expr unmasked(Expr key, Query.Select select, List<Boolean> personal) {
    return key instanceof Expr.Output output
            && personal.get(output.position() - 1)
            && select.valueOf(key) instanceof Expr.Column column
        ? column
        : key.map(part -> unmasked(part, select, personal));
  }
}
