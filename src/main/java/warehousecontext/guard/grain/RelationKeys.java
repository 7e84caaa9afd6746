package warehousecontext.guard.grain;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import warehousecontext.catalog.Table;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.From;
import warehousecontext.sql.FromVisitor;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Unpivot;

/** Makes the node of one relation, with what its source tells of its keys. */
record RelationKeys(Analysis analysis, Relation relation, JoinGraph graph, int depth)
    implements FromVisitor.OfResolved<Node> {

  @Override
  public Node stored(From.Stored stored) {
    Table table = Objects.requireNonNull(relation.table());
    Node node = new Node(analysis.catalog().displayName(table.name()));
    table.keys().forEach(key -> node.keys.add(Set.copyOf(key)));
    if (!table.grain().isEmpty()) {
      node.keysWithNulls.add(Set.copyOf(table.grain()));
    }
    table.storage().layout().rowKeys().forEach(key -> node.keysWithNulls.add(Set.copyOf(key)));
    table.foreignKeys().forEach(key -> node.foreignKeys.add(Set.copyOf(key.columns())));
    node.many = hasManyRows(table);
    node.table = table;
    node.keys.addAll(graph.definitions.likelyKeys(table));
    node.inside = graph.definitions.inside(table).orElse(null);
    if (node.inside != null && node.keys.isEmpty()) {
      node.keys.addAll(graph.definitions.keys(table, node.inside));
      node.keysAreMinimal = false;
    }
    if (node.keys.isEmpty()) {
      graph.definitions.guess(table).ifPresent(guess -> assume(guess, node));
    }
    return node;
  }

  private static void assume(KeyGuess guess, Node node) {
    node.guess = guess;
    node.keys.addAll(guess.keys());
    node.keysAreMinimal = false;
  }

  /** A key of one column does not tell a table of facts from one row of settings. */
  private static boolean hasManyRows(Table table) {
    Long rows = table.storage().rowCount();
    return rows != null
        ? rows > 1
        : !table.foreignKeys().isEmpty() || table.keys().stream().anyMatch(key -> key.size() > 1);
  }

  @Override
  public Node generated(From.Generated generated) {
    Node node = withoutKeys();
    node.many = true;
    if (MadeRows.isSeries(generated)) {
      node.keys.add(Set.of(printed(0)));
      node.daily = MadeRows.stepsByDays(generated);
    }
    return node;
  }

  @Override
  public Node values(From.Values values) {
    graph.effort.spend((long) values.rows().size() * relation.fields().size());
    Node node = withoutKeys();
    node.keysAreMinimal = false;
    for (int i = 0; i < relation.fields().size(); i++) {
      if (MadeRows.isDistinct(values, i)) {
        node.keys.add(Set.of(printed(i)));
      }
    }
    return node;
  }

  @Override
  public Node cteName(From.CteName cte) {
    return ofQuery();
  }

  @Override
  public Node derived(From.Derived derived) {
    return ofQuery();
  }

  @Override
  public Node pivot(Pivot pivot) {
    Node node = withoutKeys();
    Set<String> groups =
        IntStream.range(0, pivot.groups().size())
            .mapToObj(this::printed)
            .collect(Collectors.toSet());
    node.keys.add(groups);
    node.keysWithNulls.add(groups);
    node.keysAreMinimal = false;
    return node;
  }

  @Override
  public Node unpivot(Unpivot unpivot) {
    return withoutKeys();
  }

  @Override
  public Node bound(From.Bound bound) {
    throw new IllegalArgumentException("Not a source: " + bound);
  }

  @Override
  public Node join(From.Join join) {
    throw new IllegalArgumentException("Not a source: " + join);
  }

  private Node withoutKeys() {
    return new Node(relation.name().isEmpty() ? "a subquery" : relation.name());
  }

  private Node ofQuery() {
    Node node = withoutKeys();
    node.inside = Inside.ofSubquery(analysis, relation).orElse(null);
    if (node.inside != null) {
      new QueryKeys(node.inside, graph.definitions, graph.effort, depth).addMade(node);
    }
    return node;
  }

  private String printed(int column) {
    return relation.fields().get(column).printed();
  }
}
