package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The tables that one SELECT joins, with what their keys and its conditions say about them: given
 * one row of some, which others are down to one row too?
 */
final class JoinGraph {
  private static final int LOOKUPS_A_STEP = 32;

  /** A table, or a subquery that has rows of its own. Two uses of one table are two nodes. */
  static final class Node {
    final String name;
    final List<Set<String>> keys = new ArrayList<>();
    final List<Set<String>> foreignKeys = new ArrayList<>();

    /** The keys that even null is unique in. Any number of rows may have it in the others. */
    final List<Set<String>> keysWithNulls = new ArrayList<>();

    /** The clauses in which a condition on its own columns leaves out some of its rows. */
    final Set<JoinClause> filters = new HashSet<>();

    /** The clauses that tie it to another by something that is no equation, as a date range. */
    final Set<JoinClause> looseTies = new HashSet<>();

    /** Whether a set of columns that holds none of the keys is known not to be unique. */
    boolean keysAreMinimal = true;

    /** Whether an outer join may put a row of nulls in its place. */
    boolean optional;

    /** Whether it is known to have many rows, and nothing so far picks among or groups by them. */
    boolean crossed;

    /** Whether it is a series with at most one value on any date. */
    boolean daily;

    Node(String name) {
      this.name = name;
    }
  }

  /** A column of a node. */
  record Slot(Node node, String column) {}

  /** An equation: where it holds, rows that agree on {@code from} agree on {@code to}. */
  record Dependency(Set<Slot> from, Slot to, boolean matchesNulls, JoinClause clause) {}

  final List<Node> nodes = new ArrayList<>();
  final List<Dependency> dependencies = new ArrayList<>();
  final Effort effort;

  JoinGraph(Effort effort) {
    this.effort = effort;
  }

  /**
   * What is fixed once a row of each of {@code rows}, and the value of each of {@code values}, is.
   */
  Fixed fix(Collection<Node> rows, Collection<Slot> values) {
    return complete(new Fixed(rows, values, values));
  }

  /** What is fixed in a group of these values, even in the one where they are null. */
  Fixed fixGroup(Collection<Slot> values) {
    return complete(new Fixed(List.of(), values, List.of()));
  }

  private Fixed complete(Fixed fixed) {
    for (boolean grew = true; grew; ) {
      effort.spend(nodes.size() + (long) dependencies.size());
      grew = false;
      for (Dependency dependency : dependencies) {
        grew |= fixed.follow(dependency);
      }
      for (Node node : nodes) {
        grew |= fixed.hasKeyOf(node) && fixed.rows.add(node);
      }
    }
    return fixed;
  }

  static Set<Node> nodesOf(Collection<Slot> slots) {
    return slots.stream().map(Slot::node).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The nodes that are down to one row, and the other columns that are down to one value. */
  final class Fixed {
    private final Set<Node> rows;
    private final Set<Slot> slots;

    /** Those of the slots that can be looked up in a key: not only by a match of nulls. */
    private final Set<Slot> keyed;

    /** The nodes that have a row of their own here, and not an outer join's nulls. */
    private final Set<Node> present;

    private Fixed(Collection<Node> rows, Collection<Slot> values, Collection<Slot> notNull) {
      this.rows = new HashSet<>(rows);
      this.present = new HashSet<>(rows);
      this.slots = new HashSet<>(values);
      this.keyed = new HashSet<>(notNull);
    }

    /** Takes in what an equation proves, and says whether any of that is new. */
    private boolean follow(Dependency equation) {
      if (keyed.contains(equation.to) && present.contains(equation.to.node)) {
        return false;
      }
      effort.spend((present.size() + equation.clause.columnsRead()) / LOOKUPS_A_STEP);
      boolean strict = !equation.matchesNulls;
      boolean grew = strict && equation.clause.isTrue(present) && present.add(equation.to.node);
      if (applies(equation)) {
        grew |= slots.add(equation.to);
        grew |= strict && keyed.add(equation.to);
      }
      return grew;
    }

    private boolean applies(Dependency equation) {
      return equation.from.stream().allMatch(this::has)
          && equation.clause.decides(equation.to.node, present, this::has);
    }

    private boolean hasKeyOf(Node node) {
      return covers(node, node.keys, keyed::contains)
          || covers(node, node.keysWithNulls, this::has);
    }

    /** Whether a key of the node is matched, but in a way that lets its nulls match too. */
    boolean hasNullableKeyOf(Node node) {
      return covers(node, node.keys, this::has);
    }

    boolean hasOneRowOf(Node node) {
      return rows.contains(node);
    }

    boolean has(Slot slot) {
      return rows.contains(slot.node) || slots.contains(slot);
    }

    /** A node that is not proved to have just one row. */
    Optional<Node> mayRepeat() {
      return nodes.stream().filter(node -> !rows.contains(node)).findFirst();
    }

    /** A node that the keys show to have several rows. */
    Optional<Node> repeats() {
      return nodes.stream().filter(node -> !rows.contains(node) && isManySide(node)).findFirst();
    }

    /** A node whose every row is paired with each row of the others. */
    Optional<Node> crossed() {
      return nodes.stream().filter(node -> node.crossed && !rows.contains(node)).findFirst();
    }

    private boolean isManySide(Node node) {
      effort.spend(dependencies.size());
      List<Dependency> joins =
          dependencies.stream()
              .filter(d -> d.to.node == node && !d.from.isEmpty())
              .filter(d -> d.from.stream().allMatch(slot -> slot.node != node) && applies(d))
              .toList();
      if (joins.isEmpty() || restrict(node.looseTies, node) || hasNullableKeyOf(node)) {
        return false;
      }
      boolean fromKey = joins.stream().flatMap(d -> d.from.stream()).anyMatch(JoinGraph::isKey);
      // Between two columns that are no key, a filter such as is_current may be what picks one row.
      return covers(node, node.foreignKeys, this::has)
          || (node.keysAreMinimal
              && !node.keys.isEmpty()
              && (fromKey || !restrict(node.filters, node)));
    }

    private boolean restrict(Set<JoinClause> clauses, Node node) {
      return clauses.stream().anyMatch(clause -> clause.restricts(node, present));
    }
  }

  private static boolean covers(Node node, List<Set<String>> columnSets, Predicate<Slot> known) {
    return columnSets.stream()
        .anyMatch(columns -> columns.stream().allMatch(name -> known.test(new Slot(node, name))));
  }

  private static boolean isKey(Slot slot) {
    return slot.node.keys.contains(Set.of(slot.column));
  }
}
