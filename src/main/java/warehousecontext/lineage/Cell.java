package warehousecontext.lineage;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a value in a definition is made of.
 *
 * @param place null if the value tells only that the row is there, as a literal in it does
 * @param unchanged whether the value is just that of the place, at most in another type
 */
record Cell(Row row, @Nullable ColumnOrTable place, boolean unchanged) {
  static Cell presenceOf(Row row) {
    return new Cell(row, null, false);
  }

  Cell changed() {
    return unchanged ? new Cell(row, place, false) : this;
  }

  /** Whether a function reads it, in a table that the definition need not name. */
  boolean isFetched() {
    return place != null && place.column() == null;
  }
}
