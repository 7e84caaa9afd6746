package warehousecontext.guard.grain;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;

/**
 * The ON or WHERE that a condition stands in. An outer join keeps rows for which its ON is false,
 * so what the condition proves depends on which nodes are known to be present, and not mere nulls.
 */
final class JoinClause {
  /** One input of the join. It is {@code kept} if its rows stay even without a match. */
  private static final class Side {
    final Set<Node> nodes;
    final boolean kept;
    final Set<Slot> read = new HashSet<>();

    Side(List<Node> nodes, boolean kept) {
      this.nodes = Set.copyOf(nodes);
      this.kept = kept;
    }
  }

  private final Side left;
  private final Side right;

  JoinClause(List<Node> left, boolean keepsLeft, List<Node> right, boolean keepsRight) {
    this.left = new Side(left, keepsLeft);
    this.right = new Side(right, keepsRight);
  }

  /** A clause that is true of every row. */
  static JoinClause filtering(List<Node> nodes) {
    return new JoinClause(nodes, false, List.of(), false);
  }

  boolean isOver(Node node) {
    return left.nodes.contains(node) || right.nodes.contains(node);
  }

  void noteRead(Set<Slot> slots) {
    slots.forEach(slot -> sideOf(slot.node()).read.add(slot));
  }

  int columnsRead() {
    return left.read.size() + right.read.size();
  }

  /** Whether the clause is sure to be true. */
  boolean isTrue(Set<Node> present) {
    return (isPresent(left, present) || isPresent(right, present))
        && !mayStandAlone(left, present)
        && !mayStandAlone(right, present);
  }

  /** Whether the clause picks among the rows of {@code node}. */
  boolean restricts(Node node, Set<Node> present) {
    return !mayStandAlone(sideOf(node), present);
  }

  /**
   * Whether an equation of the clause fixes a column of {@code node}. Where that could also be the
   * null of a missed match, what decides the match must be fixed as well.
   */
  boolean decides(Node node, Set<Node> present, Predicate<Slot> fixed) {
    Side other = opposite(sideOf(node));
    return restricts(node, present)
        && (!mayStandAlone(other, present) || other.read.stream().allMatch(fixed));
  }

  private boolean mayStandAlone(Side side, Set<Node> present) {
    return side.kept && !isPresent(opposite(side), present);
  }

  private static boolean isPresent(Side side, Set<Node> present) {
    return !Collections.disjoint(side.nodes, present);
  }

  private Side sideOf(Node node) {
    return right.nodes.contains(node) ? right : left;
  }

  private Side opposite(Side side) {
    return side.equals(left) ? right : left;
  }
}
