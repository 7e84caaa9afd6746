package warehousecontext.sql;

/**
 * Meets each kind of source. Nothing is passed over by default, so a new kind does not compile
 * until the resolver, the checks and the printer have said what it means to them.
 */
public interface FromVisitor<R> {
  R named(From.Named named);

  R aliased(From.Aliased aliased);

  R sampled(From.Sampled sampled);

  R bound(From.Bound bound);

  R stored(From.Stored table);

  R cteName(From.CteName cte);

  R derived(From.Derived derived);

  R values(From.Values values);

  R generated(From.Generated generated);

  R join(From.Join join);

  R pivot(Pivot pivot);

  R unpivot(Unpivot unpivot);

  /** A visitor of trees as they are parsed, in which a resolved source is a bug. */
  interface OfWritten<R> extends FromVisitor<R> {
    @Override
    default R bound(From.Bound bound) {
      throw new IllegalArgumentException("Already resolved: " + bound);
    }

    @Override
    default R stored(From.Stored table) {
      throw new IllegalArgumentException("Already resolved: " + table);
    }

    @Override
    default R cteName(From.CteName cte) {
      throw new IllegalArgumentException("Already resolved: " + cte);
    }
  }

  /** A visitor of resolved trees, in which a name that is left is a bug. */
  interface OfResolved<R> extends FromVisitor<R> {
    @Override
    default R named(From.Named named) {
      throw new IllegalArgumentException("Not resolved: " + named);
    }

    @Override
    default R aliased(From.Aliased aliased) {
      throw new IllegalArgumentException("Not resolved: " + aliased);
    }

    @Override
    default R sampled(From.Sampled sampled) {
      throw new IllegalArgumentException("Not resolved: " + sampled);
    }
  }
}
