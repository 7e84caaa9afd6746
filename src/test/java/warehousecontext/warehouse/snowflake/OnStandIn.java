package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

/**
 * Tests that run the real driver against the {@link StandIn}. Change the fields before first use.
 */
abstract class OnStandIn {
  @RegisterExtension static final StandIn SNOWFLAKE = new StandIn();

  final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "SNOWFLAKE_ACCOUNT", "org-account",
              "SNOWFLAKE_USER", "reader",
              "SNOWFLAKE_PASSWORD", "correct horse"));
  final Map<String, Object> driverProperties = new HashMap<>();
  final AtomicLong nanoTime = new AtomicLong();
  WarehouseOptions options = WarehouseOptions.DEFAULTS;
  @TempDir Path home;

  private Warehouse warehouse;

  @AfterEach
  void closeAndCheckThatNoTelemetryWasSent() {
    if (warehouse != null) {
      warehouse.close();
    }
    assertThat(SNOWFLAKE.calls).noneMatch(call -> call.path().contains("telemetry"));
  }

  Warehouse warehouse() {
    if (warehouse == null) {
      environment.put("SNOWFLAKE_HOST", SNOWFLAKE.url());
      Settings settings = Settings.of(environment);
      Login usual = Login.of(new Profile(settings, home), options);
      Map<String, Object> properties = new HashMap<>(usual.properties());
      properties.putAll(driverProperties);
      Login login =
          new Login(usual.address(), properties, usual.timeZone(), usual.statementSeconds());
      var backend = new SnowflakeBackend(login, options, settings::redact);
      warehouse = new Warehouse(backend, options, nanoTime::get);
    }
    return warehouse;
  }

  List<List<Object>> run(String sql) {
    return warehouse().run(Unguarded.query(sql), new Cancellation()).values();
  }
}
