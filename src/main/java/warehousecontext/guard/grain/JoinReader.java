package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Join.Kind;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;

/** Reads one SELECT into a {@link JoinGraph}, looking through subqueries that only pass rows on. */
final class JoinReader {
  static final int DEEPEST = 30;

  /** The slots that a value is computed from; {@code copy} if it is just the one slot's. */
  private record Value(Set<Slot> slots, boolean copy) {}

  /** An item of a subquery that is read as part of this SELECT. */
  record Item(JoinReader reader, Expr value) {}

  final JoinGraph graph;
  private final Analysis analysis;
  private final Query.Select select;
  private final int depth;

  /** For a lateral subquery, the reader of the relations before it. */
  private final @Nullable JoinReader outer;

  private final Map<Integer, Node> nodes = new HashMap<>();
  private final Map<Expr.Column, Value> lookedThrough = new HashMap<>();
  private final Map<Expr.Column, Item> items = new HashMap<>();
  private final Set<Expr.Column> marks = new HashSet<>();

  /** Reads it with the declared keys alone, as a proof must. */
  JoinReader(Analysis analysis, Query.Select select, Effort effort) {
    this(analysis, select, new JoinGraph(effort, Definitions.NONE), 0);
  }

  JoinReader(Analysis analysis, Query.Select select, JoinGraph graph, int depth) {
    this(analysis, select, graph, depth, null);
  }

  private JoinReader(
      Analysis analysis,
      Query.Select select,
      JoinGraph graph,
      int depth,
      @Nullable JoinReader outer) {
    this.outer = outer;
    this.analysis = analysis;
    this.select = select;
    this.graph = graph;
    this.depth = depth;
    where(select.where(), select.from() == null ? List.of() : read(select.from()));
  }

  Analysis analysis() {
    return analysis;
  }

  Query.Select select() {
    return select;
  }

  boolean isOutermost() {
    return depth == 0;
  }

  /** The item behind a column of a subquery that only passes rows on; null for any other value. */
  @Nullable Item behind(Expr value) {
    return value instanceof Expr.Column column ? items.get(column) : null;
  }

  /** Joins a new node to these values, as the query around this SELECT does, and returns it. */
  Node joinFromOutside(List<Expr> values, boolean byKey) {
    Node outside = new Node("");
    Set<Slot> column = Set.of(new Slot(outside, ""));
    if (byKey) {
      outside.keys.add(Set.of(""));
    }
    JoinClause on = new JoinClause(List.of(outside), false, graph.nodes, false);
    slots(new Expr.Chain(values))
        .forEach(to -> graph.dependencies.add(new JoinGraph.Dependency(column, to, false, on)));
    return outside;
  }

  Node node(int relation) {
    return Objects.requireNonNull(nodes.get(relation));
  }

  Set<Slot> slots(Expr expr) {
    return value(expr).slots();
  }

  /** Whether adding up this value only counts rows, as adding up a CASE of 1 and 0 does. */
  boolean isMark(Expr value) {
    return Outcome.isMark(value, marks::contains);
  }

  /** Leaves only the rows of which {@code condition} is true, as a further WHERE would. */
  void assume(@Nullable Expr condition) {
    where(condition, List.copyOf(graph.nodes));
  }

  /** The columns that have one value in each group. */
  Set<Slot> groupSlots() {
    return groupSlots(select.groupKeys());
  }

  /** The columns that have one value wherever these keys have. */
  Set<Slot> groupSlots(List<Expr> keys) {
    Set<Slot> slots = new HashSet<>();
    for (Expr key : keys) {
      Value value = value(key);
      graph.crossings.noteSingledOut(nodesIn(key));
      if (value.copy()) {
        slots.addAll(value.slots());
      }
    }
    return slots;
  }

  /** The nodes that a value reads, also from within its subqueries. */
  private Set<Node> nodesIn(Expr expr) {
    return JoinGraph.nodesOf(
        expr.all(Expr.Column.class).stream().flatMap(column -> slots(column).stream()).toList());
  }

  /** The one slot that the value is a copy of. */
  Optional<Slot> slot(Expr expr) {
    Value value = value(expr);
    return value.copy() ? value.slots().stream().findFirst() : Optional.empty();
  }

  private Value value(Expr expr) {
    graph.effort.spend(1);
    if (expr.unwrapped() instanceof Expr.Column column) {
      Node node = nodes.get(column.relation());
      if (node != null) {
        return new Value(Set.of(new Slot(node, column.name())), true);
      }
      Value inner = lookedThrough.get(column);
      return inner != null
          ? inner
          : outer != null ? outer.value(column) : new Value(Set.of(), false);
    }
    Set<Slot> slots = new LinkedHashSet<>();
    expr.children().forEach(child -> slots.addAll(slots(child)));
    return new Value(slots, slots.size() == 1 && isLosslessCast(expr, slots.iterator().next()));
  }

  private boolean isLosslessCast(Expr expr, Slot slot) {
    if (!(expr.unwrapped() instanceof Cast cast)
        || !(cast.value().unwrapped() instanceof Expr.Column column)) {
      return false;
    }
    return slot.node().daily
        ? cast.type().equals("DATE") && value(column).copy()
        : analysis.copyOf(column).stream()
            .anyMatch(origin -> Types.keepsApart(origin.type(), cast.type()));
  }

  /** Adds the nodes of a part of FROM to the graph, and returns them. */
  private List<Node> read(From from) {
    if (from instanceof From.Join join) {
      List<Node> left = read(join.left());
      if (join.kind().filters()) {
        return left;
      }
      List<Node> right = read(join.right());
      JoinClause on = join(join.kind(), left, right);
      Conjunct.of(join.on()).forEach(conjunct -> condition(conjunct, on));
      return Stream.concat(left.stream(), right.stream()).toList();
    }
    Relation relation = analysis.relation(((From.Bound) from).relation());
    if (isLateral(relation)) {
      graph.nodes.forEach(node -> node.many = false);
    }
    int start = graph.nodes.size();
    if (!lookThrough(relation)) {
      addNode(relation);
    }
    return List.copyOf(graph.nodes.subList(start, graph.nodes.size()));
  }

  private static boolean isLateral(Relation relation) {
    return relation.source() instanceof From.Derived derived && derived.lateral();
  }

  private static JoinClause join(Kind kind, List<Node> left, List<Node> right) {
    boolean keepsLeft = kind.keepsLeft();
    boolean keepsRight = kind.keepsRight();
    left.forEach(node -> node.optional |= keepsRight);
    right.forEach(node -> node.optional |= keepsLeft);
    if (right.size() == 1 && kind.picksNearest()) {
      right.get(0).keys.add(Set.of());
    }
    return new JoinClause(left, keepsLeft, right, keepsRight);
  }

  /** Reads a WHERE. Its conditions that mark a table with {@code (+)} are a left join's ON. */
  private void where(@Nullable Expr condition, List<Node> all) {
    JoinClause where = JoinClause.filtering(all);
    Map<Set<Node>, JoinClause> outerJoins = new HashMap<>();
    for (Conjunct conjunct : Conjunct.of(condition)) {
      JoinClause clause =
          conjunct
              .outerJoined()
              .map(column -> JoinGraph.nodesOf(slots(column)))
              .map(marked -> outerJoins.computeIfAbsent(marked, right -> leftJoin(all, right)))
              .orElse(where);
      condition(conjunct, clause);
      conjunct.testedForNull().flatMap(this::slot).ifPresent(slot -> antiJoin(slot.node(), clause));
    }
  }

  /** {@code LEFT JOIN items i … WHERE i.id IS NULL} keeps only the rows that matched nothing. */
  static void antiJoin(Node node, JoinClause where) {
    node.testedForNull = true;
    if (node.optional) {
      node.mayPickOne.add(where);
    }
  }

  private static JoinClause leftJoin(List<Node> all, Set<Node> right) {
    return join(
        Kind.LEFT, all.stream().filter(node -> !right.contains(node)).toList(), List.copyOf(right));
  }

  /** Reads a subquery that only passes rows on as part of this SELECT, and says whether it did. */
  private boolean lookThrough(Relation relation) {
    Query query = relation.definition();
    if (query == null
        || depth >= DEEPEST
        || (query.isSliced()
            && (graph.definitions == Definitions.NONE || !TopRows.keepsSeveral(query)))
        || !(query.body() instanceof Query.Select inner && passesRowsOn(inner))) {
      return false;
    }
    JoinReader reader =
        new JoinReader(analysis, inner, graph, depth + 1, isLateral(relation) ? this : null);
    for (int i = 0; i < inner.items().size(); i++) {
      Expr.Column column = relation.column(relation.fields().get(i));
      Expr item = inner.items().get(i).value();
      lookedThrough.put(column, reader.value(item));
      items.put(column, new Item(reader, item));
      if (reader.isMark(item)) {
        marks.add(column);
      }
    }
    if (inner.from() instanceof From.Bound only && reader.nodes.containsKey(only.relation())) {
      nodes.put(relation.id(), reader.node(only.relation()));
    }
    return true;
  }

  private void addNode(Relation relation) {
    if (relation.source() instanceof From.Generated generated) {
      nodesIn(generated.call()).forEach(node -> node.many = false);
    }
    Node node = relation.source().accept(new RelationKeys(analysis, relation, graph, depth));
    node.depth = depth;
    nodes.put(relation.id(), node);
    graph.nodes.add(node);
  }

  private static boolean passesRowsOn(Query.Select select) {
    return !select.distinct()
        && !select.groups()
        && select.qualify() == null
        && select.values().stream().noneMatch(value -> value.anyCall(JoinReader::reshapes));
  }

  /** A ranking is there to be filtered on, which can leave one row for each of its partitions. */
  private static boolean reshapes(Call call) {
    SqlFunction.Kind kind = call.function().kind();
    return kind == SqlFunction.Kind.WINDOW || kind == SqlFunction.Kind.UNNEST;
  }

  /** The parts of a key that the others do not decide. */
  List<Expr> withoutDecided(List<Expr> key) {
    List<Expr> needed = new ArrayList<>(key);
    for (int i = needed.size() - 1; i >= 0; i--) {
      Expr part = needed.remove(i);
      JoinGraph.Fixed fixed =
          graph.fix(List.of(), needed.stream().flatMap(other -> slot(other).stream()).toList());
      boolean opaque = part.any(e -> e instanceof Expr.Subquery || e instanceof Expr.Grouping);
      if (opaque || !slots(part).stream().allMatch(fixed::has)) {
        needed.add(i, part);
      }
    }
    return needed;
  }

  /** Adds the equation that a condition is, or else notes which nodes it thins out. */
  private void condition(Conjunct conjunct, JoinClause clause) {
    Expr whole = new Expr.Chain(conjunct.parts());
    Set<Slot> read = slots(whole);
    clause.noteRead(read);
    Set<Node> tied = JoinGraph.nodesOf(read);
    // A subquery may read the same row: version = (SELECT max(version) … WHERE id = t.id).
    boolean nested = whole.any(Expr.Subquery.class::isInstance);
    Conjunct.Equation equation = nested ? null : conjunct.equation().orElse(null);
    Set<Node> decided = new HashSet<>();
    if (equation != null) {
      boolean nulls = equation.matchesNulls();
      decide(equation.left(), equation.right(), nulls, clause).ifPresent(decided::add);
      decide(equation.right(), equation.left(), nulls, clause).ifPresent(decided::add);
    }
    boolean joins = equation != null && tied.size() > 1;
    boolean current = !joins && read.stream().anyMatch(CurrentRows::mayPick);
    boolean lookedUp = nested && conjunct.equation().isPresent();
    graph.crossings.noteCondition(nested ? nodesIn(whole) : tied, current || equation != null);
    for (Node node : tied) {
      if (tied.size() == 1) {
        node.filters.add(clause);
        node.many &= !lookedUp;
        node.mayPickRank |=
            read.stream().anyMatch(JoinReader::mayRank) && !TopRows.keepsSeveral(conjunct);
      }
      if (lookedUp || (tied.size() > 1 ? !decided.contains(node) : current)) {
        node.mayPickOne.add(clause);
      }
    }
  }

  private static boolean mayRank(Slot slot) {
    Inside inside = slot.node().inside;
    return inside != null && inside.mayRank(slot.column());
  }

  /** Notes that {@code by} decides {@code column}, if that is a slot, and returns its node. */
  private Optional<Node> decide(Expr column, Expr by, boolean matchesNulls, JoinClause clause) {
    Optional<Slot> slot = slot(column).filter(own -> clause.isOver(own.node()));
    slot.ifPresent(
        to ->
            graph.dependencies.add(new JoinGraph.Dependency(slots(by), to, matchesNulls, clause)));
    return slot.map(Slot::node);
  }
}
