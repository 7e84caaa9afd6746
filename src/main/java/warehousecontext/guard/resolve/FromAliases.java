package warehousecontext.guard.resolve;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import warehousecontext.guard.Limit;
import warehousecontext.sql.AliasRule;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * The select list's aliases as a join condition or a table function sees them. FROM is resolved
 * before that list, so here an alias is replaced by its expression as written.
 */
final class FromAliases {
  private final Resolver resolver;
  private final List<Query.Item> items;
  private final Map<Integer, Boolean> differs = new HashMap<>();

  FromAliases(Resolver resolver, List<Query.Item> items) {
    boolean seen = resolver.dialect.aliasRule(AliasRule.Clause.FROM) != AliasRule.NEVER;
    this.resolver = resolver;
    this.items = seen ? items : List.of();
  }

  /** {@code written}, with each name that is an alias and none of {@code columns} replaced. */
  Expr expand(Expr written, Row columns) {
    return items.isEmpty() ? written : expand(written, columns, items.size(), 0);
  }

  private Expr expand(Expr written, Row columns, int visibleItems, int depth) {
    Limit.NESTING.check(depth);
    resolver.budget.spendTerms(1);
    if (written instanceof Expr.Name name) {
      int item = itemNamed(name, columns, visibleItems);
      return item < 0
          ? name
          : expand(items.get(item).value(), columns, item, depth + 1).asOperand();
    }
    return written instanceof Expr.Lambda
        ? written
        : written.map(child -> expand(child, columns, visibleItems, depth + 1));
  }

  /** The one item that the name can mean and that gives the same value here; otherwise -1. */
  private int itemNamed(Expr.Name name, Row columns, int visibleItems) {
    if (name.path().size() > 1 || !columns.find(name.last()).isEmpty()) {
      return -1;
    }
    var caseRule = resolver.dialect.caseRule();
    String key = caseRule.key(name.last());
    int found = -1;
    for (int i = 0; i < visibleItems; i++) {
      var alias = items.get(i).alias();
      if (alias != null && caseRule.key(alias).equals(key)) {
        if (found >= 0 || differs.computeIfAbsent(i, this::differsInFrom)) {
          return -1;
        }
        found = i;
      }
    }
    return found;
  }

  private boolean differsInFrom(int item) {
    Expr value = items.get(item).value();
    return value.isVolatile() || value.anyCall(Call::spansRows);
  }
}
