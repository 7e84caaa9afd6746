package warehousecontext.context.operator;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.sql.Dialect;

/**
 * What dbt and the warehouse's comments say by themselves. The catalog file is laid over them, so a
 * copy there would outlive their next change.
 */
final class Supplied {
  private final Catalog bare;
  private final Catalog withDbt;

  Supplied(Metadata metadata, Dialect dialect, Knowledge knowledge) {
    List<Layer> dbt =
        knowledge.layers().stream()
            .map(Supplier::get)
            .filter(layer -> !(layer instanceof CatalogFile))
            .toList();
    this.bare = Catalog.of(metadata, dialect);
    this.withDbt = Catalog.merge(metadata, dialect, dbt, knowledge.detectPii());
  }

  boolean describes(Table table) {
    return holds(
        withDbt,
        table,
        t -> Objects.equals(t.meaning().description(), table.meaning().description()));
  }

  boolean describes(Table table, Column column) {
    return holds(
        withDbt,
        table,
        t ->
            t.column(column.name())
                .map(Column::description)
                .filter(text -> text.equals(column.description()))
                .isPresent());
  }

  /** Whether dbt is what makes this true of the table. */
  boolean byDbt(Table table, Predicate<Table> fact) {
    return holds(withDbt, table, fact) && !holds(bare, table, fact);
  }

  private static boolean holds(Catalog catalog, Table table, Predicate<Table> fact) {
    return catalog.table(table.name()).filter(fact).isPresent();
  }
}
