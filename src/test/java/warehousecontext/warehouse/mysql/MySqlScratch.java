package warehousecontext.warehouse.mysql;

import warehousecontext.warehouse.ScratchDatabase;
import warehousecontext.warehouse.WarehouseOptions;

/** Makes a {@link ScratchDatabase} on the tests' server. */
public final class MySqlScratch {
  private MySqlScratch() {}

  public static ScratchDatabase create(String name) throws Exception {
    TestServer server = TestServer.shared();
    return new ScratchDatabase(
        server.create(name), server.open("root", name, WarehouseOptions.DEFAULTS));
  }
}
