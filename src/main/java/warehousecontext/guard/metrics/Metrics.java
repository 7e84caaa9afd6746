package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.TableName;

/**
 * All that {@code metrics()} stands for in one catalog: the metrics of its tables, and those of
 * dbt's semantic layer. Where both have a name, the catalog file's wins. It is thread-safe.
 */
public final class Metrics {
  /** Deeper than this, a metric is taken to be defined in terms of itself. */
  private static final int DEEPEST = 30;

  final Catalog catalog;
  final Dialect dialect;
  final DefinitionSql definitions;
  final Functions functions;
  final Dimensions dimensions;
  private final Map<String, SemanticModel> models = new HashMap<>();
  private final Map<TableName, List<SemanticModel>> modelsOfTable = new HashMap<>();
  private final Map<String, MetricDefinition> ofDbt = new HashMap<>();
  private final Map<String, List<MetricDefinition>> byName = new TreeMap<>();

  public Metrics(Catalog catalog) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.definitions = new DefinitionSql(catalog);
    this.functions = new Functions(dialect, definitions);
    for (SemanticModel model : catalog.semantics().models()) {
      models.put(model.name(), model);
      if (model.table() != null) {
        modelsOfTable.computeIfAbsent(model.table(), unused -> new ArrayList<>()).add(model);
      }
    }
    catalog.semantics().metrics().forEach(metric -> ofDbt.put(Words.lower(metric.name()), metric));
    catalog
        .tables()
        .forEach(table -> table.meaning().metrics().forEach(metric -> add(table, metric)));
    ofDbt.forEach((name, metric) -> byName.putIfAbsent(name, List.of(metric)));
    this.dimensions = new Dimensions(this);
  }

  /** A table also lists dbt's plain aggregates, which are here in full already. */
  private void add(Table table, Metric metric) {
    MetricDefinition dbts = ofDbt.get(Words.lower(metric.name()));
    if (dbts == null
        || !(dbts.formula() instanceof Formula.Simple simple)
        || !simple.plainSql().equals(Optional.of(metric.sql()))) {
      Formula formula = new Formula.OverTable(table.name(), metric.sql());
      byName
          .computeIfAbsent(Words.lower(metric.name()), unused -> new ArrayList<>(1))
          .add(new MetricDefinition(metric.name(), metric.description(), formula, null, true));
    }
  }

  /** The metrics to show, by name. */
  public List<MetricDefinition> listed() {
    return byName.values().stream().flatMap(List::stream).filter(MetricDefinition::listed).toList();
  }

  /** What to write in {@code MEASURE}: qualified by its table if another has the same name. */
  public String displayName(MetricDefinition metric) {
    String name = metric.name();
    String bare = toPaste(name);
    return metric.formula() instanceof Formula.OverTable own && named(name).size() > 1
        ? catalog.displayName(own.table()) + "." + bare
        : bare;
  }

  /** The metric that a tool's argument names; or throws a {@link Refusal} with the nearest. */
  public MetricDefinition lookup(String written) {
    return byName.values().stream()
        .flatMap(List::stream)
        .filter(metric -> displayName(metric).equalsIgnoreCase(written))
        .findFirst()
        .orElseGet(() -> find(new Expr.Name(Identifier.bare(written)), null));
  }

  /** The dimensions that all these metrics can be grouped by, each named as SQL must. */
  public List<Column> sharedDimensions(List<MetricDefinition> metrics) {
    return new DimensionList(this)
        .shared(metrics.stream().flatMap(m -> sources(m).stream()).toList());
  }

  /**
   * The metric that {@code MEASURE} names, in any letter case.
   *
   * @param near the table whose own metric wins, where the name is in one of its definitions
   */
  MetricDefinition find(Expr.Name name, @Nullable TableName near) {
    List<Identifier> qualifier = name.path().subList(0, name.path().size() - 1);
    TableName table = qualifier.isEmpty() ? near : table(qualifier).name();
    List<MetricDefinition> all = named(name.last().text());
    List<MetricDefinition> own = all.stream().filter(metric -> isOf(metric, table)).toList();
    List<MetricDefinition> found = own.isEmpty() && qualifier.isEmpty() ? all : own;
    if (found.size() > 1) {
      throw new Refusal(
          Refusal.Code.AMBIGUOUS,
          "More than one table has the metric %s. Write %s."
              .formatted(name.last(), choices(found)));
    }
    if (found.isEmpty()) {
      String advice =
          Spelling.nearest(
                  name.last().text(), listed().stream().map(MetricDefinition::name).toList())
              .map(nearest -> "Did you mean " + choices(named(nearest)) + "?")
              .orElse("describe_table(\"metrics()\") lists them.");
      throw new Refusal(
          Refusal.Code.UNKNOWN_COLUMN,
          "There is no metric " + Identifier.dotted(name.path()) + ". " + advice);
    }
    return found.get(0);
  }

  /** The metric that a call of {@code MEASURE} names. */
  MetricDefinition find(Call measure, @Nullable TableName near) {
    if (measure.values().size() != 1
        || !(measure.values().get(0) instanceof Expr.Name name)
        || !measure.isPlain()) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "MEASURE takes one metric's name, without quotes or clauses. Filter with WHERE, and put a"
              + " window around it: sum(MEASURE(m)) OVER ().");
    }
    return find(name, near);
  }

  /** What one of dbt's metrics is computed from is dbt's too, whatever the catalog file says. */
  MetricDefinition ofDbt(String name) {
    MetricDefinition metric = ofDbt.get(name);
    if (metric == null) {
      throw new Refusal(Refusal.Code.UNKNOWN_COLUMN, "Its input " + name + " is not defined.");
    }
    return metric;
  }

  List<MetricDefinition> named(String name) {
    return byName.getOrDefault(Words.lower(name), List.of());
  }

  /** The visible table that SQL means by a qualifier. */
  Table table(List<Identifier> path) {
    Identifier name = path.get(path.size() - 1);
    return catalog
        .find(path)
        .or(() -> catalog.lookup(Identifier.dotted(path)))
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Code.UNKNOWN_TABLE,
                    "There is no table %s.%s"
                        .formatted(
                            Identifier.dotted(path),
                            catalog
                                .nearest(name.text())
                                .map(n -> " Did you mean " + n + "?")
                                .orElse(""))));
  }

  Table table(TableName name) {
    return catalog.table(name).orElseThrow();
  }

  Source source(Formula.Simple simple) {
    SemanticModel model = models.get(simple.model());
    if (model == null || model.table() == null) {
      throw new Refusal(
          Refusal.Code.UNKNOWN_TABLE,
          "The table of the semantic model " + simple.model() + " is not in the warehouse.");
    }
    Dimension time =
        model.dimension(simple.timeDimension()).filter(d -> d.grain() != null).orElse(null);
    return new Source(table(model.table()), List.of(model), time);
  }

  Source source(Formula.OverTable formula) {
    Table table = table(formula.table());
    return new Source(
        table,
        modelsOfTable.getOrDefault(table.name(), List.of()),
        catalog.timeColumn(table).map(this::asTime).orElse(null));
  }

  /** The tables whose rows a metric groups, through all its inputs. */
  List<Source> sources(MetricDefinition metric) {
    List<Source> sources = new ArrayList<>();
    addSources(metric, sources, new HashSet<>());
    return sources;
  }

  /** What a bare {@code metric_time} means for a metric. */
  Grain defaultGrain(MetricDefinition metric) {
    Grain stated = metric.defaultGrain();
    Stream<Source> all =
        Stream.concat(
            sources(metric).stream(), metric.formula().aggregates().stream().map(this::source));
    return stated != null
        ? stated
        : coarsest(Stream.concat(Stream.of(Grain.DAY), all.map(Source::grain)));
  }

  static Grain coarsest(Stream<Grain> grains) {
    return grains.max(Comparator.naturalOrder()).orElse(Grain.NANOSECOND);
  }

  static void refuseIfTooDeep(int depth) {
    if (depth > DEEPEST) {
      throw new Refusal(Refusal.Code.UNSUPPORTED, "It is defined in terms of itself.");
    }
  }

  /** Whether the warehouse computes it itself, as a measure of a metric view. */
  boolean isWarehousesOwn(MetricDefinition metric) {
    return metric.formula() instanceof Formula.OverTable own
        && table(own.table()).isMeasure(metric.name());
  }

  private void addSources(MetricDefinition metric, List<Source> sources, Set<Formula> seen) {
    Formula formula = metric.formula();
    if (!seen.add(formula)) {
      return;
    }
    formula.aggregates().stream().limit(1).map(this::source).forEach(sources::add);
    formula.inputs().forEach(input -> addSources(ofDbt(input.metric()), sources, seen));
    if (formula instanceof Formula.OverTable own) {
      for (Call call : Trees.aggregates(definitions.parse(own.text()))) {
        if (call.has(SqlFunction.Flag.METRIC) && !isWarehousesOwn(metric)) {
          addSources(find(call, own.table()), sources, seen);
        } else {
          sources.add(source(own));
        }
      }
    }
  }

  private Dimension asTime(Column column) {
    return new Dimension(
        "", dialect.quote(column.name()), Dimensions.grainOf(column), Dimension.Role.NONE, null);
  }

  private boolean isOf(MetricDefinition metric, @Nullable TableName table) {
    if (metric.formula() instanceof Formula.Simple simple) {
      SemanticModel model = models.get(simple.model());
      return table != null && model != null && table.equals(model.table());
    }
    return metric.formula() instanceof Formula.OverTable own && own.table().equals(table);
  }

  private String choices(List<MetricDefinition> metrics) {
    return metrics.stream()
        .map(metric -> "MEASURE(" + displayName(metric) + ")")
        .collect(Collectors.joining(" or "));
  }

  /**
   * The names of metrics and of dbt match in any case, so only keywords and odd ones need quotes.
   */
  String toPaste(String name) {
    boolean bare =
        Stream.of(name.toUpperCase(Locale.ROOT), Words.lower(name))
            .anyMatch(word -> dialect.identifier(word).equals(word));
    return bare ? name : dialect.quote(name);
  }
}
