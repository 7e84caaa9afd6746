package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.guard.grain.JoinGraph.Dependency;
import warehousecontext.guard.grain.JoinGraph.Fixed;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * Finds the nodes that are known to have several rows once some rows and values are fixed. It takes
 * evidence: a foreign key, a key that is not fully matched, or a {@link KeyGuess}.
 */
record ManySides(JoinGraph graph, Fixed fixed) {

  static ManySides given(JoinGraph graph, Collection<Node> rows, Collection<Slot> values) {
    return new ManySides(graph, graph.fix(rows, values));
  }

  boolean any() {
    return graph.nodes.stream().anyMatch(this::includes);
  }

  /** Those that still make several rows once the rows are collapsed by each list of keys. */
  Stream<Node> keptApartBy(List<List<Expr>> collapses, JoinReader joins) {
    return graph.nodes.stream()
        .filter(this::includes)
        .filter(many -> collapses.stream().allMatch(keys -> varyWith(many, keys, joins)));
  }

  private boolean varyWith(Node many, List<Expr> keys, JoinReader joins) {
    Fixed withMany = fixed.with(many);
    return keys.stream().map(joins::slots).anyMatch(k -> !fixed.hasAll(k) && withMany.hasAll(k));
  }

  boolean includes(Node node) {
    if (fixed.hasOneRowOf(node)) {
      return false;
    }
    List<Dependency> joins = fixed.joinsTo(node);
    if (joins.isEmpty() || fixed.restricts(node.mayPickOne, node) || fixed.hasNullableKeyOf(node)) {
      return false;
    }
    boolean fromKey = joins.stream().flatMap(join -> join.from().stream()).anyMatch(Slot::isKey);
    boolean filtered = fixed.restricts(node.filters, node);
    // Between two columns that are no key, any filter may be what picks one row.
    boolean keyUnmatched = node.keysAreMinimal && !node.keys.isEmpty() && (fromKey || !filtered);
    return keyUnmatched
        || fixed.hasAnyOf(node, node.foreignKeys)
        || looksSeveral(node, joins, filtered)
        || (!node.declaresKeys() && hasSeveralInside(node, fromKey, filtered));
  }

  /** A table with just as many rows as the one whose key it matches has one for each. */
  private boolean looksSeveral(Node node, List<Dependency> joins, boolean filtered) {
    return node.guess != null
        && node.guess.hasSeveral(joins, fixed.valuesOf(node), filtered)
        && joins.stream()
            .flatMap(join -> join.from().stream())
            .filter(Slot::isKey)
            .map(key -> rowCount(key.node()))
            .noneMatch(rows -> rows.isPresent() && rows.equals(rowCount(node)));
  }

  private static Optional<Long> rowCount(Node node) {
    return Optional.ofNullable(node.table)
        .map(table -> table.storage().rowCount())
        .filter(n -> n > 0);
  }

  /** Asks the same of the query behind a subquery or view, with the join carried into it. */
  private boolean hasSeveralInside(Node node, boolean fromKey, boolean filtered) {
    Inside inside = node.inside;
    if (inside == null) {
      return false;
    }
    List<String> matched = fixed.columnsOf(node, inside.columns());
    List<JoinReader> branches = inside.read(node, graph, matched);
    int several = 0;
    int matching = 0;
    // A filter, or a join on a constant, may pick one branch of a union.
    boolean picksBranch = filtered;
    for (JoinReader branch : branches) {
      Query.Select select = branch.select();
      List<Expr> values = inside.values(select, matched);
      picksBranch |= values.stream().anyMatch(value -> branch.slots(value).isEmpty());
      ManySides sides =
          given(branch.graph, Set.of(branch.joinFromOutside(values, fromKey)), Set.of());
      matching += sides.any() ? 1 : 0;
      several += sides.keptApartBy(inside.collapses(select), branch).findAny().isPresent() ? 1 : 0;
    }
    return picksBranch
        ? several > 0 && several == branches.size()
        : several > 0
            || ((matching > 1 || overlap(inside, branches, matched)) && !inside.dropsDuplicates());
  }

  /**
   * Whether one branch of a union has every row of a table, and another has some of them again.
   *
   * <p>{@code SELECT id, id FROM staff UNION ALL SELECT t.root, s.id FROM t JOIN staff s ON …}
   */
  private static boolean overlap(Inside inside, List<JoinReader> branches, List<String> matched) {
    if (matched.size() != 1) {
      return false;
    }
    List<Slot> stored = new ArrayList<>();
    List<Slot> whole = new ArrayList<>();
    for (JoinReader branch : branches) {
      Query.Select select = branch.select();
      Optional<Slot> slot =
          branch.slot(inside.values(select, matched).get(0)).filter(s -> s.node().table != null);
      slot.ifPresent(stored::add);
      if (branch.graph.nodes.size() == 1 && select.where() == null && select.having() == null) {
        slot.filter(s -> s.node().filters.isEmpty()).ifPresent(whole::add);
      }
    }
    return whole.stream().anyMatch(all -> stored.stream().filter(s -> isSame(s, all)).count() > 1);
  }

  private static boolean isSame(Slot one, Slot other) {
    return one.column().equals(other.column())
        && Objects.equals(one.node().table, other.node().table);
  }
}
