package warehousecontext.guard.parse;

import java.util.List;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SqlFunction;

/** The functions that a statement may call. */
interface Functions {
  /** The function of one of these kinds that a called name means, or throws a refusal. */
  SqlFunction find(List<Identifier> path, SqlFunction.Kind... kinds);
}
