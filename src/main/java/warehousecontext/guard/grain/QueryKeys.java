package warehousecontext.guard.grain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/** Works out which columns of a query's result are unique. */
record QueryKeys(Inside inside, Definitions definitions, Effort effort, int depth) {

  /** The keys that the query makes, or else those that it passes on. */
  List<Set<String>> all() {
    List<Set<String>> made = made().keys;
    return made.isEmpty() ? passedOn() : made;
  }

  /** Adds the key that {@code LIMIT 1}, DISTINCT or GROUP BY makes. */
  void addMade(Node node) {
    Node made = effort.once(inside.query(), depth, this::made);
    node.keys.addAll(made.keys);
    node.keysWithNulls.addAll(made.keysWithNulls);
    node.keysAreMinimal = made.keysAreMinimal;
  }

  private Node made() {
    Node node = new Node("");
    Query query = inside.query();
    if (query.slice().limit() instanceof Expr.Numeral rows
        && rows.text().equals("1")
        && !query.slice().withTies()) {
      node.keys.add(Set.of());
    } else if (query.body() instanceof Query.Select select
        && collapses(select)
        && isReadable(select)) {
      addKey(node, select);
    }
    return node;
  }

  /** Whether it gives one row for each value of its {@link #collapsedBy keys}. */
  static boolean collapses(Query.Select select) {
    return select.distinct() || select.groups();
  }

  static List<Expr> collapsedBy(Query.Select select) {
    if (!select.distinct()) {
      return select.groupKeys();
    }
    return select.distinctOn().isEmpty()
        ? select.values()
        : Expr.mapAll(select.distinctOn(), select::valueOf);
  }

  /** An unnest in the select list multiplies the rows after all else is done. */
  private boolean isReadable(Query.Select select) {
    return depth < JoinReader.DEEPEST
        && select.values().stream().noneMatch(value -> value.anyCall(Call::unnests));
  }

  /** A grouped or distinct query is unique on its keys, less any that the others decide. */
  private void addKey(Node node, Query.Select select) {
    List<Expr> values = select.values();
    List<Expr> key = collapsedBy(select);
    JoinReader reader = read(select);
    List<Expr> needed = reader.withoutDecided(key);
    if (values.containsAll(key)) {
      node.keysWithNulls.add(columns(values, key));
    }
    if (values.containsAll(needed)) {
      node.keys.add(columns(values, needed));
      node.keysAreMinimal =
          select.qualify() == null
              && reader.graph.nodes.stream().noneMatch(source -> source.keys.isEmpty());
    }
  }

  private Set<String> columns(List<Expr> values, List<Expr> key) {
    return key.stream()
        .map(part -> inside.columns().get(values.indexOf(part)))
        .collect(Collectors.toSet());
  }

  /**
   * The keys of its tables that it selects, and that no join repeats.
   *
   * <p>{@code SELECT o.id, c.tier FROM orders o JOIN customers c ON c.id = o.customer_id} has
   * {@code id}.
   */
  List<Set<String>> passedOn() {
    if (!(inside.query().body() instanceof Query.Select select)
        || collapses(select)
        || !isReadable(select)) {
      return List.of();
    }
    JoinReader reader = read(select);
    Map<Slot, String> selected = new HashMap<>();
    for (int i = 0; i < select.items().size(); i++) {
      String name = inside.columns().get(i);
      reader
          .slot(select.items().get(i).value())
          .ifPresent(slot -> selected.putIfAbsent(slot, name));
    }
    JoinGraph.Fixed constant = reader.graph.fix(List.of(), List.of());
    return reader.graph.nodes.stream()
        .flatMap(node -> node.keys.stream().map(key -> varying(node, key, constant)))
        .filter(key -> selected.keySet().containsAll(key))
        .filter(key -> reader.graph.fix(List.of(), key).mayRepeat().isEmpty())
        .map(key -> key.stream().map(selected::get).collect(Collectors.toSet()))
        .distinct()
        .toList();
  }

  /** The part of a key that no condition sets to a constant. */
  private static List<Slot> varying(Node node, Set<String> key, JoinGraph.Fixed constant) {
    return key.stream().map(name -> new Slot(node, name)).filter(s -> !constant.has(s)).toList();
  }

  private JoinReader read(Query.Select select) {
    return new JoinReader(inside.analysis(), select, new JoinGraph(effort, definitions), depth + 1);
  }
}
