package warehousecontext.guard;

import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.Dialect;

/** Makes a guard on a test's own tables, where {@link Pool}'s will not do. */
public final class Guards {
  private Guards() {}

  /** It serves the schema {@code memory.main}, as an engine in memory does. */
  public static Guard of(String dialect, List<Table> tables) {
    Metadata metadata = new Metadata("memory", List.of("main"), tables, Set.of());
    return new Guard(Catalog.of(metadata, Dialect.named(dialect)));
  }

  /** A table of integers, whose columns' names are separated by spaces. */
  public static TableBuilder table(String name, String columns) {
    TableBuilder table = Table.builder("main", name);
    List.of(columns.split(" ")).forEach(column -> table.column(column, "INTEGER"));
    return table;
  }
}
