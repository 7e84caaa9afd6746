package warehousecontext.warehouse.postgres;

import warehousecontext.warehouse.ScratchDatabase;
import warehousecontext.warehouse.WarehouseOptions;

/** Makes a {@link ScratchDatabase} in the tests' cluster. */
public final class PostgresScratch {
  private PostgresScratch() {}

  public static ScratchDatabase create(String name) throws Exception {
    TestServer server = TestServer.shared();
    return new ScratchDatabase(
        server.create(name),
        TestServer.open(server.url("postgres", name), WarehouseOptions.DEFAULTS));
  }
}
