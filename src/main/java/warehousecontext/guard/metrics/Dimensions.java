package warehousecontext.guard.metrics;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.semantic.Grain;
import warehousecontext.catalog.semantic.SemanticModel;
import warehousecontext.catalog.semantic.SemanticModel.Dimension;
import warehousecontext.catalog.semantic.TimeSpine;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.metrics.EntityPaths.Path;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Spelling;

/**
 * Decides what a dimension's name means for the table of one metric. Names are first brought to one
 * spelling, so that equal expressions are equal trees.
 */
final class Dimensions {
  static final String METRIC_TIME = "metric_time";

  /** Leads the name of a metric in a dbt filter, where a dimension may have the same name. */
  private static final Identifier METRIC = Identifier.bare("Metric()");

  private static final Pattern TIME_TYPE = Pattern.compile("(?i)^(date|timestamp)");

  final KeyPaths keyPaths;
  final EntityPaths entityPaths;
  private final Metrics metrics;
  private final List<TimeSpine> spines;
  private final Set<String> entities = new HashSet<>();

  /** {@code ordered_on__month}. */
  private record BucketColumn(Column column, String ending, TimeBucket bucket) {
    String name() {
      return column.name() + "__" + ending;
    }
  }

  Dimensions(Metrics metrics) {
    this.metrics = metrics;
    this.keyPaths = new KeyPaths(metrics.catalog);
    this.entityPaths = new EntityPaths(metrics.catalog);
    this.spines = metrics.catalog.semantics().spines();
    metrics.catalog.semantics().models().stream()
        .flatMap(model -> model.entities().stream())
        .forEach(entity -> entities.add(entity.name()));
  }

  static Expr.Name name(String dbtName) {
    return new Expr.Name(Identifier.bare(dbtName));
  }

  static Expr.Name metricName(String dbtName) {
    return new Expr.Name(List.of(METRIC, Identifier.bare(dbtName)));
  }

  static Expr.Name metricTime(Grain grain) {
    return name(METRIC_TIME + "__" + grain.label());
  }

  /** Whether a bare name has the form of one of dbt's, and so wins over an alias. */
  boolean isDbtName(Identifier name) {
    String text = Words.lower(name.text());
    return text.contains("__") || text.equals(METRIC_TIME) || entities.contains(text);
  }

  /**
   * The one spelling of a name: dbt's in lower case, or a column's as it is stored.
   *
   * @param defaultGrain what a bare {@code metric_time} means
   */
  Expr.Name spelled(Expr.Name written, Supplier<Grain> defaultGrain) {
    List<Identifier> path = written.path();
    String last = Words.lower(written.last().text());
    if (path.size() == 1) {
      return last.equals(METRIC_TIME) ? metricTime(defaultGrain.get()) : name(last);
    }
    if (path.get(0).equals(METRIC)) {
      return written;
    }
    Table table = metrics.table(path.subList(0, path.size() - 1));
    String column =
        metrics
            .catalog
            .lookupColumn(table, written.last().toString())
            .map(Column::name)
            .or(() -> bucketColumn(table, written.last()).map(BucketColumn::name))
            .orElseThrow(() -> noColumn(table, written));
    return new Expr.Name(
        Stream.concat(table.name().parts().stream(), Stream.of(column))
            .map(Identifier::exact)
            .toList());
  }

  /** Where a {@link #spelled} name leads from a table; or throws a {@link Refusal}. */
  DimensionSource reach(Source source, Expr.Name name) {
    List<Identifier> path = name.path();
    if (path.size() > 2) {
      Table table = metrics.table(path.subList(0, path.size() - 1));
      Optional<BucketColumn> time = bucketColumn(table, name.last());
      String column = time.map(found -> found.column.name()).orElse(name.last().text());
      return new DimensionSource.Along(
          keyPaths.between(source.table(), table),
          metrics.dialect.quote(column),
          time.map(BucketColumn::bucket).orElse(null),
          null);
    }
    List<String> parts = List.of(name.last().text().split("__", -1));
    boolean inDbtFilter = path.get(0).equals(METRIC);
    return (inDbtFilter ? Optional.<DimensionSource>empty() : dimension(source, parts))
        .or(() -> measured(source, parts, inDbtFilter))
        .orElseThrow(() -> new DimensionList(metrics).unknown(source, name.last().text()));
  }

  /** As {@link #reach}, for a caller that leaves a wrong name for the planner to refuse. */
  Optional<DimensionSource> tryReach(Source source, Expr.Name name) {
    try {
      return Optional.of(reach(source, name));
    } catch (Refusal refusedLater) {
      return Optional.empty();
    }
  }

  /** The grain of a {@link #spelled} name, if it is a period of time for one of the tables. */
  Optional<Grain> period(List<Source> sources, Expr.Name name) {
    return sources.stream()
        .flatMap(source -> tryReach(source, name).stream())
        .map(DimensionSource::bucket)
        .filter(TimeBucket.Period.class::isInstance)
        .findFirst()
        .map(TimeBucket::grain);
  }

  static Grain grainOf(Column time) {
    return time.type().equalsIgnoreCase("date") ? Grain.DAY : Grain.NANOSECOND;
  }

  /** Reads a name as a time column and its ending, unless a column has the whole name. */
  private Optional<BucketColumn> bucketColumn(Table table, Identifier name) {
    int split = name.text().lastIndexOf("__");
    if (split < 1 || metrics.catalog.lookupColumn(table, name.toString()).isPresent()) {
      return Optional.empty();
    }
    String stem = name.text().substring(0, split);
    String ending = Words.lower(name.text().substring(split + 2));
    Identifier written = name.quoted() ? Identifier.exact(stem) : Identifier.bare(stem);
    return metrics
        .catalog
        .lookupColumn(table, written.toString())
        .filter(
            column ->
                TIME_TYPE.matcher(column.type()).find()
                    || metrics.catalog.timeColumn(table).equals(Optional.of(column)))
        .flatMap(
            column ->
                TimeBucket.named(ending, spines)
                    .map(bucket -> checked(bucket, grainOf(column), List.of(stem)))
                    .map(bucket -> new BucketColumn(column, ending, bucket)));
  }

  /** The dimension or entity that these parts of a dbt name lead to, if any. */
  Optional<DimensionSource> dimension(Source source, List<String> parts) {
    TimeBucket bucket =
        parts.size() > 1
            ? TimeBucket.named(parts.get(parts.size() - 1), spines).orElse(null)
            : null;
    Optional<DimensionSource> ofTime =
        bucket == null
            ? Optional.empty()
            : element(source, parts.subList(0, parts.size() - 1), bucket);
    return ofTime.or(() -> element(source, parts, null));
  }

  private Optional<DimensionSource> element(
      Source source, List<String> parts, @Nullable TimeBucket bucket) {
    if (bucket != null && parts.equals(List.of(METRIC_TIME))) {
      source.requireTime();
      return Optional.of(new DimensionSource.MetricTime(checked(bucket, source.grain(), parts)));
    }
    List<String> links = parts.subList(0, parts.size() - 1);
    String element = parts.get(parts.size() - 1);
    Predicate<Path> fits =
        path ->
            (bucket == null && path.end().entity(element).isPresent())
                || path.end()
                    .dimension(element)
                    .filter(d -> !links.isEmpty() && (bucket == null || d.grain() != null))
                    .isPresent();
    List<Path> paths =
        source.models().stream()
            .filter(m -> links.isEmpty() || (links.size() == 1 && m.ownNames().containsAll(links)))
            .map(Path::at)
            .filter(fits)
            .limit(1)
            .toList();
    if (paths.isEmpty()) {
      paths =
          source.models().stream()
              .flatMap(model -> entityPaths.follow(model, links).stream())
              .filter(fits)
              .toList();
    }
    if (paths.size() > 1) {
      throw ambiguous(parts, paths);
    }
    return paths.stream().findFirst().map(path -> along(source, path, parts, bucket));
  }

  private static DimensionSource along(
      Source source, Path path, List<String> parts, @Nullable TimeBucket asked) {
    String element = parts.get(parts.size() - 1);
    Dimension dimension = parts.size() == 1 ? null : path.end().dimension(element).orElse(null);
    if (dimension == null) {
      return new DimensionSource.Along(
          path.hops(), path.end().entity(element).orElseThrow().sql(), null, null);
    }
    Grain grain = dimension.grain();
    TimeBucket bucket =
        grain == null
            ? null
            : checked(asked == null ? new TimeBucket.Period(grain) : asked, grain, parts);
    return bucket != null && path.hops().isEmpty() && dimension.equals(source.time())
        ? new DimensionSource.MetricTime(bucket)
        : new DimensionSource.Along(path.hops(), dimension.sql(), bucket, dimension.description());
  }

  /** {@code listing__bookings}: a metric, after the entity that it is grouped by. */
  private Optional<DimensionSource> measured(
      Source source, List<String> parts, boolean inDbtFilter) {
    int last = parts.size() - 1;
    String metric = parts.get(last);
    if (last == 0 || metrics.named(metric).isEmpty()) {
      return Optional.empty();
    }
    Expr.Name by = name(String.join("__", parts.subList(0, last)));
    return source.models().stream()
        .flatMap(model -> model.entity(parts.get(last - 1)).stream())
        .findFirst()
        .map(
            own ->
                new DimensionSource.Measured(
                    inDbtFilter ? metrics.ofDbt(metric) : metrics.find(name(metric), null),
                    by,
                    own.sql()));
  }

  private static TimeBucket checked(TimeBucket bucket, Grain stored, List<String> parts) {
    if (bucket.grain().isFinerThan(stored)) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "%s is kept by the %s, and has no finer grain. Use %1$s__%2$s or a coarser one."
              .formatted(String.join("__", parts), stored.label()));
    }
    return bucket;
  }

  private Refusal ambiguous(List<String> parts, List<Path> paths) {
    return new Refusal(
        Refusal.Code.AMBIGUOUS,
        "%s could be reached through %s. Name a column as table.column."
            .formatted(
                String.join("__", parts),
                paths.stream()
                    .limit(5)
                    .map(path -> path.models().stream().map(SemanticModel::name))
                    .map(names -> names.collect(Collectors.joining(" then ")))
                    .collect(Collectors.joining(", or "))));
  }

  private Refusal noColumn(Table table, Expr.Name written) {
    Refusal.ifWithheld(table);
    List<String> columns = table.visibleColumns().stream().map(Column::name).toList();
    return new Refusal(
        Refusal.Code.UNKNOWN_COLUMN,
        "There is no column %s. %s"
            .formatted(
                Identifier.dotted(written.path()),
                Spelling.nearest(written.last().text(), columns)
                    .map(nearest -> "Did you mean " + metrics.dialect.identifier(nearest) + "?")
                    .orElse("Call describe_table to see the columns.")));
  }
}
