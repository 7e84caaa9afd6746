package warehousecontext.warehouse.snowflake;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import warehousecontext.warehouse.LiveDemo;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/** Needs an account on which demo/snowflake.sql has run, and its settings. */
@EnabledIfEnvironmentVariable(named = "WCM_LIVE", matches = "snowflake")
class SnowflakeLiveTest extends LiveDemo {
  @Override
  protected Warehouse open(WarehouseOptions options) {
    return new Warehouse(
        new SnowflakeBackend(Settings.withDefaultFile(System.getenv()), options), options);
  }
}
