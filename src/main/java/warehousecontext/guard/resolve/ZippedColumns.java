package warehousecontext.guard.resolve;

import java.util.List;
import java.util.Optional;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;

/**
 * The columns that PostgreSQL's {@code unnest} makes of one argument in FROM. An array of
 * composites gives one for each field.
 *
 * <p>{@code SELECT i.price FROM baskets, unnest(items) AS i}
 *
 * <p>If it were taken for one column, {@code i} would be just the first field.
 */
record ZippedColumns(Catalog catalog, Bindings bindings) {
  private static final String WORDS = "tsvector";
  private static final List<String> OF_A_WORD = List.of("lexeme", "positions", "weights");

  /** The fields of a resolved list's elements; none if they are plain values. */
  List<String> fieldsOf(Expr list) {
    Optional<Origin> stored = bindings.copyOf(list);
    if (isWords(list.unwrapped()) || stored.filter(c -> c.type().equals(WORDS)).isPresent()) {
      return OF_A_WORD;
    }
    Provenance provenance = bindings.computedFrom(List.of(list));
    // The fields may be a hidden table's columns, and a masked list is refused in any case.
    if (provenance.concealed().isPresent()) {
      return List.of();
    }
    if (stored.isEmpty() && provenance.shows().stream().anyMatch(c -> rowType(c).isPresent())) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "In FROM, unnest takes an array of a composite type only as a stored column. Write unnest(…) in the select list of a subquery instead.");
    }
    return stored.flatMap(this::rowType).stream()
        .flatMap(type -> type.storedColumns().stream())
        .map(Column::name)
        .toList();
  }

  private Optional<Table> rowType(Origin column) {
    return catalog
        .table(column.table())
        .map(table -> table.storage().rowTypes().get(column.column()))
        .flatMap(catalog::table);
  }

  private static boolean isWords(Expr value) {
    return (value instanceof Call call && call.function().name().endsWith(WORDS))
        || (value instanceof Cast cast && cast.type().equalsIgnoreCase(WORDS));
  }
}
