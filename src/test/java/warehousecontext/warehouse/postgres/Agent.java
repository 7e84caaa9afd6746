package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** A backend as an agent meets it: through the guard, with columns such as email as PII. */
record Agent(Warehouse warehouse) implements AutoCloseable {
  Agent(String url) {
    this(TestServer.open(url, WarehouseOptions.DEFAULTS));
  }

  Catalog catalog() {
    return Served.catalog(warehouse);
  }

  Table table(String name) {
    return catalog().lookup(name).orElseThrow();
  }

  List<List<Object>> ask(String sql) {
    return warehouse.run(new Guard(catalog()).check(sql, 100), new Cancellation()).values();
  }

  /** The one row of an answer. */
  List<Object> row(String sql) {
    List<List<Object>> rows = ask(sql);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  @Override
  public void close() {
    warehouse.close();
  }
}
