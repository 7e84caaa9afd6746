package warehousecontext.warehouse;

import java.util.StringJoiner;
import java.util.function.BiFunction;

/**
 * For a backend that has the warehouse write each cell as text or JSON, and cut it before it is
 * sent. Each length is one more than a cell may have, so that a cut shows.
 */
public final class CutCells {
  /** A warehouse's JSON for a value can be this many times as long as ours. */
  private static final int JSON_FACTOR = 4;

  /** Room for any number or time, which is never cut here. */
  private static final int JSON_SPARE = 100;

  private final int maxChars;

  public CutCells(WarehouseOptions options) {
    this.maxChars = Math.min(options.fetchedCellChars(), Integer.MAX_VALUE / (2 * JSON_FACTOR));
  }

  /**
   * Puts a select list around a query. The query ends in its own ORDER BY and LIMIT, and a bare
   * projection keeps that order.
   *
   * @param items the select items for a column, from its position, counted from 0, and its name
   */
  public static String around(String sql, int width, BiFunction<Integer, String, String> items) {
    StringJoiner cells = new StringJoiner(", ", "SELECT ", " FROM (");
    StringJoiner names = new StringJoiner(", ", "\n) AS result(", ")");
    for (int i = 0; i < width; i++) {
      String name = "c" + (i + 1);
      cells.add(items.apply(i, name));
      names.add(name);
    }
    return cells + sql + names;
  }

  public int textLength() {
    return maxChars + 1;
  }

  public int jsonLength() {
    return maxChars * JSON_FACTOR + JSON_SPARE + 1;
  }

  public boolean isWhole(String json) {
    return json.codePointCount(0, json.length()) < jsonLength();
  }
}
