package warehousecontext.context;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Lineage;
import warehousecontext.catalog.Lineage.Edge;
import warehousecontext.catalog.Lineage.Step;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableLineage;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.sql.TableName;

/** Fits a table's lineage in one reply: the nearest tables first, and then their edges. */
final class Lineages {
  private static final int SOURCE_BYTES = 5_000;

  private Lineages() {}

  /** A step, and its place among those as far away in the same direction. */
  private record Neighbour(Step step, boolean upstream, int place) {}

  static TableLineage around(Snapshot snapshot, Table table, int depth, @Nullable String column) {
    Catalog catalog = snapshot.catalog();
    List<Neighbour> all = nearestFirst(snapshot.lineage(), table.name(), depth);
    String name = snapshot.display(table);
    String stored = column == null ? null : snapshot.column(table, column).name();
    List<String> allSources = stored == null ? List.of() : sources(snapshot, table, stored);
    List<String> sources = stored == null ? null : new ReplySpace(SOURCE_BYTES).prefix(allSources);
    String note =
        stored != null && table.isBuilt() && !snapshot.tracer().traces(table.name(), stored)
            ? "The SQL behind this column is not available or cannot be traced."
            : null;
    ReplySpace space =
        ReplySpace.after(
            new TableLineage(name, List.of(), List.of(), List.of(), sources, note, false));
    List<String> names =
        space.prefix(all.stream().map(n -> catalog.displayName(n.step().table())).toList());
    List<String> upstream = new ArrayList<>();
    List<String> downstream = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      (all.get(i).upstream() ? upstream : downstream).add(names.get(i));
    }
    List<List<String>> edges =
        all.stream()
            .limit(names.size())
            .flatMap(neighbour -> neighbour.step().edges().stream())
            .distinct()
            .map(edge -> pair(catalog, edge))
            .toList();
    List<List<String>> shown = space.prefix(edges);
    boolean truncated =
        names.size() < all.size()
            || shown.size() < edges.size()
            || (sources != null && sources.size() < allSources.size());
    return new TableLineage(name, upstream, downstream, shown, sources, note, truncated);
  }

  private static List<String> sources(Snapshot snapshot, Table table, String column) {
    return snapshot.tracer().sources(table.name(), column).stream()
        .map(source -> snapshot.display(source.table(), source.column()))
        .toList();
  }

  /** The directions take turns, so that a thousand parents do not hide the only child. */
  private static List<Neighbour> nearestFirst(Lineage lineage, TableName table, int depth) {
    List<Neighbour> all = new ArrayList<>(neighbours(lineage.upstream(table, depth), true));
    all.addAll(neighbours(lineage.downstream(table, depth), false));
    all.sort(
        Comparator.<Neighbour>comparingInt(neighbour -> neighbour.step().distance())
            .thenComparingInt(Neighbour::place));
    return all;
  }

  private static List<Neighbour> neighbours(List<Step> steps, boolean upstream) {
    List<Neighbour> neighbours = new ArrayList<>();
    int distance = 0;
    int place = 0;
    for (Step step : steps) {
      place = step.distance() == distance ? place + 1 : 0;
      distance = step.distance();
      neighbours.add(new Neighbour(step, upstream, place));
    }
    return neighbours;
  }

  private static List<String> pair(Catalog catalog, Edge edge) {
    return List.of(catalog.displayName(edge.from()), catalog.displayName(edge.to()));
  }
}
