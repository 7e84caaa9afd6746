package warehousecontext.guard.rewrite;

import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * Has the warehouse return no more than this many rows. The limit goes on the query itself, since a
 * SELECT wrapped around it need not keep its order.
 */
public record LimitRows(long rows) implements Rewrite {
  @Override
  public Query apply(Query query, Analysis analysis) {
    Dialect dialect = analysis.dialect();
    Expr most = new Expr.Numeral(Long.toString(rows));
    if (query.slice().withTies()) {
      return wrapped(query, analysis).withLimit(most);
    }
    Expr own = Objects.requireNonNullElse(query.slice().limit(), most).unwrapped();
    if (own instanceof Expr.Numeral numeral && numeral.isInteger()) {
      boolean fewer = new BigInteger(numeral.text()).compareTo(BigInteger.valueOf(rows)) < 0;
      return query.withLimit(fewer ? own : most);
    }
    if (dialect.has(Trait.LAZY_ROWS)) {
      return query;
    }
    SqlFunction least =
        dialect
            .setting(Dialect.Setting.LEAST_LIMIT)
            .flatMap(name -> dialect.function(name, SqlFunction.Kind.SCALAR))
            .orElseThrow(
                () -> new Refusal(Refusal.Code.UNSUPPORTED, "Give LIMIT a plain whole number."));
    return query.withLimit(Call.of(least, own, most));
  }

  /**
   * A SELECT of all of the query's columns. Ties have no bound of their own, and each engine that
   * has {@code WITH TIES} keeps the order of such a subquery.
   */
  private static Query wrapped(Query query, Analysis analysis) {
    int relation = analysis.spareRelation();
    List<Query.Item> items =
        query.selects().get(0).items().stream()
            .map(item -> new Query.Item(new Expr.Column(relation, item.name()), item.alias()))
            .toList();
    return Query.of(
        Query.Select.of(items, new From.Bound(new From.Derived(query), relation, List.of())));
  }
}
