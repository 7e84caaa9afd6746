package warehousecontext.guard.metrics;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;

/** Finds the one many-to-one path of foreign keys between two tables. */
record KeyPaths(Catalog catalog) {
  private record Edge(Table from, ForeignKey key, Table to) {}

  /** The joins from one table to another; or throws a {@link Refusal} that lists the choices. */
  List<Hop> between(Table from, Table to) {
    Map<TableName, List<Edge>> shortest = shortestPaths(from, null);
    List<Edge> path = shortest.get(to.name());
    if (path == null) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "No many-to-one path of known keys leads from %s to %s, so one of its rows could count many times. Use a column of %s."
              .formatted(
                  name(from),
                  name(to),
                  shortest.keySet().stream()
                      .limit(20)
                      .map(catalog::displayName)
                      .collect(Collectors.joining(", "))));
    }
    List<List<Edge>> others = otherPaths(from, to, path);
    if (!others.isEmpty()) {
      throw new Refusal(
          Refusal.Code.AMBIGUOUS,
          "More than one path leads from %s to %s: %s. Group by the key that you mean, in a CTE, and join %2$s to that."
              .formatted(
                  name(from),
                  name(to),
                  Stream.concat(Stream.of(path), others.stream())
                      .map(this::text)
                      .collect(Collectors.joining(", or "))));
    }
    return IntStream.range(0, path.size()).mapToObj(step -> hop(step, path.get(step))).toList();
  }

  /** The tables to which just one path leads, nearest first, starting with {@code from}. */
  List<Table> reachable(Table from) {
    List<Table> tables = new ArrayList<>();
    shortestPaths(from, null)
        .forEach(
            (name, path) -> {
              Table to = catalog.table(name).orElseThrow();
              if (otherPaths(from, to, path).isEmpty()) {
                tables.add(to);
              }
            });
    return tables;
  }

  /** Any other path lacks an edge of this one, so leaving out each in turn finds it. */
  private List<List<Edge>> otherPaths(Table from, Table to, List<Edge> path) {
    return path.stream()
        .flatMap(edge -> Stream.ofNullable(shortestPaths(from, edge).get(to.name())))
        .distinct()
        .toList();
  }

  private Map<TableName, List<Edge>> shortestPaths(Table start, @Nullable Edge without) {
    Map<TableName, List<Edge>> paths = new LinkedHashMap<>(Map.of(start.name(), List.of()));
    Deque<Table> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      Table table = waiting.remove();
      for (Edge edge : edges(table)) {
        if (!paths.containsKey(edge.to.name()) && !edge.equals(without)) {
          List<Edge> path = new ArrayList<>(paths.getOrDefault(table.name(), List.of()));
          path.add(edge);
          paths.put(edge.to.name(), path);
          waiting.add(edge.to);
        }
      }
    }
    return paths;
  }

  private List<Edge> edges(Table from) {
    List<Edge> edges = new ArrayList<>();
    for (ForeignKey key : from.foreignKeys()) {
      catalog
          .table(key.target())
          .filter(to -> catalog.isVisible(to) && to.uniqueOn(key.targetColumns()))
          .filter(to -> areVisible(from, key.columns()) && areVisible(to, key.targetColumns()))
          .filter(to -> key.columns().size() == key.targetColumns().size())
          .ifPresent(to -> edges.add(new Edge(from, key, to)));
    }
    return edges;
  }

  private static boolean areVisible(Table table, List<String> columns) {
    return columns.stream()
        .allMatch(name -> table.column(name).filter(c -> !c.hidden()).isPresent());
  }

  private Hop hop(int step, Edge edge) {
    List<Hop.Match> on = new ArrayList<>();
    for (int i = 0; i < edge.key.columns().size(); i++) {
      String left = catalog.dialect().quote(edge.key.columns().get(i));
      String right = catalog.dialect().quote(edge.key.targetColumns().get(i));
      on.add(new Hop.Match(step, left, right, null));
    }
    return new Hop(edge.to.name().name(), edge.to, on, false, null, null);
  }

  private String text(List<Edge> path) {
    return path.stream()
        .map(edge -> name(edge.from) + "." + String.join("+", edge.key.columns()))
        .collect(Collectors.joining(" then "));
  }

  private String name(Table table) {
    return catalog.displayName(table.name());
  }
}
