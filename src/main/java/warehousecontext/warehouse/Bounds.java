package warehousecontext.warehouse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;

/**
 * Hands a result to a sink while it is fetched, held to the bounds on rows, cells and bytes. Each
 * cell is redacted before it is cut.
 *
 * @param options those of this one query, which a backend must prefer to its own
 * @param screened the columns, from 0, that the {@link PersonalText last net} covers
 * @param whole whether it is an export, which has no bound on bytes, fails where a cell would be
 *     cut, and must be fetched in parts
 */
public record Bounds(WarehouseOptions options, Set<Integer> screened, boolean whole, RowSink sink) {
  /** What ends a cell that was cut. */
  public static final String CUT_MARK = "…[cut]";

  /** The longest cell of an export, unless an answer's may be longer. Drivers hold many at once. */
  private static final int WHOLE_CELL_CHARS = 1_000_000;

  /** Steps through the rows of one result or several. */
  @FunctionalInterface
  interface Cursor {
    /** A result that stands at the next row; null after the last. */
    @Nullable ResultSet next() throws SQLException;
  }

  /** What was done to a row's cells. */
  private enum Change {
    CUT,
    REDACTED
  }

  static Bounds ofAnswer(GuardedQuery query, WarehouseOptions options, RowSink sink) {
    return new Bounds(options, screened(query), false, sink);
  }

  /** Its timeout is the most that the query can earn; see {@link Allowance}. */
  static Bounds ofExport(GuardedQuery query, WarehouseOptions options, RowSink sink) {
    Duration longest = options.timeout().plus(Allowance.EACH_ROW.multipliedBy(query.maxRows()));
    int cellChars = Math.max(WHOLE_CELL_CHARS, options.maxCellChars());
    return new Bounds(options.with(longest, cellChars), screened(query), true, sink);
  }

  Bounds into(RowSink other) {
    return new Bounds(options, screened, whole, other);
  }

  private static Set<Integer> screened(GuardedQuery query) {
    Set<Integer> screened = new HashSet<>();
    for (int i = 0; query.screened() && i < query.outputs().size(); i++) {
      if (!query.outputs().get(i).cleared()) {
        screened.add(i);
      }
    }
    return screened;
  }

  /** Reads rows until one does not fit, and no further. */
  public Tally collect(ResultSet result, Fetch.RowReader reader, int maxRows) throws SQLException {
    return collect(() -> result.next() ? result : null, reader, maxRows);
  }

  Tally collect(Cursor cursor, Fetch.RowReader reader, int maxRows) throws SQLException {
    sink.restart();
    int count = 0;
    int firstCutRow = -1;
    int firstRedactedRow = -1;
    long bytes = 0;
    for (ResultSet at = cursor.next(); at != null; at = cursor.next()) {
      Optional<List<@Nullable Object>> read = count < maxRows ? reader.read(at) : Optional.empty();
      if (read.isEmpty()) {
        return new Tally(count, bytes, true, firstCutRow, firstRedactedRow);
      }
      List<@Nullable Object> row = new ArrayList<>(read.get());
      Set<Change> changes = fitCells(row);
      long size = whole ? 0 : JsonText.size(row);
      if (!whole && Rows.listBytes(count + 1, bytes + size) > options.maxResultBytes()) {
        if (count == 0) {
          throw rowTooLarge();
        }
        return new Tally(count, bytes, true, firstCutRow, firstRedactedRow);
      }
      if (firstCutRow < 0 && changes.contains(Change.CUT)) {
        firstCutRow = count;
      }
      if (firstRedactedRow < 0 && changes.contains(Change.REDACTED)) {
        firstRedactedRow = count;
      }
      sink.add(row);
      count++;
      bytes += size;
    }
    return new Tally(count, bytes, false, firstCutRow, firstRedactedRow);
  }

  /** {@code text}, or if it is longer its first {@code maxChars} code points and a mark. */
  static String shorten(String text, int maxChars) {
    return exceeds(text, maxChars) ? start(text, maxChars) + CUT_MARK : text;
  }

  /** A cut list or map becomes text: a shorter list would pass for the whole. */
  private Set<Change> fitCells(List<@Nullable Object> row) {
    Set<Change> changes = EnumSet.noneOf(Change.class);
    for (int i = 0; i < row.size(); i++) {
      Object cell = row.get(i);
      String text = textOf(cell);
      if (cell instanceof Values.Beginning || exceeds(text, options.maxCellChars())) {
        if (whole) {
          throw cellTooLarge(i);
        }
        String start = start(text, options.maxCellChars());
        String shown = screened.contains(i) ? PersonalText.redact(text, start.length()) : start;
        row.set(i, shown + CUT_MARK);
        changes.add(Change.CUT);
        if (!shown.equals(start)) {
          changes.add(Change.REDACTED);
        }
      } else if (!text.isEmpty() && screened.contains(i)) {
        row.set(i, Redaction.of(cell));
        if (!Objects.equals(row.get(i), cell)) {
          changes.add(Change.REDACTED);
        }
      }
    }
    return changes;
  }

  /** The text that counts against the bound. Numbers and booleans are never cut. */
  private static String textOf(@Nullable Object cell) {
    if (cell instanceof String text) {
      return text;
    }
    if (cell instanceof Values.Beginning beginning) {
      return beginning.text();
    }
    return cell == null || cell instanceof Number || cell instanceof Boolean
        ? ""
        : JsonText.write(cell);
  }

  private static boolean exceeds(String text, int maxChars) {
    return text.length() > maxChars && text.codePointCount(0, text.length()) > maxChars;
  }

  private static String start(String text, int maxChars) {
    return exceeds(text, maxChars) ? text.substring(0, text.offsetByCodePoints(0, maxChars)) : text;
  }

  private Refusal cellTooLarge(int column) {
    return new Refusal(
        Refusal.Code.TOO_LARGE,
        "A value in column %s has more than %s characters, the limit for an export. Leave that column or row out, or shorten it with substring."
            .formatted(column + 1, options.maxCellChars()));
  }

  private Refusal rowTooLarge() {
    return new Refusal(
        Refusal.Code.TOO_LARGE,
        "A single row is larger than the limit of "
            + options.maxResultBytes()
            + " bytes for a result. Select fewer columns, or shorten long ones with substring.");
  }
}
