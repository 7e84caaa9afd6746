package warehousecontext.warehouse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's answer, within the bounds on rows, cells and bytes.
 *
 * @param values the rows; a cell is null, a Boolean, a Number, a String, or a List or Map of these
 * @param bytes what they take as compact UTF-8 JSON
 * @param truncated whether the answer has rows beyond these
 * @param firstCutRow the index of the first row that has a cut cell, or -1
 * @param firstRedactedRow the same for a cell in which an identifier was replaced
 */
public record Rows(
    List<List<@Nullable Object>> values,
    long bytes,
    boolean truncated,
    int firstCutRow,
    int firstRedactedRow) {
  /** With nothing redacted. */
  public Rows(List<List<@Nullable Object>> values, boolean truncated, int firstCutRow) {
    this(values, JsonText.size(values), truncated, firstCutRow, -1);
  }

  /** The bytes of a list whose rows take this many in all. */
  static long listBytes(int rows, long bytes) {
    return "[]".length() + bytes + Math.max(0, rows - 1);
  }

  public boolean redacted() {
    return firstRedactedRow >= 0;
  }

  public boolean cellsCut() {
    return firstCutRow >= 0;
  }

  /** At most the first {@code count} rows, for a reply that needs room for more than rows. */
  public Rows first(int count) {
    return count >= values.size()
        ? this
        : new Rows(
            values.subList(0, count),
            JsonText.size(values.subList(0, count)),
            true,
            firstCutRow < count ? firstCutRow : -1,
            firstRedactedRow < count ? firstRedactedRow : -1);
  }
}
