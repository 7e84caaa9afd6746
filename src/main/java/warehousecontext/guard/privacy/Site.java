package warehousecontext.guard.privacy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Expr;
import warehousecontext.sql.ExprVisitor;
import warehousecontext.sql.Interval;
import warehousecontext.sql.Measure;
import warehousecontext.sql.SqlFunction;

/**
 * A place in a statement. Each personal column in an expression that stands there has the place's
 * use, unless it is only counted, tested for null or matched.
 *
 * @param within the call or cast whose arguments are being walked
 */
record Site(PiiUses uses, Use use, String construct, @Nullable Expr within)
    implements ExprVisitor.OfResolved<Site> {

  Site walk(@Nullable Expr expr) {
    return expr == null ? this : expr.accept(this);
  }

  Site walk(List<Expr> expressions) {
    expressions.forEach(this::walk);
    return this;
  }

  /** Walks a value that this place only compares with others of its kind, as GROUP BY does. */
  void compare(Expr value) {
    (uses.analysis.isMatchable(value) ? uses.at(Use.MATCHED) : this).walk(value);
  }

  @Override
  public Site column(Expr.Column column) {
    uses.analysis
        .concealed(column)
        .ifPresent(origin -> uses.add(new PiiUse(origin, use, construct, within)));
    return this;
  }

  @Override
  public Site chain(Expr.Chain chain) {
    for (List<Expr> condition : Conditions.in(chain)) {
      if (uses.analysis.testsForNull(condition)) {
        uses.at(Use.NULL_TESTED).walk(condition);
      } else {
        (uses.analysis.matches(condition) ? uses.at(Use.MATCHED) : this).walk(condition);
      }
    }
    return this;
  }

  @Override
  public Site call(Call call) {
    List<Expr> parts = call.childrenButPartitionKeys();
    for (Expr value : call.values().subList(0, call.counted())) {
      if (!(value.unwrapped() instanceof Expr.Column counted)
          || !uses.analysis.isUnchanged(counted)) {
        continue;
      }
      parts.remove(value);
      if (call.arguments().distinct()
          && uses.analysis.field(counted).provenance().shows().size() > 1) {
        uses.at(Use.COUNTED_WITH_OTHERS).compare(counted);
      } else {
        uses.at(Use.COUNTED).column(counted);
      }
    }
    call.partitionKeys().forEach(uses.at(Use.PARTITION_KEY)::compare);
    boolean scalar = call.function().kind() == SqlFunction.Kind.SCALAR;
    new Site(uses, use, construct, scalar ? call : null).walk(parts);
    return this;
  }

  @Override
  public Site cast(Cast cast) {
    new Site(uses, use, construct, cast).walk(cast.value());
    return this;
  }

  @Override
  public Site subquery(Expr.Subquery subquery) {
    Use result = use == Use.MATCHED ? Use.MATCHED : Use.SUBQUERY_VALUE;
    uses.query(subquery.query(), uses.at(subquery.exists() ? Use.PASSED_ON : result));
    return this;
  }

  @Override
  public Site atom(Expr.Atom atom) {
    return this;
  }

  /** A position stands only as a key, which has been followed to its item. */
  @Override
  public Site output(Expr.Output output) {
    throw new IllegalArgumentException("Not a key: " + output);
  }

  /** A lambda's variable takes its values from the other arguments of the same call. */
  @Override
  public Site variable(Expr.Variable variable) {
    return this;
  }

  /** It is counted, which shows none of its columns. */
  @Override
  public Site wholeRow(Expr.WholeRow row) {
    return this;
  }

  @Override
  public Site enclosed(Expr.Enclosed enclosed) {
    return walk(enclosed.items());
  }

  @Override
  public Site grouping(Expr.Grouping grouping) {
    return walk(grouping.keys());
  }

  @Override
  public Site lambda(Expr.Lambda lambda) {
    return walk(lambda.body());
  }

  @Override
  public Site choice(Case choice) {
    return walk(choice.children());
  }

  @Override
  public Site interval(Interval interval) {
    return walk(interval.children());
  }

  @Override
  public Site measure(Measure measure) {
    return walk(measure.definition());
  }
}
