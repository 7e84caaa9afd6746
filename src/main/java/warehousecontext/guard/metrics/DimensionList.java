package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.SemanticModel.Entity;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Spelling;

/** Lists the dimensions of a metric's table, for a description or for advice on a wrong name. */
record DimensionList(Metrics metrics) {
  /** MetricFlow joins no further. A longer name works, but is not listed. */
  private static final int MOST_HOPS = 2;

  /** Those that all the tables have: {@code metric_time}, then dbt's, then columns. */
  List<Column> shared(List<Source> sources) {
    Map<String, Column> shared = sources.isEmpty() ? new LinkedHashMap<>() : of(sources.get(0));
    sources.stream().distinct().skip(1).forEach(s -> shared.keySet().retainAll(of(s).keySet()));
    Grain grain = Metrics.coarsest(sources.stream().map(Source::grain));
    shared.computeIfPresent(Dimensions.METRIC_TIME, (name, own) -> metricTime(grain));
    return List.copyOf(shared.values());
  }

  Refusal unknown(Source source, String name) {
    Set<String> known = of(source).keySet();
    List<String> endings =
        known.stream()
            .filter(
                k -> Stream.of(".", "__").anyMatch(mark -> Words.lower(k).endsWith(mark + name)))
            .limit(4)
            .toList();
    Optional<String> meant =
        endings.isEmpty()
            ? Spelling.nearest(name, known)
            : Optional.of(String.join(" or ", endings));
    String advice =
        meant
            .map(nearest -> "Did you mean " + nearest + "?")
            .orElse("describe_table(\"metrics()\") with metrics lists those that it has.");
    if (!metrics.named(name).isEmpty()) {
      advice = "It is a metric: write MEASURE(" + name + "), in HAVING if it is a condition.";
    } else if (name.startsWith(Dimensions.METRIC_TIME)) {
      advice = endings(source.grain());
    }
    return new Refusal(
        Refusal.Code.UNKNOWN_COLUMN,
        "%s has no dimension %s. %s"
            .formatted(metrics.catalog.displayName(source.table().name()), name, advice));
  }

  private Map<String, Column> of(Source source) {
    List<Column> offers = new ArrayList<>();
    if (source.time() != null) {
      offers.add(metricTime(source.grain()));
    }
    for (SemanticModel model : source.models()) {
      model.entities().forEach(entity -> add(source, List.of(entity.name()), null, offers));
      model.ownNames().forEach(own -> addElements(source, List.of(own), model, offers));
      addJoined(source, model, List.of(), offers);
    }
    for (Table table : metrics.dimensions.keyPaths.reachable(source.table())) {
      String qualifier = metrics.catalog.displayName(table.name()) + ".";
      for (Column column : table.columns()) {
        if (!table.conceals(column) && !table.isMeasure(column.name())) {
          String name = qualifier + metrics.dialect.identifier(column.name());
          offers.add(Column.of(name, column.type()).withDescription(column.description()));
        }
      }
    }
    Map<String, Column> byName = new LinkedHashMap<>();
    offers.forEach(offer -> byName.putIfAbsent(offer.name(), offer));
    return byName;
  }

  /** Adds what is one hop further than {@code links} lead, and then what lies beyond that. */
  private void addJoined(
      Source source, SemanticModel start, List<String> links, List<Column> offers) {
    EntityPaths paths = metrics.dimensions.entityPaths;
    List<List<String>> longer =
        paths.follow(start, links).stream()
            .flatMap(path -> path.end().entities().stream().map(Entity::name))
            .filter(entity -> !links.contains(entity))
            .distinct()
            .map(entity -> with(links, entity))
            .toList();
    for (List<String> next : longer) {
      paths.follow(start, next).forEach(path -> addElements(source, next, path.end(), offers));
      if (next.size() < MOST_HOPS) {
        addJoined(source, start, next, offers);
      }
    }
  }

  private void addElements(
      Source source, List<String> links, SemanticModel end, List<Column> offers) {
    end.dimensions().forEach(d -> add(source, with(links, d.name()), d, offers));
    end.entities().stream()
        .filter(entity -> !links.contains(entity.name()))
        .forEach(entity -> add(source, with(links, entity.name()), null, offers));
  }

  private void add(
      Source source, List<String> parts, @Nullable Dimension dimension, List<Column> offers) {
    String name = metrics.toPaste(String.join("__", parts));
    if (!isUsable(source, parts)) {
      return;
    }
    if (dimension == null) {
      offers.add(Column.of(name, "entity"));
    } else if (dimension.grain() == null) {
      offers.add(Column.of(name, "categorical").withDescription(dimension.description()));
    } else {
      offers.add(
          Column.of(name, "time, by " + dimension.grain().label())
              .withDescription(dimension.description()));
    }
  }

  /** Whether the name has one meaning, which is not personal and so can be grouped by. */
  private boolean isUsable(Source source, List<String> parts) {
    try {
      if (!(metrics.dimensions.dimension(source, parts).orElse(null)
          instanceof DimensionSource.Along along)) {
        return true;
      }
      Table table = along.end(source);
      Expr value = metrics.definitions.over(table, "", along.sql());
      return Trees.names(value, metrics.dialect).stream()
          .flatMap(name -> metrics.catalog.lookupColumn(table, name.path().get(1).text()).stream())
          .noneMatch(table::conceals);
    } catch (Refusal ambiguousOrBroken) {
      return false;
    }
  }

  private Column metricTime(Grain grain) {
    return Column.of(Dimensions.METRIC_TIME, "time").withDescription(endings(grain));
  }

  private String endings(Grain stored) {
    Stream<String> grains =
        Stream.of(Grain.values())
            .filter(grain -> !grain.isFinerThan(stored) && !grain.isFinerThan(Grain.SECOND))
            .map(Grain::label);
    Stream<String> custom =
        metrics.catalog.semantics().spines().stream()
            .flatMap(s -> s.customGrains().keySet().stream());
    Stream<String> parts =
        TimeBucket.Part.ALL.stream()
            .filter(part -> !part.grain().isFinerThan(stored))
            .map(part -> TimeBucket.EXTRACT + part.name());
    return Stream.of(grains, custom, parts)
        .flatMap(names -> names)
        .distinct()
        .collect(Collectors.joining(", __", "End this or any other time with one of __", "."));
  }

  private static List<String> with(List<String> parts, String last) {
    return Stream.concat(parts.stream(), Stream.of(last)).toList();
  }
}
