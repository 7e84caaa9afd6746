package warehousecontext.guard.resolve;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Identifier;

/** The names that the agent gave to a source and to its leading columns. */
record Naming(@Nullable String alias, List<Identifier> columns) {
  static final Naming NONE = new Naming(null, List.of());

  String or(String ownName) {
    return alias == null ? ownName : alias;
  }
}
