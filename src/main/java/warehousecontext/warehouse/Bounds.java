package warehousecontext.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;

/** Holds a result to the bounds on rows, cells and bytes while it is fetched. */
public final class Bounds {
  private static final String CUT_MARK = "…[cut]";

  private final WarehouseOptions options;

  public Bounds(WarehouseOptions options) {
    this.options = options;
  }

  /** Reads rows until one does not fit, and no further. */
  public Rows collect(ResultSet result, Fetch.RowReader reader, int maxRows) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    int firstCutRow = -1;
    long bytes = "[".length();
    while (result.next()) {
      Optional<List<@Nullable Object>> whole =
          rows.size() < maxRows ? reader.read(result) : Optional.empty();
      if (whole.isEmpty()) {
        return new Rows(rows, true, firstCutRow);
      }
      List<@Nullable Object> row = new ArrayList<>(whole.get());
      boolean cut = cutLongCells(row);
      bytes += JsonText.write(row).getBytes(UTF_8).length + ",".length();
      if (bytes > options.maxResultBytes()) {
        if (rows.isEmpty()) {
          throw rowTooLarge();
        }
        return new Rows(rows, true, firstCutRow);
      }
      if (cut && firstCutRow < 0) {
        firstCutRow = rows.size();
      }
      rows.add(row);
    }
    return new Rows(rows, false, firstCutRow);
  }

  /** {@code text}, or if it is longer its first {@code maxChars} code points and a mark. */
  static String shorten(String text, int maxChars) {
    return exceeds(text, maxChars) ? cut(text, maxChars) : text;
  }

  /** A cut list or map becomes text: a shorter list would pass for the whole. */
  private boolean cutLongCells(List<@Nullable Object> row) {
    boolean any = false;
    for (int i = 0; i < row.size(); i++) {
      Object cell = row.get(i);
      String text = textOf(cell);
      if (cell instanceof Values.Beginning || exceeds(text, options.maxCellChars())) {
        row.set(i, cut(text, options.maxCellChars()));
        any = true;
      }
    }
    return any;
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

  private static String cut(String text, int maxChars) {
    int end = exceeds(text, maxChars) ? text.offsetByCodePoints(0, maxChars) : text.length();
    return text.substring(0, end) + CUT_MARK;
  }

  private Refusal rowTooLarge() {
    return new Refusal(
        Refusal.Code.TOO_LARGE,
        "A single row is larger than the limit of "
            + options.maxResultBytes()
            + " bytes for a result. Select fewer columns, or shorten long ones with substring.");
  }
}
