package warehousecontext.guard.resolve;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;

/**
 * All that is known of one statement once its names are resolved. The checks and the rewrites read
 * it, and nothing changes it.
 *
 * @param query the statement, with each name bound and each star, alias and USING spelled out
 * @param outputs the columns of its result
 * @param relations every use of a table, CTE, subquery or table function, by its number
 * @param selects every SELECT at any depth, each with its ORDER BY
 * @param tables each stored table that it reads, once
 * @param outerColumns the columns that a subquery or a lambda takes from the query around it
 * @param functions each function that it calls
 * @param computed the definition of each column that it uses and that the catalog file computes
 * @param printedNames the printed name of each relation and lambda variable, by its number
 */
public record Analysis(
    Catalog catalog,
    Query query,
    List<Field> outputs,
    Map<Integer, Relation> relations,
    List<Query> selects,
    List<Table> tables,
    List<Expr.Column> outerColumns,
    Set<SqlFunction> functions,
    Map<Expr.Column, Expr> computed,
    List<String> printedNames)
    implements BoundColumns {

  public Dialect dialect() {
    return catalog.dialect();
  }

  @Override
  public Relation relation(int id) {
    return Objects.requireNonNull(relations.get(id));
  }

  /** A number that has a printed name but no relation, for a rewrite that wraps the statement. */
  public int spareRelation() {
    return printedNames.size() - 1;
  }

  /** Whether any of its tables keeps data back. If none does, no column is personal. */
  public boolean readsSensitiveTable() {
    return tables.stream().anyMatch(Table::sensitive);
  }

  /** The stored columns that a tree reads: each computed one stands for those in its definition. */
  public List<Expr.Column> storedColumnsIn(Query tree) {
    return tree.all(Expr.Column.class).stream()
        .flatMap(column -> computed.getOrDefault(column, column).all(Expr.Column.class).stream())
        .toList();
  }

  /** The analysis of a tree that a rewrite has made of this one, with the same relations. */
  public Analysis withQuery(Query other) {
    Definitions found = new Definitions(relations);
    found.query(other);
    return new Analysis(
        catalog,
        other,
        outputs,
        found.relations(),
        found.selects(),
        tables,
        outerColumns,
        functions,
        computed,
        printedNames);
  }

  /** Whether it calls a function of this kind. */
  public boolean calls(SqlFunction.Flag flag) {
    return functions.stream().anyMatch(function -> function.has(flag));
  }
}
