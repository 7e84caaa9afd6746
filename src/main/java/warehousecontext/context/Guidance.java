package warehousecontext.context;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription.ExampleEntry;
import warehousecontext.context.reply.TableDescription.JoinEntry;
import warehousecontext.context.reply.TableDescription.MetricEntry;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Snapshot;

/**
 * A table's notes, joins, metrics and examples, as entries of its description.
 *
 * @param first those for the first page, taken from each kind in turn so that none crowds out
 *     another
 */
record Guidance(List<Object> first, List<Object> rest) {
  private static final int LONG_BYTES = 3_200;
  private static final int SHORT_BYTES = 500;

  static Guidance of(Snapshot snapshot, Table table, List<String> agentNotes, int firstPageBytes) {
    List<List<?>> kinds =
        List.of(
            notes(table, agentNotes),
            joins(snapshot, table),
            table.meaning().metrics().stream().map(Guidance::entry).toList(),
            table.meaning().examples().stream().map(Guidance::entry).toList());
    int longest = kinds.stream().mapToInt(List::size).max().orElse(0);
    ReplySpace space = new ReplySpace(firstPageBytes);
    List<Object> first = new ArrayList<>();
    List<Object> rest = new ArrayList<>();
    for (int i = 0; i < longest; i++) {
      for (List<?> kind : kinds) {
        if (i < kind.size()) {
          (space.admits(kind.get(i)) ? first : rest).add(kind.get(i));
        }
      }
    }
    return new Guidance(first, rest);
  }

  private static List<String> notes(Table table, List<String> agentNotes) {
    return Stream.of(
            Stream.ofNullable(table.restrictions().withheld()),
            warehouseMasks(table),
            table.meaning().notes().stream(),
            agentNotes.stream())
        .flatMap(notes -> notes)
        .map(note -> Text.fit(note, LONG_BYTES))
        .toList();
  }

  /** It leaves out the columns that are hidden, or read {@code ***} anyway. */
  private static Stream<String> warehouseMasks(Table table) {
    List<String> masks = table.restrictions().maskedByWarehouse();
    List<String> columns =
        table.columns().stream()
            .filter(column -> !table.conceals(column))
            .map(Column::name)
            .filter(name -> masks.stream().anyMatch(name::equalsIgnoreCase))
            .toList();
    return columns.isEmpty()
        ? Stream.empty()
        : Stream.of(
            "The warehouse has its own mask on "
                + String.join(", ", columns)
                + ", so this role may get other values than the stored ones.");
  }

  private static List<JoinEntry> joins(Snapshot snapshot, Table table) {
    return snapshot.catalog().joins(table).stream()
        .map(
            join ->
                new JoinEntry(
                    snapshot.catalog().displayName(join.table()), join.on(), join.kind().label()))
        .toList();
  }

  private static MetricEntry entry(Metric metric) {
    return new MetricEntry(
        metric.name(),
        Text.fitIfAny(metric.description(), SHORT_BYTES),
        Text.fit(metric.sql(), LONG_BYTES));
  }

  private static ExampleEntry entry(Example example) {
    return new ExampleEntry(
        Text.fit(example.question(), SHORT_BYTES), Text.fit(example.sql(), LONG_BYTES));
  }
}
