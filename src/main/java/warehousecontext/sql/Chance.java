package warehousecontext.sql;

/** Finds what makes two runs of an expression differ. */
final class Chance extends Rewriter {
  private boolean found;

  private Chance() {}

  static boolean isIn(Expr expr) {
    Chance chance = new Chance();
    chance.expr(expr);
    return chance.found;
  }

  @Override
  public Query query(Query query) {
    found |= query.body() instanceof Query.Select select && !select.sample().isNone();
    return super.query(query);
  }

  @Override
  public From from(From from) {
    found |=
        from instanceof From.Sampled
            || (from instanceof From.Bound bound && !bound.sample().isNone());
    return super.from(from);
  }

  @Override
  public Expr expr(Expr expr) {
    found |= expr instanceof Call call && call.has(SqlFunction.Flag.VOLATILE);
    return super.expr(expr);
  }
}
