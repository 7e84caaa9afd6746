package warehousecontext.sql;

/**
 * Meets each kind of expression. Nothing is passed over by default, so a new kind does not compile
 * until the resolver, the PII check and the printer have said what it means to them.
 */
public interface ExprVisitor<R> {
  R atom(Expr.Atom atom);

  R name(Expr.Name name);

  R nameOrText(Expr.NameOrText either);

  R star(Expr.Star star);

  R column(Expr.Column column);

  R output(Expr.Output output);

  R variable(Expr.Variable variable);

  R wholeRow(Expr.WholeRow row);

  R chain(Expr.Chain chain);

  R enclosed(Expr.Enclosed enclosed);

  R grouping(Expr.Grouping grouping);

  R lambda(Expr.Lambda lambda);

  R subquery(Expr.Subquery subquery);

  R call(Call call);

  R choice(Case choice);

  R cast(Cast cast);

  R interval(Interval interval);

  R measure(Measure measure);

  /** A visitor of resolved trees, in which a name that is left is a bug. */
  interface OfResolved<R> extends ExprVisitor<R> {
    @Override
    default R name(Expr.Name name) {
      throw new IllegalArgumentException("Not resolved: " + name);
    }

    @Override
    default R nameOrText(Expr.NameOrText either) {
      throw new IllegalArgumentException("Not resolved: " + either);
    }

    @Override
    default R star(Expr.Star star) {
      throw new IllegalArgumentException("Not resolved: " + star);
    }
  }
}
