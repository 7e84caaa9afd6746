package warehousecontext.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.PersonalText;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;

/**
 * Holds a result to the bounds on rows, cells and bytes while it is fetched, and redacts each cell
 * before it is cut.
 *
 * @param screened the columns, from 0, that the {@link PersonalText last net} covers
 */
public record Bounds(WarehouseOptions options, Set<Integer> screened) {
  /** What ends a cell that was cut. */
  public static final String CUT_MARK = "…[cut]";

  /** What was done to a row's cells. */
  private enum Change {
    CUT,
    REDACTED
  }

  public static Bounds of(GuardedQuery query, WarehouseOptions options) {
    Set<Integer> screened = new HashSet<>();
    for (int i = 0; query.screened() && i < query.outputs().size(); i++) {
      if (!query.outputs().get(i).cleared()) {
        screened.add(i);
      }
    }
    return new Bounds(options, screened);
  }

  /** Reads rows until one does not fit, and no further. */
  public Rows collect(ResultSet result, Fetch.RowReader reader, int maxRows) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    int firstCutRow = -1;
    int firstRedactedRow = -1;
    long bytes = "[".length();
    while (result.next()) {
      Optional<List<@Nullable Object>> whole =
          rows.size() < maxRows ? reader.read(result) : Optional.empty();
      if (whole.isEmpty()) {
        return new Rows(rows, true, firstCutRow, firstRedactedRow);
      }
      List<@Nullable Object> row = new ArrayList<>(whole.get());
      Set<Change> changes = fitCells(row);
      bytes += JsonText.write(row).getBytes(UTF_8).length + ",".length();
      if (bytes > options.maxResultBytes()) {
        if (rows.isEmpty()) {
          throw rowTooLarge();
        }
        return new Rows(rows, true, firstCutRow, firstRedactedRow);
      }
      if (firstCutRow < 0 && changes.contains(Change.CUT)) {
        firstCutRow = rows.size();
      }
      if (firstRedactedRow < 0 && changes.contains(Change.REDACTED)) {
        firstRedactedRow = rows.size();
      }
      rows.add(row);
    }
    return new Rows(rows, false, firstCutRow, firstRedactedRow);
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
    return cell instanceof List || cell instanceof Map ? JsonText.write(cell) : "";
  }

  private static boolean exceeds(String text, int maxChars) {
    return text.length() > maxChars && text.codePointCount(0, text.length()) > maxChars;
  }

  private static String start(String text, int maxChars) {
    return exceeds(text, maxChars) ? text.substring(0, text.offsetByCodePoints(0, maxChars)) : text;
  }

  private Refusal rowTooLarge() {
    return new Refusal(
        Refusal.Code.TOO_LARGE,
        "A single row is larger than the limit of "
            + options.maxResultBytes()
            + " bytes for a result. Select fewer columns, or shorten long ones with substring.");
  }
}
