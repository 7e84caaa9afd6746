package warehousecontext.warehouse.trino;

import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Table;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The backend as an agent meets it: through the tools, with columns such as email as PII. */
record Agent(Warehouse warehouse, WarehouseContext tools) implements AutoCloseable {
  Agent(Warehouse warehouse, Layer... layers) {
    this(
        warehouse,
        new WarehouseContext(
            warehouse,
            WarehouseOptions.DEFAULTS,
            100,
            new Knowledge(
                Stream.of(layers).<Supplier<Layer>>map(layer -> () -> layer).toList(),
                true,
                Notes.none()),
            Clock.systemUTC()));
  }

  QueryResult ask(String sql) {
    return tools.runQuery(sql, 100, new Cancellation());
  }

  List<List<Object>> rows(String sql) {
    return ask(sql).rows();
  }

  /** From the last reading. */
  Table table(String dotted) {
    return warehouse.metadata().tables().stream()
        .filter(table -> table.name().toString().equals(dotted))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    warehouse.close();
  }
}
