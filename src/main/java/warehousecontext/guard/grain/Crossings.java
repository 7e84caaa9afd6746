package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.guard.grain.JoinGraph.Fixed;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;

/**
 * Finds a table of many rows that no condition ties to the others, as when a join is forgotten.
 *
 * <p>{@code FROM orders o, customers c WHERE c.state = 'CA'}
 */
final class Crossings {
  private final JoinGraph graph;

  /** For each condition that reads several nodes, those nodes. */
  private final List<Set<Node>> ties = new ArrayList<>();

  /** The nodes that are grouped by, or filtered to one value, in a column that may be no key. */
  private final Set<Node> singledOut = new HashSet<>();

  Crossings(JoinGraph graph) {
    this.graph = graph;
  }

  /** Takes in a condition on these nodes, which {@code pins} if it asks for one value or row. */
  void noteCondition(Set<Node> read, boolean pins) {
    if (read.size() > 1) {
      ties.add(read);
    } else if (pins) {
      noteSingledOut(read);
    } else {
      read.forEach(node -> node.many &= node.declaresKeys());
    }
  }

  void noteSingledOut(Set<Node> read) {
    singledOut.addAll(read);
  }

  /** A node that has several rows for each row of {@code own}, and no tie to them. */
  Optional<Node> find(Set<Node> own, Fixed fixed, Catalog catalog) {
    Set<Node> seen = tiedTo(own);
    for (Node node : graph.nodes) {
      if (!seen.contains(node) && !fixed.hasOneRowOf(node)) {
        Set<Node> part = tiedTo(Set.of(node));
        seen.addAll(part);
        if (part.stream().allMatch(n -> fixed.hasOneRowOf(n) || hasMany(n, part, fixed, catalog))) {
          return Optional.of(node);
        }
      }
    }
    return Optional.empty();
  }

  /** Two tables that have a known join, and of which each has several rows for one of the other. */
  Optional<List<Node>> forgottenJoin(Set<Slot> group, Catalog catalog) {
    for (Node one : graph.nodes) {
      Table table = one.table;
      if (table != null && one.many) {
        Optional<Node> other =
            find(Set.of(one), graph.fix(Set.of(one), group), catalog)
                .filter(node -> isKnownJoin(table, node, catalog))
                .filter(n -> find(Set.of(n), graph.fix(Set.of(n), group), catalog).isPresent());
        if (other.isPresent()) {
          return Optional.of(List.of(one, other.get()));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isKnownJoin(Table table, Node other, Catalog catalog) {
    Table to = other.table;
    return to != null
        && !to.name().equals(table.name())
        && catalog.joins(table).stream().anyMatch(join -> join.table().equals(to.name()));
  }

  /**
   * {@code is_current} leaves one row only where something else says whose. A table that has no
   * known joins may hold settings or scenarios, and be crossed on purpose.
   */
  private boolean hasMany(Node node, Set<Node> part, Fixed fixed, Catalog catalog) {
    boolean narrowed =
        part.size() > 1
            || node.foreignKeys.isEmpty()
            || fixed.hasPartOfKeyOf(node)
            || fixed.hasAnyOf(node, node.foreignKeys);
    return node.many
        && (node.mayPickOne.isEmpty() || !narrowed)
        && (!singledOut.contains(node) || hasKeysAndJoins(node, catalog));
  }

  private static boolean hasKeysAndJoins(Node node, Catalog catalog) {
    return node.table != null && node.declaresKeys() && !catalog.joins(node.table).isEmpty();
  }

  private Set<Node> tiedTo(Collection<Node> start) {
    Set<Node> tied = new HashSet<>(start);
    for (boolean grew = true; grew; ) {
      graph.effort.spend(ties.size());
      grew = false;
      for (Set<Node> tie : ties) {
        grew |= !Collections.disjoint(tied, tie) && tied.addAll(tie);
      }
    }
    return tied;
  }
}
