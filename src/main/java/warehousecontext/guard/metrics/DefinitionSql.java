package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/** Parses the SQL of definitions, each text once, and ties it to the table that it is about. */
final class DefinitionSql {
  private final Catalog catalog;
  private final Dialect dialect;
  private final Map<String, Expr> parsed = new ConcurrentHashMap<>();

  DefinitionSql(Catalog catalog) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
  }

  /** One expression, held to the same rules as an agent's SQL. */
  Expr parse(String sql) {
    return parsed.computeIfAbsent(sql, this::read);
  }

  /** An expression over a table's columns, with each column qualified by {@code alias}. */
  Expr over(Table table, String alias, Expr expr) {
    return Trees.mapNames(expr, dialect, name -> column(table, alias, name.path())).unwrapped();
  }

  Expr over(Table table, String alias, String sql) {
    return over(table, alias, parse(sql));
  }

  /** The names of the columns that a definition reads, in lower case. */
  Set<String> columns(String sql) {
    return Trees.names(parse(sql), dialect).stream()
        .map(name -> Words.lower(name.last().text()))
        .collect(Collectors.toSet());
  }

  private Expr read(String sql) {
    Query query = new Parser(dialect).parse("SELECT (" + sql + "\n)", Map.of());
    Expr value = query.selects().get(0).items().get(0).value();
    if (!query.equals(Query.of(Query.Select.of(List.of(new Query.Item(value, null)), null)))) {
      throw new Refusal(Refusal.Code.SYNTAX, "A definition must be one expression.");
    }
    return new WithSchemas().expr(value.unwrapped());
  }

  /** The path may start with the table's name, and may go on into a struct. */
  private Expr column(Table table, String alias, List<Identifier> path) {
    CaseRule rule = dialect.caseRule();
    boolean qualified = path.size() > 1 && rule.matches(path.get(0), table.name().name());
    List<Identifier> rest = new ArrayList<>(path.subList(qualified ? 1 : 0, path.size()));
    Refusal.ifWithheld(table);
    if (table.columns().stream()
        .noneMatch(c -> !c.hidden() && rule.matches(rest.get(0), c.name()))) {
      throw new Refusal(
          Refusal.Code.UNKNOWN_COLUMN,
          "A definition reads %s, which %s does not have."
              .formatted(rest.get(0), catalog.displayName(table.name())));
    }
    rest.add(0, Identifier.exact(alias));
    return new Expr.Name(rest);
  }

  /** Qualifies the tables in a definition's subqueries, so that an agent's CTE cannot be one. */
  private final class WithSchemas extends Rewriter {
    private final Set<String> ctes = new HashSet<>();

    @Override
    public Query query(Query query) {
      query.with().forEach(cte -> ctes.add(dialect.caseRule().key(cte.name())));
      return super.query(query);
    }

    @Override
    public From from(From from) {
      return from instanceof From.Named named
              && named.path().size() == 1
              && !ctes.contains(dialect.caseRule().key(named.path().get(0)))
          ? new From.Named(catalog.defaultSchema().path(named.path().get(0)))
          : super.from(from);
    }
  }
}
