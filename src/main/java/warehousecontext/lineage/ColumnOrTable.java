package warehousecontext.lineage;

import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/** Where data can come from: one stored column or, with none, any column of a table. */
record ColumnOrTable(TableName table, @Nullable String column) {
  /**
   * Personal data that no table here shows: the engine's statistics, or what dbt flags elsewhere.
   */
  static final ColumnOrTable OUTSIDE = anywhereIn(new TableName("", ""));

  /** What a user's function or computed SQL may read. It is concealed if anything is. */
  static final ColumnOrTable ANY_TABLE = anywhereIn(new TableName("", "*"));

  static ColumnOrTable anywhereIn(TableName table) {
    return new ColumnOrTable(table, null);
  }
}
