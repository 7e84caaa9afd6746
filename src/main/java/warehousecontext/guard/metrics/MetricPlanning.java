package warehousecontext.guard.metrics;

import java.util.regex.Pattern;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Sort;

/**
 * The pass that replaces each SELECT from {@code metrics()} with one from plain subqueries. It runs
 * before names are resolved, so all that it writes is checked and masked like the agent's own SQL.
 */
public final class MetricPlanning extends Rewriter {
  private static final Pattern WORD = Pattern.compile("metrics", Pattern.CASE_INSENSITIVE);

  private final Metrics metrics;

  private MetricPlanning(Metrics metrics) {
    this.metrics = metrics;
  }

  /** False for nearly every other query, which is then spared the pass. */
  public static boolean mayApplyTo(String sql) {
    return WORD.matcher(sql).find();
  }

  /** The query without {@code metrics()}; or throws a {@link Refusal}. */
  public static Query of(Query written, Metrics metrics) {
    return new MetricPlanning(metrics).query(written);
  }

  @Override
  public Query query(Query query) {
    if (!(query.body() instanceof Query.Select select)) {
      return super.query(query);
    }
    From from = select.from();
    Identifier alias = null;
    if (from instanceof From.Aliased aliased && aliased.columns().isEmpty()) {
      from = aliased.source();
      alias = aliased.alias();
    }
    if (!From.Named.METRICS.equals(from)) {
      return super.query(query);
    }
    Query inner = super.query(query.withBody(select.withFrom(null)));
    return new MetricSelect(new Planner(metrics), alias == null ? inner : unqualified(inner, alias))
        .planned();
  }

  @Override
  public From from(From from) {
    if (From.Named.METRICS.equals(from)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "metrics() stands alone in FROM, and makes its own joins: name a dimension as"
              + " table.column. To join its result, put it in a CTE.");
    }
    return super.from(from);
  }

  /** {@code SELECT m.listing FROM metrics() AS m} means {@code listing}. */
  private Query unqualified(Query query, Identifier alias) {
    Rewriter dropAlias =
        new Rewriter() {
          @Override
          public Expr expr(Expr expr) {
            return Trees.mapNames(
                expr,
                metrics.dialect,
                name ->
                    name.path().size() > 1
                            && name.path().get(0).text().equalsIgnoreCase(alias.text())
                        ? new Expr.Name(name.path().subList(1, name.path().size()))
                        : name);
          }
        };
    return query
        .withBody(query.body().map(dropAlias))
        .withOrder(Sort.mapAll(query.orderBy(), dropAlias::expr));
  }
}
