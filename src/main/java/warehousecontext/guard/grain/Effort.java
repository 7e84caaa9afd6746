package warehousecontext.guard.grain;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import warehousecontext.guard.Limit;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.sql.Query;

/** Counts the steps of reasoning about one statement's keys, which is not linear in its joins. */
final class Effort {
  private final IdentityHashMap<Query, Map<Integer, Node>> keyed = new IdentityHashMap<>();
  private long steps;

  void spend(long count) {
    Limit.REASONING.check(steps += count);
  }

  /**
   * The node with the keys that a subquery makes, worked out once for each depth. Each link of a
   * chain of CTEs would otherwise read all those under it again.
   */
  Node once(Query query, int depth, Supplier<Node> withKeys) {
    return keyed
        .computeIfAbsent(query, unused -> new HashMap<>())
        .computeIfAbsent(depth, unused -> withKeys.get());
  }
}
