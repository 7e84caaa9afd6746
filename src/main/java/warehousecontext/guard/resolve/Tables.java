package warehousecontext.guard.resolve;

import java.util.List;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Identifier;

/** The tables and columns that exist for the SQL being resolved. */
public interface Tables {
  /** The table that a dotted name means; throws a {@link Refusal} if there is none. */
  Table find(List<Identifier> path);

  List<Column> columns(Table table);

  /** Whether the SQL is a view's, which the engine has accepted, so that it holds no typo. */
  boolean forView();
}
