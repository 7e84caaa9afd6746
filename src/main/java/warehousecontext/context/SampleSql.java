package warehousecontext.context;

import java.util.List;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.sql.Trait;

/** Writes the query behind {@code sample_rows}. */
final class SampleSql {
  private SampleSql() {}

  /**
   * The SQL for a table's first {@code width} columns. A metric view has no rows of its own, so its
   * sample is its measures by its dimensions, or alone where those may not all suit them.
   */
  static String of(Snapshot snapshot, Table table, int width) {
    boolean metrics = table.kind() == Table.Kind.METRIC_VIEW;
    boolean alone =
        snapshot.catalog().dialect().has(Trait.MEASURE_GRAINS)
            && table.columns().stream()
                .anyMatch(c -> table.isMeasure(c.name()) && !table.conceals(c));
    List<String> items =
        table.visibleColumns().stream()
            .filter(column -> !metrics || !table.conceals(column))
            .filter(column -> !alone || table.isMeasure(column.name()))
            .limit(width)
            .map(Column::name)
            .map(
                name ->
                    metrics && table.isMeasure(name)
                        ? "MEASURE(%1$s) AS %1$s".formatted(snapshot.quoted(name))
                        : snapshot.quoted(name))
            .toList();
    if (items.isEmpty() || (!metrics && width == table.visibleColumns().size())) {
      return "SELECT * FROM " + snapshot.quoted(table);
    }
    String select = "SELECT " + String.join(", ", items) + " FROM " + snapshot.quoted(table);
    return metrics && !alone ? select + " GROUP BY ALL" : select;
  }
}
