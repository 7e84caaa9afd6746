package warehousecontext.context.operator;

import static warehousecontext.catalog.Words.lower;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/**
 * Finds the PII that the SQL of a view or model sorts by, which need not be among its columns. It
 * goes by names and ignores scopes, so in doubt it finds one too many.
 */
final class SortKeys {
  private final Catalog catalog;
  private final Table built;
  private final List<Query> sorted = new ArrayList<>();
  private final Map<String, List<Table>> tablesByQualifier = new HashMap<>();
  private final Map<String, List<Expr>> valuesByAlias = new HashMap<>();
  private final Set<String> aliasesFollowed = new HashSet<>();
  private final Set<String> personal = new TreeSet<>();

  private SortKeys(Catalog catalog, Table built) {
    this.catalog = catalog;
    this.built = built;
  }

  /** Each as {@code table.column}; none if the SQL is missing or cannot be parsed. */
  static Set<String> personalIn(Catalog catalog, Table built) {
    String sql = built.definition();
    if (sql == null || !lower(sql).contains("order")) {
      return Set.of();
    }
    SortKeys keys = new SortKeys(catalog, built);
    try {
      String query = StoredSql.of(sql, catalog.dialect(), catalog.userFunctions()).query();
      keys.new Collector().query(new Parser(catalog.dialect()).parse(query, Map.of()));
    } catch (Refusal unreadable) {
      return Set.of();
    }
    keys.sorted.forEach(query -> query.orderBy().forEach(sort -> keys.key(query, sort.key())));
    return keys.personal;
  }

  /** The order of a CTE or a subquery in FROM often survives, so they count too, at any depth. */
  private final class Collector extends Rewriter {
    @Override
    public Query query(Query query) {
      sorted.add(query);
      if (query.body() instanceof Query.Select select) {
        for (Query.Item item : select.items()) {
          if (item.alias() != null) {
            listed(valuesByAlias, item.alias()).add(item.value());
          }
        }
      }
      return super.query(query);
    }

    @Override
    public From from(From from) {
      if (from instanceof From.Aliased aliased && aliased.source() instanceof From.Named named) {
        table(named, aliased.alias());
        return from;
      }
      if (from instanceof From.Named named) {
        table(named, named.path().get(named.path().size() - 1));
      }
      return super.from(from);
    }

    /** A subquery that is used as a value orders no rows of the result. */
    @Override
    public Expr expr(Expr expr) {
      return expr;
    }

    private void table(From.Named named, Identifier qualifier) {
      for (var found : catalog.named(named.path().get(named.path().size() - 1).text())) {
        catalog.table(found).ifPresent(listed(tablesByQualifier, qualifier)::add);
      }
    }
  }

  private void key(Query query, Expr key) {
    if (key.equals(Expr.Keyword.ALL)) {
      position(query, 0);
    } else if (key instanceof Expr.Numeral number && number.text().matches("[1-9]\\d{0,3}")) {
      position(query, Integer.parseInt(number.text()) - 1);
    } else {
      value(key);
    }
  }

  /** Where a star blurs the positions, the built table's own columns are the best guide. */
  private void position(Query query, int index) {
    for (Query.Select select : query.selects()) {
      List<Query.Item> items = select.items();
      if (items.stream().noneMatch(item -> item.value() instanceof Expr.Star)) {
        items.stream().skip(index).limit(1).forEach(item -> value(item.value()));
      } else if (index < built.columns().size()) {
        note(built, built.columns().get(index));
      }
    }
  }

  private void value(Expr value) {
    if (value instanceof Expr.Name name) {
      name(name.path());
    } else if (!(value instanceof Call call && call.counts())) {
      value.children().forEach(this::value);
    }
  }

  private void name(List<Identifier> path) {
    String name = lower(path.get(path.size() - 1).text());
    List<Table> tables =
        path.size() > 1 ? tablesByQualifier.get(lower(path.get(path.size() - 2).text())) : null;
    if (tables == null || tables.isEmpty()) {
      if (valuesByAlias.containsKey(name) && aliasesFollowed.add(name)) {
        valuesByAlias.get(name).forEach(this::value);
        return;
      }
      tables = tablesByQualifier.values().stream().flatMap(List::stream).toList();
    }
    for (Table table : tables) {
      table.columns().stream()
          .filter(column -> lower(column.name()).equals(name))
          .forEach(column -> note(table, column));
    }
  }

  private void note(Table table, Column column) {
    if (column.pii()) {
      personal.add(
          catalog.displayName(table.name()) + "." + catalog.dialect().identifier(column.name()));
    }
  }

  private static <T> List<T> listed(Map<String, List<T>> lists, Identifier name) {
    return lists.computeIfAbsent(lower(name.text()), unused -> new ArrayList<>());
  }
}
