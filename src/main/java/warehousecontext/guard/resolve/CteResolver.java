package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Trait;

/** Resolves the entries of a WITH, each of which sees those before it and may see itself. */
final class CteResolver {
  private final Resolver resolver;
  private final Dialect dialect;
  private final UniqueNames printedNames = new UniqueNames();
  private int recursions;

  CteResolver(Resolver resolver) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
  }

  /** Adds the resolved entries to {@code resolved}, and returns the scope that sees them all. */
  Scope resolve(List<Query.Cte> written, Scope outer, List<Query.Cte> resolved) {
    Scope scope = outer;
    for (Query.Cte cte : written) {
      if (mayRecurse(cte) && dialect.has(Trait.LATER_CTES_VISIBLE)) {
        scope = scope.withUndefined(name(cte));
      }
    }
    for (Query.Cte cte : written) {
      boolean seesItself =
          cte.recursive() || (mayRecurse(cte) && cte.query().body() instanceof Query.Compound);
      Scope inside = seesItself ? scope.withUndefined(name(cte)) : scope;
      boolean recursive = seesItself && isUnion(cte.query()) && namesItself(cte);
      // Where the warehouse does not take a name for the CTE itself, it looks for a table. So a
      // recursive CTE's name is none of the agent's choosing.
      String printed =
          recursive ? "__recursive_" + ++recursions : printedNames.takePlain(name(cte));
      long before = resolver.budget.relations();
      Resolved body = recursive ? recursion(cte, printed, inside) : body(cte, cte.query(), inside);
      long relations = resolver.budget.relations() - before;
      resolver.budget.spendRelations(-relations);
      scope = scope.with(name(cte), new Scope.Cte(printed, body.fields(), body.query(), relations));
      List<Identifier> columns =
          recursive
              ? body.fields().stream().map(field -> Identifier.exact(field.printed())).toList()
              : List.of();
      resolved.add(
          new Query.Cte(Identifier.exact(printed), columns, recursive, cte.hint(), body.query()));
    }
    return scope;
  }

  /**
   * Resolves a CTE that reads itself, again and again until its columns' provenance stops growing.
   *
   * <p>{@code r(a, b) AS (SELECT 'x', email FROM people UNION ALL SELECT b, a FROM r)}
   *
   * <p>A value can move one column on at each step: here {@code a} is personal from the second.
   */
  private Resolved recursion(Query.Cte cte, String printed, Scope scope) {
    Query first = ((Query.Compound) cte.query().body()).branches().get(0);
    List<Query.Cte> inner =
        Stream.concat(cte.query().with().stream(), first.with().stream()).toList();
    Runnable undo = resolver.bindings.checkpoint();
    List<Field> start = body(cte, first.withCtes(inner), scope).fields();
    List<Field> fields = start;
    while (true) {
      undo.run();
      Scope.Cte itself = new Scope.Cte(printed, fields, null, 0);
      Resolved whole = body(cte, cte.query(), scope.with(name(cte), itself));
      if (whole.fields().equals(fields)) {
        refuseLostValues(start, fields);
        return whole;
      }
      fields = whole.fields();
    }
  }

  /** A view is only traced, and runs as it is whatever the guard says. */
  private void refuseLostValues(List<Field> start, List<Field> whole) {
    if (!dialect.has(Trait.NULL_STARTS_EMPTY) || resolver.tables.forView()) {
      return;
    }
    for (int i = 0; i < start.size(); i++) {
      if (start.get(i).provenance().equals(Provenance.NULL)
          && !whole.get(i).provenance().equals(Provenance.NULL)) {
        throw new Refusal(
            Refusal.Code.UNSUPPORTED,
            ("%s starts as a bare NULL, whose type cannot hold the later values. Write CAST(NULL AS"
                    + " CHAR(200)) or CAST(NULL AS SIGNED).")
                .formatted(start.get(i).name()));
      }
    }
  }

  private Resolved body(Query.Cte cte, Query query, Scope scope) {
    Resolved body = resolver.query(query, scope);
    return new Resolved(body.query(), Field.renamed(body.fields(), cte.columns(), dialect));
  }

  private boolean mayRecurse(Query.Cte cte) {
    return cte.recursive() || dialect.has(Trait.IMPLICIT_RECURSION);
  }

  private static boolean isUnion(Query query) {
    return query.body() instanceof Query.Compound compound
        && compound.operators().stream()
            .allMatch(op -> op.kind() == Query.SetOperator.Kind.UNION && !op.byName());
  }

  private boolean namesItself(Query.Cte cte) {
    List<Identifier> tables = new ArrayList<>();
    new Rewriter() {
      @Override
      public From from(From from) {
        if (from instanceof From.Named named && named.path().size() == 1) {
          tables.add(named.path().get(0));
        }
        return super.from(from);
      }
    }.query(cte.query());
    return tables.stream().anyMatch(table -> dialect.caseRule().matches(table, name(cte)));
  }

  private String name(Query.Cte cte) {
    return dialect.caseRule().stored(cte.name());
  }
}
