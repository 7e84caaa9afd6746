package warehousecontext.warehouse.databricks;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import warehousecontext.warehouse.LiveDemo;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** The demo on a real workspace, once demo/databricks.sql has run there. */
@EnabledIfEnvironmentVariable(named = "WCM_LIVE", matches = "databricks")
class DatabricksLiveTest extends LiveDemo {
  @Override
  protected Warehouse open(WarehouseOptions options) {
    return new Warehouse(
        new DatabricksBackend(Settings.withDefaultFile(System.getenv()), options), options);
  }
}
