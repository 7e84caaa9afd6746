package warehousecontext.guard.resolve;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;

/**
 * What a pivot or an unpivot reads: its source as a subquery of the visible columns, and a scope
 * that holds nothing else.
 */
record PivotSource(Resolver resolver, From from, Relation relation, Scope scope) {
  static PivotSource of(FromResolver around, From written) {
    From subquery =
        written instanceof From.Derived derived
            ? new From.Derived(derived.query())
            : new From.Derived(Query.of(Query.Select.allFrom(written)));
    FromResolver.Result source = subquery.accept(around.alone(ownName(written, around.resolver())));
    Resolver resolver = around.resolver();
    return new PivotSource(
        resolver,
        source.from(),
        source.row().parts().get(0).relation(),
        resolver.outermost().inner(source.row()));
  }

  private static Naming ownName(From written, Resolver resolver) {
    Identifier name = written instanceof From.Aliased aliased ? aliased.alias() : null;
    if (written instanceof From.Named named) {
      name = named.path().get(named.path().size() - 1);
    }
    return name == null
        ? Naming.NONE
        : new Naming(resolver.dialect.caseRule().stored(name), List.of());
  }

  /** Resolves an expression over the source's columns. */
  Expr expression(Expr written) {
    refuseSubquery(written);
    return resolver.expression(written, scope);
  }

  /** Resolves an expression that can read no column. */
  Expr constant(Expr written) {
    refuseSubquery(written);
    return resolver.expression(written, resolver.outermost());
  }

  static void refuseSubquery(Expr written) {
    if (written.any(part -> part instanceof Expr.Subquery || part instanceof Expr.Lambda)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "A subquery or a lambda inside a pivot is not supported. Compute it in the pivot's source.");
    }
  }

  /** The source's fields that none of these resolved expressions reads. */
  List<Field> unusedBy(List<Expr> expressions) {
    Set<Expr.Column> used = new HashSet<>();
    expressions.forEach(expression -> used.addAll(expression.all(Expr.Column.class)));
    return relation.fields().stream().filter(f -> !used.contains(relation.column(f))).toList();
  }

  /** A start for printed names that no column of the source shares. */
  String freePrefix() {
    String prefix = "v";
    for (Field field : relation.fields()) {
      while (field.printed().regionMatches(true, 0, prefix, 0, prefix.length())) {
        prefix += "v";
      }
    }
    return prefix;
  }
}
