package warehousecontext.catalog;

import java.util.List;
import java.util.Set;

/** Knowledge laid over the warehouse's metadata: a dbt manifest or the catalog file. */
public interface Layer {
  /** Sets what this layer knows, over what earlier layers set. */
  void applyTo(Draft draft);

  /** In lower case, each name by which it may mean a schema or a table, and maybe more. */
  default Set<String> names() {
    return Set.of();
  }

  /**
   * Sentences for the operator on what would make it more useful, though nothing in it is wrong.
   */
  default List<String> advice() {
    return List.of();
  }

  /** The saved queries that it offers, which are known without reaching the warehouse. */
  default List<CatalogTool> tools() {
    return List.of();
  }
}
