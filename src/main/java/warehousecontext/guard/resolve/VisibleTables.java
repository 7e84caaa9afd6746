package warehousecontext.guard.resolve;

import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Identifier;

/** What an agent may see. To it, hidden things look exactly like missing ones. */
public record VisibleTables(Catalog catalog) implements Tables {
  @Override
  public Table find(List<Identifier> path) {
    Table table = lookUp(path).orElseThrow(() -> unknown(path));
    Refusal.ifWithheld(table);
    return table;
  }

  @Override
  public List<Column> columns(Table table) {
    return table.visibleColumns();
  }

  @Override
  public boolean forView() {
    return false;
  }

  private Optional<Table> lookUp(List<Identifier> path) {
    Optional<Table> found = catalog.find(path);
    return found.isEmpty() && DefinitionTables.skipsSchema(path, catalog)
        ? catalog.find(path.subList(1, 2))
        : found;
  }

  private Refusal unknown(List<Identifier> path) {
    String advice =
        catalog
            .nearest(path.get(path.size() - 1).text())
            .map(nearest -> "Did you mean " + nearest + "?")
            .orElse("Call list_tables to find it.");
    return new Refusal(
        Refusal.Code.UNKNOWN_TABLE, "There is no table " + Identifier.dotted(path) + ". " + advice);
  }
}
