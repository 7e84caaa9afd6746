package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.FromVisitor;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Unpivot;

/**
 * Resolves one part of a FROM clause into numbered relations, and the row that they make visible.
 *
 * @param outer the scope around the SELECT
 * @param before the relations that come before this part
 * @param naming the names that the agent gave to this part
 */
record FromResolver(Resolver resolver, Scope outer, FromAliases aliases, Row before, Naming naming)
    implements FromVisitor.OfWritten<FromResolver.Result> {
  /** A resolved part of FROM. */
  record Result(From from, Row row) {}

  private static final Query DUMMY_ROW =
      Query.of(
          Query.Select.of(
              List.of(new Query.Item(new Expr.Text("X"), Identifier.bare("DUMMY"))), null));

  /** Resolves the whole FROM of a SELECT with these items. */
  static Result resolve(Resolver resolver, From from, List<Query.Item> items, Scope outer) {
    Row nothing = Row.empty(resolver.dialect.caseRule());
    return from.accept(
        new FromResolver(resolver, outer, new FromAliases(resolver, items), nothing, Naming.NONE));
  }

  private FromResolver with(Row earlier, Naming names) {
    return new FromResolver(resolver, outer, aliases, earlier, names);
  }

  /** A resolver for a source that sees no relation before it. */
  FromResolver alone(Naming names) {
    return with(Row.empty(resolver.dialect.caseRule()), names);
  }

  private RelationBinder binder() {
    return new RelationBinder(resolver, naming);
  }

  @Override
  public Result aliased(From.Aliased aliased) {
    String alias = resolver.dialect.caseRule().stored(aliased.alias());
    return aliased.source().accept(with(before, new Naming(alias, aliased.columns())));
  }

  @Override
  public Result sampled(From.Sampled sampled) {
    Result source = sampled.source().accept(this);
    if (!(source.from instanceof From.Bound bound) || !bound.sample().isNone()) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "A sample of a join is not supported. Make the join a subquery.");
    }
    return new Result(
        new From.Bound(bound.source(), bound.relation(), bound.columns(), sampled.sample()),
        source.row);
  }

  @Override
  public Result pivot(Pivot pivot) {
    return new PivotResolver(this, pivot).resolve(binder());
  }

  @Override
  public Result unpivot(Unpivot unpivot) {
    return new UnpivotResolver(this, unpivot).resolve(binder());
  }

  @Override
  public Result join(From.Join join) {
    // The right side is counted ahead, which bounds how deep the left can go.
    resolver.budget.spendRelations(1);
    Result left = join.left().accept(this);
    resolver.budget.spendRelations(-1);
    Result right = join.right().accept(with(before.plus(left.row), Naming.NONE));
    resolver.budget.spendTerms(left.row.entries().size() / 20);
    Row both = left.row.plus(right.row);
    boolean seesBefore = resolver.dialect.has(Trait.IMPLICIT_LATERAL) && !before.parts().isEmpty();
    Scope scope = (seesBefore ? outer.inner(before) : outer).inner(both);
    UnaryOperator<Expr> condition =
        written -> resolver.expression(aliases.expand(written, scope.row()), scope);
    Expr match = Expr.mapIfAny(join.match(), condition);
    Expr on = Expr.mapIfAny(join.on(), condition);
    Row row = join.kind().filters() ? left.row : both;
    if (join.natural() || !join.using().isEmpty()) {
      if (join.natural()) {
        LabelMatch.naturalJoin(resolver).check(fields(left.row), fields(right.row));
      }
      UsingJoin using = new UsingJoin(resolver, join, left.row, right.row);
      on = using.condition();
      resolver.budget.spendCopy(on);
      row = using.row();
    }
    return new Result(
        new From.Join(left.from, join.kind(), right.from, match, on, List.of(), join.natural()),
        row);
  }

  /** The fields that a natural join matches, but for those that an earlier USING has merged. */
  private List<Field> fields(Row row) {
    List<Field> fields = new ArrayList<>();
    for (Row.Entry entry : row.entries()) {
      if (entry.inStar() && entry.value() instanceof Expr.Column column) {
        fields.add(resolver.bindings.field(column));
      }
    }
    return fields;
  }

  @Override
  public Result named(From.Named named) {
    List<Identifier> path = named.path();
    Scope.CteEntry cte =
        path.size() == 1 ? outer.cte(path.get(0), resolver.dialect.caseRule()) : null;
    if (cte != null) {
      return cte(cte);
    }
    if (isDummyTable(path)) {
      return with(before, new Naming(naming.or("DUAL"), List.of()))
          .derived(new From.Derived(DUMMY_ROW));
    }
    return binder().table(resolver.tables.find(path));
  }

  /** Whether the path ends the dummy table's name, and no visible table goes by it. */
  private boolean isDummyTable(List<Identifier> path) {

    return resolver
            .dialect
            .setting(Dialect.Setting.DUMMY_TABLE)
            .filter(
                name ->
                    ("." + name).endsWith("." + Identifier.dotted(path).toUpperCase(Locale.ROOT)))
            .isPresent()
        && resolver.catalog.find(List.of(path.get(0))).isEmpty();
  }

  private Result cte(Scope.CteEntry entry) {
    Scope.Cte cte = entry.cte();
    if (cte == null) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          ("%s is read before it is defined. Put a CTE before its uses, and start a recursive one with"
                  + " a SELECT that does not read it, then UNION ALL. If a table is meant, give its schema.")
              .formatted(entry.name()));
    }
    resolver.budget.spendRelations(cte.relations());
    return binder()
        .query(new From.CteName(cte.printed()), entry.name(), cte.fields(), cte.definition());
  }

  @Override
  public Result derived(From.Derived derived) {
    List<Expr.Column> taken = resolver.bindings.outerColumns();
    int earlier = taken.size();
    Resolved body = resolver.query(derived.query(), besideEarlier(derived.lateral()));
    boolean lateral = taken.subList(earlier, taken.size()).stream().anyMatch(before::holds);
    From source = new From.Derived(body.query(), lateral || derived.lateral());
    return binder().query(source, "", body.fields(), body.query());
  }

  private Scope besideEarlier(boolean lateral) {
    return lateral || resolver.dialect.has(Trait.IMPLICIT_LATERAL) ? outer.inner(before) : outer;
  }

  @Override
  public Result values(From.Values values) {
    Scope scope = besideEarlier(false).inner(Row.empty(resolver.dialect.caseRule()));
    int width = values.rows().get(0).size();
    List<List<Expr>> rows = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      if (row.size() != width) {
        throw new Refusal(Refusal.Code.SYNTAX, "Each row of VALUES needs " + width + " values.");
      }
      rows.add(Expr.mapAll(row, value -> resolver.expression(value, scope)));
    }
    return binder().values(new From.Values(rows));
  }

  @Override
  public Result generated(From.Generated generated) {
    Expr written = aliases.expand(generated.call(), before);
    Call call = (Call) resolver.expression(written, outer.inner(before));
    return binder().generated(generated.withCall(call));
  }
}
