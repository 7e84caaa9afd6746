package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticLayer;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.SemanticModel.Entity;
import warehousecontext.catalog.semantic.TimeSpine;
import warehousecontext.sql.TableName;

/**
 * Takes from a semantic layer all that reads or names a hidden table or column, and then the
 * metrics that are made from those. What is left can be described and quoted in messages.
 */
final class VisibleSemantics {
  private static final HiddenNames NONE = new HiddenNames(List.of());

  private final Draft draft;
  private final Map<String, SemanticModel> models = new LinkedHashMap<>();
  private final Map<String, HiddenNames> hiddenColumns = new HashMap<>();
  private final Set<String> hiddenModels = new HashSet<>();
  private final Set<String> hiddenMetrics = new HashSet<>();

  /**
   * The entities and dimensions that no model is left with, by name and as {@code user__salary}.
   */
  private final Set<String> hiddenElements = new HashSet<>();

  private VisibleSemantics(Draft draft) {
    this.draft = draft;
  }

  static SemanticLayer of(SemanticLayer whole, Draft draft) {
    VisibleSemantics visible = new VisibleSemantics(draft);
    whole.models().forEach(visible::add);
    whole.models().forEach(model -> visible.hiddenElements.addAll(elements(model)));
    visible
        .models
        .values()
        .forEach(model -> elements(model).forEach(visible.hiddenElements::remove));
    return new SemanticLayer(
        List.copyOf(visible.models.values()),
        visible.metrics(whole.metrics()),
        whole.spines().stream().flatMap(spine -> visible.spine(spine).stream()).toList());
  }

  private void add(SemanticModel model) {
    TableName table = model.table();
    HiddenNames hidden = table == null ? NONE : hiddenColumns(table);
    List<Entity> entities =
        model.entities().stream().filter(e -> !hidden.areIn(e.name() + " " + e.sql())).toList();
    List<Dimension> dimensions =
        model.dimensions().stream().filter(d -> !hidden.areIn(d.name() + " " + d.sql())).toList();
    // Without its partition or its validity, a join to it would repeat rows.
    boolean joinable =
        model.dimensions().stream()
            .allMatch(d -> d.role() == Dimension.Role.NONE || dimensions.contains(d));
    if (table == null ? draft.absentIsHidden : !isVisible(table)) {
      hiddenModels.add(model.name());
      return;
    }
    hiddenColumns.put(model.name(), hidden);
    models.put(
        model.name(),
        new SemanticModel(
            model.name(),
            table,
            model.ownNames().stream().filter(name -> !hidden.areIn(name)).findFirst().orElse(""),
            joinable
                ? entities
                : entities.stream()
                    .map(e -> new Entity(e.name(), Entity.Kind.FOREIGN, e.sql()))
                    .toList(),
            dimensions));
  }

  private List<MetricDefinition> metrics(List<MetricDefinition> all) {
    List<MetricDefinition> left = new ArrayList<>(all);
    int before;
    do {
      before = hiddenMetrics.size();
      left.stream()
          .filter(metric -> isTelling(metric.formula()))
          .forEach(metric -> hiddenMetrics.add(Words.lower(metric.name())));
      left.removeIf(metric -> hiddenMetrics.contains(Words.lower(metric.name())));
    } while (hiddenMetrics.size() > before);
    return List.copyOf(left);
  }

  private boolean isTelling(Formula formula) {
    if (queriesHiddenTable(formula.text())) {
      return true;
    }
    List<String> filters = new ArrayList<>(formula.filters());
    for (Formula.Input input : formula.inputs()) {
      if (hiddenMetrics.contains(input.metric())) {
        return true;
      }
      filters.addAll(input.filters());
    }
    List<String> elements = new ArrayList<>();
    for (Formula.Simple simple : formula.aggregates()) {
      if (hiddenModels.contains(simple.model())
          || hiddenColumns.getOrDefault(simple.model(), NONE).areIn(formula.text())) {
        return true;
      }
      filters.addAll(simple.filters());
      if (simple.nonAdditive() != null) {
        elements.add(simple.nonAdditive().dimension());
        elements.addAll(simple.nonAdditive().entities());
      }
    }
    if (formula instanceof Formula.Conversion conversion) {
      elements.add(conversion.entity());
      conversion.constants().forEach(c -> elements.addAll(List.of(c.base(), c.conversion())));
    }
    Set<String> filtered = new HashSet<>();
    HiddenNames.words(String.join(" ", filters)).forEach(path -> filtered.addAll(steps(path)));
    return Stream.concat(elements.stream(), filtered.stream()).anyMatch(hiddenElements::contains)
        || (filtered.contains("metric") && filtered.stream().anyMatch(hiddenMetrics::contains));
  }

  /**
   * Whether SQL has a subquery, and names a hidden table or a hidden column of one that it names.
   */
  private boolean queriesHiddenTable(String sql) {
    return HiddenNames.words(sql).anyMatch("select"::equals)
        && HiddenNames.words(sql)
            .flatMap(word -> draft.named(word).stream())
            .anyMatch(table -> !isVisible(table) || hiddenColumns(table).areIn(sql));
  }

  private Optional<TimeSpine> spine(TimeSpine spine) {
    HiddenNames hidden = hiddenColumns(spine.table());
    Map<String, String> custom = new TreeMap<>(spine.customGrains());
    custom.values().removeIf(hidden::areIn);
    return isVisible(spine.table()) && !hidden.areIn(spine.column())
        ? Optional.of(new TimeSpine(spine.table(), spine.column(), spine.grain(), custom))
        : Optional.empty();
  }

  private boolean isVisible(TableName table) {
    return draft.isVisible(draft.table(table));
  }

  private HiddenNames hiddenColumns(TableName table) {
    return new HiddenNames(draft.table(table).hiddenColumnNames());
  }

  private static List<String> elements(SemanticModel model) {
    List<String> names = new ArrayList<>();
    model.entities().forEach(entity -> names.add(entity.name()));
    model.dimensions().forEach(dimension -> names.add(dimension.name()));
    for (String own : model.ownNames()) {
      model.dimensions().forEach(dimension -> names.add(own + "__" + dimension.name()));
    }
    return names;
  }

  /**
   * Each name of a path such as {@code listing__user__salary}, and each two that are neighbours.
   */
  private static List<String> steps(String path) {
    List<String> names = List.of(path.split("__", -1));
    List<String> steps = new ArrayList<>(names);
    for (int i = 1; i < names.size(); i++) {
      steps.add(names.get(i - 1) + "__" + names.get(i));
    }
    return steps;
  }
}
