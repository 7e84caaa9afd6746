package warehousecontext.guard.resolve;

import java.util.List;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** Resolves the entries of a WITH, each of which sees those before it. */
final class CteResolver {
  private final Resolver resolver;
  private final Dialect dialect;
  private final UniqueNames printedNames = new UniqueNames();

  CteResolver(Resolver resolver) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
  }

  /** Adds the resolved entries to {@code resolved}, and returns the scope that sees them all. */
  Scope resolve(List<Query.Cte> written, Scope outer, List<Query.Cte> resolved) {
    Scope scope = outer;
    for (Query.Cte cte : written) {
      String name = dialect.caseRule().stored(cte.name());
      String printed = printedNames.takePlain(name);
      boolean recursive =
          cte.recursive()
              || (dialect.has(Trait.IMPLICIT_RECURSION)
                  && cte.query().body() instanceof Query.Compound);
      long before = resolver.budget.relations();
      Scope.Cte itself = new Scope.Cte(scope.ctes(), name, printed, null, 0);
      Resolved body = resolver.query(cte.query(), recursive ? scope.with(itself) : scope);
      Resolved named =
          new Resolved(body.query(), Field.renamed(body.fields(), cte.columns(), dialect));
      long relations = resolver.budget.relations() - before;
      resolver.budget.spendRelations(-relations);
      scope = scope.with(new Scope.Cte(scope.ctes(), name, printed, named, relations));
      resolved.add(
          new Query.Cte(Identifier.exact(printed), List.of(), false, cte.hint(), body.query()));
    }
    return scope;
  }
}
