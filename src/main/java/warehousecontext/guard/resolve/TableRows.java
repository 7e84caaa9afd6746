package warehousecontext.guard.resolve;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;

/**
 * The table whose rows a relation holds, each at most once, so that its metrics apply. That is the
 * table itself, or a query that only filters it.
 *
 * <p>{@code WITH paid AS (SELECT * FROM orders WHERE status = 'paid') SELECT MEASURE(revenue) FROM
 * paid}
 *
 * @param columns the relation's field for each stored column that it passes on unchanged
 */
record TableRows(Table table, Map<String, Field> columns) {
  /** These fields of a stored table. */
  static TableRows of(Relation stored, List<Field> fields) {
    Map<String, Field> columns = new LinkedHashMap<>();
    fields.forEach(field -> columns.put(field.printed(), field));
    return new TableRows(Objects.requireNonNull(stored.table()), columns);
  }

  static Optional<TableRows> of(Relation relation, Bindings bindings) {
    if (relation.table() != null) {
      return Optional.of(of(relation, relation.fields()));
    }
    Query query = relation.definition();
    if (query == null
        || !(query.body() instanceof Query.Select select)
        || !(select.from() instanceof From.Bound only)
        || !keepsRows(select)
        || query.orderBy().stream().anyMatch(sort -> sort.key().anyCall(TableRows::changesRows))) {
      return Optional.empty();
    }
    Relation inner = bindings.relation(only.relation());
    return of(inner, bindings)
        .filter(rows -> rows.table.kind() != Table.Kind.METRIC_VIEW)
        .map(
            rows -> {
              Map<String, Field> columns = new LinkedHashMap<>();
              List<Expr> values = select.values();
              rows.columns.forEach(
                  (stored, field) -> {
                    int position = values.indexOf(inner.column(field));
                    if (position >= 0) {
                      columns.put(stored, relation.fields().get(position));
                    }
                  });
              return new TableRows(rows.table, columns);
            });
  }

  private static boolean keepsRows(Query.Select select) {
    return !select.distinct()
        && select.groupBy().isEmpty()
        && select.having() == null
        && select.values().stream().noneMatch(value -> value.anyCall(TableRows::changesRows));
  }

  private static boolean changesRows(Call call) {
    return call.aggregates() || call.unnests();
  }
}
