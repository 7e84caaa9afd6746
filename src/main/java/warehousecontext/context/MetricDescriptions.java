package warehousecontext.context;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.search.Search;
import warehousecontext.catalog.semantic.Formula;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.context.reply.TableDescription.MetricEntry;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.metrics.Metrics;

/**
 * Pages the description of {@code metrics()}: all metrics, or some and the dimensions that they
 * share. The offset counts metrics and then dimensions.
 */
final class MetricDescriptions {
  static final String NAME = "metrics()";

  private static final int DESCRIPTION_BYTES = 500;
  private static final int DEFINITION_BYTES = 3_200;
  private static final String USAGE =
      "All governed metrics, each computed at its own grain: SELECT dimension, MEASURE(name) FROM"
          + " metrics() WHERE … GROUP BY 1. Pass metrics to see the dimensions that they share.";

  private MetricDescriptions() {}

  /** The search chooses among the metrics or, if some are named, among their dimensions. */
  static TableDescription page(
      Snapshot snapshot, List<String> names, @Nullable String search, int offset) {
    Metrics metrics = snapshot.metrics();
    String words = search == null ? "" : search.strip();
    List<MetricDefinition> shown =
        names.isEmpty()
            ? matching(snapshot, words)
            : names.stream().map(name -> lookup(metrics, name)).distinct().toList();
    List<Object> entries = new ArrayList<>();
    shown.forEach(metric -> entries.add(entry(metrics, metric)));
    List<String> notes = new ArrayList<>();
    try {
      if (!names.isEmpty()) {
        dimensions(metrics.sharedDimensions(shown), words).forEach(entries::add);
      }
    } catch (Refusal broken) {
      notes.add(Text.fit("They cannot be computed. " + broken.getMessage(), DESCRIPTION_BYTES));
    }
    List<Object> page =
        ReplySpace.after(reply(List.of(), notes, null)).page(offset, entries.size(), entries::get);
    int next = offset + page.size();
    return reply(page, notes, next < entries.size() ? next : null);
  }

  private static List<MetricDefinition> matching(Snapshot snapshot, String words) {
    List<MetricDefinition> listed = snapshot.metrics().listed();
    if (words.isEmpty()) {
      return listed;
    }
    Map<String, List<MetricDefinition>> byName =
        listed.stream().collect(Collectors.groupingBy(MetricDefinition::name));
    return snapshot.search().metrics(words).all().stream()
        .flatMap(found -> byName.getOrDefault(found.metric().name(), List.of()).stream())
        .distinct()
        .toList();
  }

  private static MetricDefinition lookup(Metrics metrics, String name) {
    try {
      return metrics.lookup(Text.cut(name, Text.FIELD_BYTES));
    } catch (Refusal unknown) {
      throw new BadArgument(unknown.getMessage());
    }
  }

  private static MetricEntry entry(Metrics metrics, MetricDefinition metric) {
    String table =
        metric.formula() instanceof Formula.OverTable own ? " of " + own.table().name() : "";
    return new MetricEntry(
        metrics.displayName(metric),
        Text.fitIfAny(metric.description(), DESCRIPTION_BYTES),
        Text.fit(metric.formula().text() + table, DEFINITION_BYTES));
  }

  private static Stream<ColumnEntry> dimensions(List<Column> shared, String words) {
    TableBuilder table = Table.builder("", NAME);
    shared.forEach(table::column);
    return (words.isEmpty() ? shared : new Search.Columns(words).in(table.build()).all())
        .stream()
            .map(
                column ->
                    new ColumnEntry(
                        column.name(),
                        Text.fit(column.type(), Text.FIELD_BYTES),
                        false,
                        null,
                        Text.fitIfAny(column.description(), DESCRIPTION_BYTES),
                        Map.of(),
                        0,
                        null));
  }

  private static TableDescription reply(
      List<Object> entries, List<String> notes, @Nullable Integer next) {
    return new TableDescription(
        NAME,
        USAGE,
        null,
        null,
        null,
        List.of(),
        null,
        Descriptions.only(ColumnEntry.class, entries),
        next,
        List.of(),
        Descriptions.only(MetricEntry.class, entries),
        List.of(),
        null,
        notes,
        List.of());
  }
}
