package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.guard.grain.JoinGraph.Fixed;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Finds how a value is repeated among the rows that an aggregate reads: by the joins of its own
 * SELECT, or by those of the views, unions and grouped subqueries that the value comes through.
 *
 * @param group the columns that have one value for all those rows
 * @param collapses the keys by which the rows are grouped or made distinct on their way to it
 */
record Repeats(Call aggregate, JoinReader joins, Set<Slot> group, List<List<Expr>> collapses) {

  /** The repeat of an amount, which is summed, averaged or counted. */
  Optional<Repeat> ofAmount(Expr amount) {
    Terms terms = new Terms(joins);
    return (aggregate.has(Flag.SUMS) ? terms.split(amount) : terms.whole(amount))
        .stream().flatMap(term -> find(term, false).stream()).findFirst();
  }

  /**
   * The repeat of the rows that a conditional count tests.
   *
   * <p>{@code count_if(o.late) FROM orders o JOIN items i} looks like a count of orders. {@code
   * count_if(c.gold) FROM orders o JOIN customers c} is one. The keys are alike, so only a table
   * that is joined after the tested one is taken to repeat it.
   */
  Optional<Repeat> ofTest(Expr test) {
    Set<Slot> read = joins.slots(test);
    return read.isEmpty() ? Optional.empty() : find(read, true);
  }

  private Optional<Repeat> find(Set<Slot> read, boolean tests) {
    Set<Node> own = JoinGraph.nodesOf(read);
    Fixed inGroup = joins.graph.fix(Set.of(), group);
    // Repeats do not change the average of one value, and a count of one row is of its matches.
    if ((aggregate.has(Flag.AVERAGES) && inGroup.hasAll(read))
        || ((tests || aggregate.counts()) && own.stream().allMatch(inGroup::hasOneRowOf))) {
      return Optional.empty();
    }
    // In qty * price, the row of the item decides that of the product.
    Optional<Node> finest = own.stream().filter(node -> decides(node, own)).findFirst();
    Slot slot = firstOf(finest.orElse(own.iterator().next()), read);
    ManySides sides = ManySides.given(joins.graph, own, group);
    boolean plain = !tests && collapses.isEmpty();
    return sides
        .keptApartBy(collapses, joins)
        .filter(many -> !tests || countsOwnRows(slot.node(), many))
        .filter(many -> !(isLookUp(read, many, finest.isPresent()) && decides(many, own)))
        .findFirst()
        .<Repeat>map(many -> new Repeat.Joined(slot, many))
        .or(() -> plain ? crossed(slot, own, sides.fixed()) : Optional.empty())
        .or(() -> plain && finest.isEmpty() ? paired(read) : Optional.empty())
        .or(() -> own.size() == 1 ? within(slot, read, tests) : Optional.empty());
  }

  /**
   * Whether the value looks meant for each row of {@code many}: a price that is joined on after it,
   * or a product of two tables that it links.
   */
  private boolean isLookUp(Set<Slot> read, Node many, boolean ofOneRow) {
    return !ofOneRow
        || (Terms.isPerUnit(read) && !comesBefore(read.iterator().next().node(), many));
  }

  private boolean comesBefore(Node one, Node other) {
    return joins.graph.nodes.indexOf(one) < joins.graph.nodes.indexOf(other);
  }

  private boolean decides(Node node, Set<Node> others) {
    return others.equals(Set.of(node))
        || others.stream().allMatch(joins.graph.fix(Set.of(node), group)::hasOneRowOf);
  }

  private static Slot firstOf(Node node, Set<Slot> read) {
    return read.stream().filter(slot -> slot.node() == node).findFirst().orElseThrow();
  }

  /** A {@code count(DISTINCT o.id)} beside it shows too that orders are being counted. */
  private boolean countsOwnRows(Node tested, Node many) {
    return comesBefore(tested, many)
        || joins.select().values().stream()
            .anyMatch(value -> value.anyCall(call -> countsKeyOf(tested, call)));
  }

  private boolean countsKeyOf(Node node, Call call) {
    return call.counts()
        && call.arguments().distinct()
        && joins.slot(call.values().get(0)).filter(s -> s.node() == node && s.isKey()).isPresent();
  }

  /** Only in the query's own joins: a view's author crosses a table on purpose. */
  private Optional<Repeat> crossed(Slot slot, Set<Node> own, Fixed fixed) {
    if (!joins.isOutermost()) {
      return Optional.empty();
    }
    Crossings crossings = joins.graph.crossings;
    return crossings
        .find(own, fixed, joins.analysis().catalog())
        .map(node -> new Repeat.Crossed(slot, node));
  }

  /**
   * A product of two tables that each have several rows for one of the other. The blame goes to the
   * one whose key is matched only in part.
   *
   * <p>{@code sum(o.amount * r.rate) FROM orders o JOIN rates r ON r.day = o.day}
   */
  private Optional<Repeat> paired(Set<Slot> read) {
    List<Node> own = List.copyOf(JoinGraph.nodesOf(read));
    List<Repeat.Paired> found = new ArrayList<>();
    for (Node one : own) {
      ManySides forOne = ManySides.given(joins.graph, Set.of(one), group);
      for (Node many : own.stream().filter(forOne::includes).toList()) {
        ManySides forMany = ManySides.given(joins.graph, Set.of(many), group);
        boolean lookedUp =
            forOne.fixed().hasPartOfKeyOf(many)
                && !forMany.fixed().hasPartOfKeyOf(one)
                && !forMany.fixed().hasOneRowOf(one)
                && !one.keys.isEmpty()
                && one.mayPickOne.isEmpty();
        if (lookedUp || forMany.includes(one)) {
          found.add(lookedUp ? 0 : found.size(), new Repeat.Paired(firstOf(one, read), many));
        }
      }
    }
    return found.stream().findFirst().map(Repeat.class::cast);
  }

  /** Goes on into the view or subquery that the columns belong to. */
  private Optional<Repeat> within(Slot slot, Set<Slot> read, boolean tests) {
    Node node = slot.node();
    Inside behind = node.inside;
    if (behind == null || !node.mayPickOne.isEmpty()) {
      return Optional.empty();
    }
    List<String> columns = read.stream().map(Slot::column).toList();
    List<String> fixed = fixedColumns(node, behind);
    for (JoinReader branch : behind.read(node, joins.graph, fixed)) {
      List<Expr> values = behind.values(branch.select(), columns);
      Expr value = Expr.Chain.joining(values);
      // An average of totals is one of the groups, whatever is in each.
      if (!aggregate.has(Flag.SUMS) && value.anyCall(Repeats::addsUp)) {
        continue;
      }
      Set<Slot> same = branch.slots(new Expr.Chain(behind.values(branch.select(), fixed)));
      if (isUnique(node, branch, behind, branch.slots(value), same)) {
        continue;
      }
      List<List<Expr>> keys = behind.collapses(branch.select());
      collapses.forEach(own -> keys.add(behind.values(branch.select(), deciding(node, own))));
      Repeats deeper = new Repeats(aggregate, branch, same, keys.stream().distinct().toList());
      Optional<Repeat> cause =
          tests || branch.isMark(value) ? deeper.ofTest(value) : deeper.ofAmount(value);
      if (cause.isPresent()) {
        return Optional.of(new Repeat.Within(slot, cause.get()));
      }
    }
    return Optional.empty();
  }

  /** The node's columns that are among the keys, or that join it to a table whose columns are. */
  private List<String> deciding(Node node, List<Expr> keys) {
    Fixed inGroup = joins.graph.fix(Set.of(), group);
    List<Slot> read =
        joins.slots(new Expr.Chain(keys)).stream().filter(key -> !inGroup.has(key)).toList();
    Stream<Slot> joining =
        joins.graph.dependencies.stream()
            .filter(equation -> equation.to().node() == node)
            .map(JoinGraph.Dependency::to)
            .filter(by -> read.stream().anyMatch(key -> key.node() != node && follows(key, by)));
    return Stream.concat(read.stream().filter(slot -> slot.node() == node), joining)
        .map(Slot::column)
        .toList();
  }

  private boolean follows(Slot slot, Slot from) {
    return joins.graph.fix(Set.of(), Set.of(from)).has(slot);
  }

  private static boolean addsUp(Call call) {
    return call.aggregates() && !call.has(Flag.IGNORES_REPEATS);
  }

  /** The columns that have one value here, and those by which a subquery may pick among rows. */
  private List<String> fixedColumns(Node node, Inside behind) {
    List<String> columns =
        new ArrayList<>(joins.graph.fix(Set.of(), group).columnsOf(node, behind.columns()));
    joins.graph.dependencies.stream()
        .filter(equation -> equation.to().node() == node)
        .filter(equation -> equation.from().stream().anyMatch(by -> by.node().table == null))
        .forEach(equation -> columns.add(equation.to().column()));
    return columns;
  }

  /** Whether the value's own rows decide a declared key of the view, whatever its joins suggest. */
  private static boolean isUnique(
      Node view, JoinReader branch, Inside behind, Set<Slot> read, Set<Slot> same) {
    Fixed fixed = branch.graph.fix(JoinGraph.nodesOf(read), same);
    return view.table != null
        && view.table.keys().stream()
            .map(key -> behind.values(branch.select(), key))
            .anyMatch(key -> fixed.hasAll(branch.slots(new Expr.Chain(key))));
  }
}
