package warehousecontext.warehouse;

import warehousecontext.warehouse.duckdb.Demo;
import warehousecontext.warehouse.process.MemoryBudget;

/** Holds the expectations themselves to the bundled demo, which needs no account. */
class LiveDemoTest extends LiveDemo {
  @Override
  protected Warehouse open(WarehouseOptions options) {
    return Demo.warehouse(options, MemoryBudget.DEFAULT);
  }

  @Override
  protected boolean hasTags() {
    return false;
  }
}
