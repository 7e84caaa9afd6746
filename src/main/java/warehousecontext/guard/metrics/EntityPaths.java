package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.SemanticModel.Dimension.Role;
import warehousecontext.catalog.semantic.SemanticModel.Entity;
import warehousecontext.guard.Limit;

/** Follows dbt's entities from one semantic model to others, as {@code listing__user__…} asks. */
final class EntityPaths {
  private final Catalog catalog;

  /** The models in which each entity finds one row. */
  private final Map<String, List<SemanticModel>> targets = new HashMap<>();

  /** The models passed through, from the metric's own, and the joins between them. */
  record Path(List<SemanticModel> models, List<Hop> hops) {
    static Path at(SemanticModel start) {
      return new Path(List.of(start), List.of());
    }

    SemanticModel end() {
      return models.get(models.size() - 1);
    }
  }

  EntityPaths(Catalog catalog) {
    this.catalog = catalog;
    for (SemanticModel model : catalog.semantics().models()) {
      for (Entity entity : model.entities()) {
        if (model.table() != null && model.isFoundBy(entity)) {
          targets.computeIfAbsent(entity.name(), unused -> new ArrayList<>()).add(model);
        }
      }
    }
  }

  /** Every path that joins on these entities in turn, and visits no model twice. */
  List<Path> follow(SemanticModel start, List<String> entities) {
    List<Path> paths = List.of(Path.at(start));
    for (String entity : entities) {
      paths = paths.stream().flatMap(path -> extend(path, entity).stream()).toList();
      Limit.RELATIONS.check(paths.size());
    }
    return paths;
  }

  private List<Path> extend(Path path, String name) {
    Entity near = path.end().entity(name).orElse(null);
    List<Path> longer = new ArrayList<>();
    for (SemanticModel next : targets.getOrDefault(name, List.of())) {
      if (near != null && !path.models.contains(next)) {
        longer.add(
            new Path(
                Stream.concat(path.models.stream(), Stream.of(next)).toList(),
                Stream.concat(path.hops.stream(), Stream.of(hop(path, near, next))).toList()));
      }
    }
    return longer;
  }

  private Hop hop(Path path, Entity near, SemanticModel next) {
    String far = next.entity(near.name()).orElseThrow().sql();
    List<Hop.Match> on = new ArrayList<>();
    on.add(new Hop.Match(path.hops.size(), near.sql(), far, null));
    next.dimensions(Role.PARTITION).forEach(d -> samePartition(path, d).ifPresent(on::add));
    boolean slowly = next.changesSlowly();
    return new Hop(
        (path.hops.isEmpty() ? "" : path.hops.get(path.hops.size() - 1).alias() + "__")
            + near.name(),
        catalog.table(Objects.requireNonNull(next.table())).orElseThrow(),
        on,
        true,
        slowly ? next.dimensions(Role.VALID_FROM).get(0).sql() : null,
        slowly ? next.dimensions(Role.VALID_TO).get(0).sql() : null);
  }

  /** Matches a partition with that of the nearest model on the path that has one of its name. */
  private static Optional<Hop.Match> samePartition(Path path, Dimension partition) {
    for (int step = path.hops.size(); step >= 0; step--) {
      for (Dimension own : path.models.get(step).dimensions(Role.PARTITION)) {
        if (own.name().equals(partition.name())) {
          Grain grain =
              own.grain() == null || partition.grain() == null
                  ? null
                  : Metrics.coarsest(Stream.of(own.grain(), partition.grain()));
          return Optional.of(new Hop.Match(step, own.sql(), partition.sql(), grain));
        }
      }
    }
    return Optional.empty();
  }
}
