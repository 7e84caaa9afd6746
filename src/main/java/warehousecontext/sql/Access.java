package warehousecontext.sql;

import java.util.List;

/** A way to read a stored table. */
public sealed interface Access {
  Access FREE = new Free();

  /** However the warehouse likes. */
  record Free() implements Access {}

  /**
   * By a scan, or through one of these indexes.
   *
   * @param avoidsAny whether the table is known to have other indexes
   */
  record Indexes(List<String> safe, boolean avoidsAny) implements Access {}

  /** Only through the index that holds its rows. */
  record Clustered(String index) implements Access {}

  /**
   * As a subquery of these columns, sorted by {@code keys}.
   *
   * @param inexact the keys whose equal values can differ, and that are then sorted by their bytes
   */
  record Sorted(List<String> columns, List<String> keys, List<String> inexact) implements Access {}
}
