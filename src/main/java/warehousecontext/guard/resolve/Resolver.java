package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Resolves every name of one statement by its dialect's rules. It holds what the resolvers of the
 * statement's parts share, and nothing outside this package sees it at work.
 */
public final class Resolver {
  final Catalog catalog;
  final Dialect dialect;
  final Tables tables;
  final Budget budget = new Budget();
  final Bindings bindings = new Bindings(budget);
  final BareWords bareWords;
  final NameResolver names;
  final CallResolver calls;
  final Measures measures;
  private final CteResolver ctes;

  private Resolver(Catalog catalog, Tables tables) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.tables = tables;
    this.bareWords = new BareWords(dialect);
    this.names = new NameResolver(this);
    this.calls = new CallResolver(this);
    this.measures = new Measures(this);
    this.ctes = new CteResolver(this);
  }

  /** The analysis of a statement over these tables; or throws a {@link Refusal}. */
  public static Analysis analyse(Query written, Catalog catalog, Tables tables) {
    Resolver resolver = new Resolver(catalog, tables);
    Resolved resolved = resolver.query(written, resolver.outermost());
    Analysis analysis =
        resolver.bindings.analysis(
            catalog, resolved, new ComputedColumns(resolver).usedIn(resolved.query()));
    resolver.bareWords.refuseIfShadowedIn(analysis.tables());
    return analysis;
  }

  Scope outermost() {
    return new Scope(null, null, Row.empty(dialect.caseRule()), Scope.Local.NONE);
  }

  Expr expression(Expr written, Scope scope) {
    return new ExprResolver(this, scope, false).resolve(written);
  }

  Resolved query(Query written, Scope outer) {
    Query query = CompoundResolver.wrappedForSorting(written, dialect);
    List<Query.Cte> with = new ArrayList<>();
    Scope scope = ctes.resolve(query.with(), outer, with);
    Resolved core =
        query.body() instanceof Query.Select select
            ? new SelectResolver(this, select, scope).resolve(query.orderBy())
            : new CompoundResolver(this, (Query.Compound) query.body(), scope)
                .resolve(query.orderBy());
    Query.Slice slice =
        new Query.Slice(
            count(query.slice().limit(), scope),
            count(query.slice().offset(), scope),
            query.slice().withTies());
    return new Resolved(core.query().withCtes(with).withSlice(slice), core.fields());
  }

  private @Nullable Expr count(@Nullable Expr rows, Scope scope) {
    return rows == null || rows.equals(Expr.Keyword.NULL)
        ? null
        : expression(rows, scope.inner(Row.empty(dialect.caseRule())));
  }
}
