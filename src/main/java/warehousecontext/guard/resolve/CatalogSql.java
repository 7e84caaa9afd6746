package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/** Resolves an expression that the catalog gives for one table: a metric or a computed column. */
final class CatalogSql {
  private CatalogSql() {}

  /** It speaks of these fields by their stored names, whatever else is joined or is renamed. */
  static Expr resolve(String sql, Relation relation, List<Field> fields, Resolver resolver) {
    return resolve(sql, relation, TableRows.of(relation, fields), resolver);
  }

  /** The same for a relation that may be a subquery of the table. */
  static Expr resolve(String sql, Relation relation, TableRows rows, Resolver resolver) {
    CaseRule caseRule = resolver.dialect.caseRule();
    List<Row.Entry> stored = new ArrayList<>();
    rows.columns().forEach((name, f) -> stored.add(new Row.Entry(name, relation.column(f), true)));
    var qualifiers = List.of(List.of(rows.table().name().name()));
    Row.Part part = new Row.Part(relation, qualifiers, new Row(caseRule, stored, List.of()));
    Query query = new Parser(resolver.dialect).parse("SELECT (" + sql + "\n)", Map.of());
    Scope scope = resolver.outermost().inner(new Row(caseRule, stored, List.of(part)));
    return resolver.expression(query.selects().get(0).items().get(0).value(), scope).unwrapped();
  }
}
