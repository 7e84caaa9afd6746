package warehousecontext.context.probe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.ReplySpace;
import warehousecontext.context.reply.TableDescription.Match;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;

/** Finds how a table spells a value, for {@code describe_table}. */
public final class ValueSearch {
  /** What it adds to a reply: the matches and two notes. */
  public static final int MOST_BYTES = 2_000;

  /** Each costs a scan. */
  private static final int MOST_COLUMNS = 30;

  private static final int MOST_MATCHES = 10;
  private static final int MATCHES_BYTES = 1_200;
  private static final int NAMES_BYTES = 300;

  private final Probes probes;
  private final Duration time;

  /**
   * What was found.
   *
   * @param notes what was not searched, and why
   */
  public record Found(List<Match> matches, List<String> notes) {}

  /** A whole search may take as long as one query. */
  public ValueSearch(Probes probes, Duration time) {
    this.probes = probes;
    this.time = time;
  }

  public Found in(
      Snapshot snapshot,
      Table table,
      List<Column> columns,
      String text,
      Cancellation cancellation) {
    if (!probes.affords(snapshot, table)) {
      String note =
          String.format(
              Locale.ROOT,
              "No value was searched: scans are billed, and this table is not known to have at most %,d"
                  + " rows. Filter it with run_query.",
              ScanBudget.MOST_BILLED_ROWS);
      return new Found(List.of(), List.of(note));
    }
    Wanted wanted = new Wanted(text);
    Deadline deadline = new Deadline(time);
    List<Column> open = columns.stream().filter(c -> StoredValues.canSearch(table, c)).toList();
    List<Match> candidates = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    for (int i = 0; i < open.size(); i++) {
      StoredValues values = new StoredValues(snapshot, table, open.get(i), wanted);
      Optional<Rows> rows =
          i < MOST_COLUMNS
              ? probes.run(snapshot, values.sql(), StoredValues.CANDIDATES, deadline, cancellation)
              : Optional.empty();
      rows.ifPresent(found -> probes.rememberValues(snapshot, table, values.column(), found));
      rows.ifPresentOrElse(
          found -> candidates.addAll(values.in(found)),
          () -> skipped.add(snapshot.display(values.column().name())));
    }
    List<Match> nearest =
        StoredValues.nearest(candidates, match -> wanted.nearness(match.value()), MOST_MATCHES);
    List<String> masked =
        columns.stream().filter(table::conceals).map(c -> snapshot.display(c.name())).toList();
    return new Found(
        new ReplySpace(MATCHES_BYTES).prefix(nearest),
        Stream.concat(
                note("Not searched for the value: %s. Choose fewer columns with search.", skipped),
                note("Masked, and so not searched for the value: %s.", masked))
            .toList());
  }

  private static Stream<String> note(String form, List<String> columns) {
    return columns.isEmpty()
        ? Stream.empty()
        : Stream.of(form.formatted(Text.fit(String.join(", ", columns), NAMES_BYTES)));
  }
}
