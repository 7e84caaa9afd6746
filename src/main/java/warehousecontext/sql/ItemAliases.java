package warehousecontext.sql;

import java.util.stream.Stream;

/** Puts a select item's alias in place of its value, in the clauses that cannot compute it. */
record ItemAliases(Query.Select select, Dialect dialect) {
  Expr inHaving(Expr condition) {
    return dialect.has(Trait.HAVING_BY_ALIAS) ? forComputed(condition) : inSortKey(condition);
  }

  /**
   * Names the items that only a select list can compute.
   *
   * <p>{@code SELECT MEASURE(m) AS total FROM metric_view ORDER BY total}
   */
  Expr inSortKey(Expr expr) {
    if (!expr.anyCall(call -> call.has(SqlFunction.Flag.SELECTED))) {
      return expr;
    }
    for (Query.Item item : select.items()) {
      if (item.value().unwrapped().equals(expr.unwrapped())
          && Stream.concat(select.groupBy().stream(), select.values().stream())
              .noneMatch(key -> hasColumnNamed(key, item.name()))) {
        return alias(item);
      }
    }
    return expr.map(this::inSortKey);
  }

  /** Names each computed item, unless a group key of that name would win. */
  private Expr forComputed(Expr expr) {
    for (Query.Item item : select.items()) {
      Expr value = item.value().unwrapped();
      if (value.equals(expr.unwrapped())
          && !(value instanceof Expr.Column)
          && value.any(part -> part instanceof Expr.Column || part instanceof Expr.Subquery)
          && select.groupBy().stream()
              .noneMatch(key -> hasColumnNamed(select.valueOf(key), item.name()))) {
        return alias(item);
      }
    }
    return expr instanceof Call call && call.aggregates() ? expr : expr.map(this::forComputed);
  }

  private Expr alias(Query.Item item) {
    return new Expr.Keyword(dialect.quote(item.name()));
  }

  private static boolean hasColumnNamed(Expr key, String name) {
    return key instanceof Expr.Grouping grouping
        ? grouping.keys().stream().anyMatch(inner -> hasColumnNamed(inner, name))
        : key.unwrapped() instanceof Expr.Column column && column.name().equalsIgnoreCase(name);
  }
}
