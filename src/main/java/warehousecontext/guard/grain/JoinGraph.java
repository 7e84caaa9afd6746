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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Table;

/**
 * The tables that one SELECT joins, with their keys and the equations between them. It answers one
 * question: given one row of some tables, which others are down to one row too?
 *
 * <p>In {@code items i JOIN orders o ON o.id = i.order_id}, one item fixes {@code o.id} and so one
 * order. One order fixes {@code i.order_id}, which is no key of items.
 */
final class JoinGraph {
  private static final int LOOKUPS_A_STEP = 32;

  /** A table, or a subquery that has rows of its own. Two uses of one table are two nodes. */
  static final class Node {
    final String name;

    /** Sets of columns that are unique among the rows that have no null in them. */
    final List<Set<String>> keys = new ArrayList<>();

    /** The keys that are unique with their nulls too, as the keys of a GROUP BY are. */
    final List<Set<String>> keysWithNulls = new ArrayList<>();

    final List<Set<String>> foreignKeys = new ArrayList<>();

    /** The clauses with a condition on this node alone: {@code i.qty > 1}. */
    final Set<JoinClause> filters = new HashSet<>();

    /**
     * The clauses with a condition that may leave one row for each match, though no key shows it:
     * {@code o.day BETWEEN t.since AND t.until}, or {@code t.is_current}.
     */
    final Set<JoinClause> mayPickOne = new HashSet<>();

    /** The stored table or view, if it is one. */
    @Nullable Table table;

    /** The query behind it, if it is a subquery or view that warnings may look into. */
    @Nullable Inside inside;

    /** What its names suggest, if it is a table without known keys and warnings may guess. */
    @Nullable KeyGuess guess;

    /** How many subqueries and views it lies within. */
    int depth;

    /** Whether its keys are all known, so that any other set of columns has duplicates. */
    boolean keysAreMinimal = true;

    /** Whether an outer join may put a row of nulls in its place. */
    boolean optional;

    /** Whether a WHERE asks for a null in one of its columns, as an anti-join does. */
    boolean testedForNull;

    /** Whether it has many rows, and nothing that keys cannot follow may have left just one. */
    boolean many;

    /** Whether a condition on one of its rankings, or another window, may leave just one row. */
    boolean mayPickRank;

    /** Whether it is a series with at most one value on any date. */
    boolean daily;

    Node(String name) {
      this.name = name;
    }

    boolean declaresKeys() {
      return table != null && !table.keys().isEmpty();
    }
  }

  /** A column of a node. */
  record Slot(Node node, String column) {
    boolean isKey() {
      return node.keys.contains(Set.of(column));
    }
  }

  /** An equation: where it holds, rows that agree on {@code from} agree on {@code to}. */
  record Dependency(Set<Slot> from, Slot to, boolean matchesNulls, JoinClause clause) {}

  final List<Node> nodes = new ArrayList<>();
  final List<Dependency> dependencies = new ArrayList<>();
  final Crossings crossings = new Crossings(this);
  final Effort effort;
  final Definitions definitions;

  JoinGraph(Effort effort, Definitions definitions) {
    this.effort = effort;
    this.definitions = definitions;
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

    /** The slots that are known not to be null, and so find one row at most in a key. */
    private final Set<Slot> keyed;

    /** The nodes that are known to have a real row here, and not an outer join's nulls. */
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
      return hasAnyOf(node, node.keys);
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

    boolean hasAll(Collection<Slot> wanted) {
      return wanted.stream().allMatch(this::has);
    }

    /** Whether all the columns of one of these sets are fixed. */
    boolean hasAnyOf(Node node, List<Set<String>> columnSets) {
      return covers(node, columnSets, this::has);
    }

    boolean hasPartOfKeyOf(Node node) {
      return node.keys.stream().anyMatch(key -> !columnsOf(node, key).isEmpty());
    }

    /** Those of the node's columns that are fixed. */
    List<String> columnsOf(Node node, Collection<String> columns) {
      return columns.stream().filter(column -> has(new Slot(node, column))).toList();
    }

    /** The columns of the node that are fixed by a value, though its row is not. */
    List<String> valuesOf(Node node) {
      return slots.stream().filter(slot -> slot.node == node).map(Slot::column).toList();
    }

    /** What is fixed once a row of this node is too. */
    Fixed with(Node node) {
      return fix(Stream.concat(rows.stream(), Stream.of(node)).toList(), slots);
    }

    /** The equations that tie the node to what is fixed of the others. */
    List<Dependency> joinsTo(Node node) {
      effort.spend(dependencies.size());
      return dependencies.stream()
          .filter(d -> d.to.node == node && !d.from.isEmpty())
          .filter(d -> d.from.stream().allMatch(slot -> slot.node != node) && applies(d))
          .toList();
    }

    /** Whether any of the clauses leaves out rows of the node. An outer join's ON may not. */
    boolean restricts(Set<JoinClause> clauses, Node node) {
      return clauses.stream().anyMatch(clause -> clause.restricts(node, present));
    }
  }

  private static boolean covers(Node node, List<Set<String>> columnSets, Predicate<Slot> known) {
    return columnSets.stream()
        .anyMatch(columns -> columns.stream().allMatch(name -> known.test(new Slot(node, name))));
  }
}
