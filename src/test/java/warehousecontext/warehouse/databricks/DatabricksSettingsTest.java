package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/** Settings are only parsed here: nothing connects. */
class DatabricksSettingsTest {
  private static final String HOST = "dbc-1.cloud.databricks.com";
  private static final String PATH = "/sql/1.0/warehouses/ab12";

  @ParameterizedTest
  @CsvSource({
    "dbc-1.cloud.databricks.com, ab12, dbc-1.cloud.databricks.com, ''",
    "' HTTPS://DBC-1.cloud.databricks.com/ ', sql/1.0/warehouses/ab12, dbc-1.cloud.databricks.com,"
        + " ''",
    "http://adb-1.2.azuredatabricks.net:443, /sql/1.0/endpoints/ab12/, adb-1.2.azuredatabricks.net,"
        + " ''",
    "https://acme.databricks.com/sql/editor?a=b&o=77#x, ab12, acme.databricks.com, ?o=77",
    "1.2.gcp.databricks.com., /sql/1.0/warehouses/ab12?o=5, 1.2.gcp.databricks.com, ?o=5",
    "jdbc:databricks://a.cloud.databricks.us:443/default;ssl=0, ab12, a.cloud.databricks.us, ''"
  })
  void takesAnAddressAsItIsPastedAndAlwaysUsesTls(
      String pasted, String path, String host, String workspace) {
    assertThat(endpoint(pasted, path).jdbcUrl())
        .isEqualTo("jdbc:databricks://" + host + ":443;ssl=1;httpPath=" + PATH + workspace);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost",
        "127.0.0.1:8080",
        "notdatabricks.com",
        "dbc-1.cloud.databricks.com.example.test",
        "https://dbc-1.cloud.databricks.com@example.test",
        "example.test/dbc-1.cloud.databricks.com",
        "example.test#.databricks.com",
        "example.test;.databricks.com",
        "dbc-1.cloud.databricks.com:8443",
        "accounts.cloud.databricks.com"
      })
  void refusesAnyOtherHost(String host) {
    assertThatThrownBy(() -> endpoint(host, PATH))
        .isInstanceOf(BadSetting.class)
        .hasMessageStartingWith("DATABRICKS_HOST");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql/protocolv1/o/1/0123-456-abc", PATH + ";ssl=0", " "})
  void refusesAPathThatIsNoWarehouses(String path) {
    assertThatThrownBy(() -> endpoint(HOST, path)).hasMessageStartingWith("DATABRICKS_HTTP_PATH");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SCHEMA", "CLIENT_ID", "CLIENT_SECRET", "TOKEN CLIENT_ID CLIENT_SECRET"})
  void needsExactlyOneKindOfCredentials(String names) {
    Map<String, String> settings =
        new HashMap<>(Map.of("DATABRICKS_HOST", HOST, "DATABRICKS_HTTP_PATH", PATH));
    for (String name : names.split(" ")) {
      settings.put("DATABRICKS_" + name, "x");
    }

    assertThatThrownBy(
            () ->
                new Warehouse(
                    new DatabricksBackend(Settings.of(settings), WarehouseOptions.DEFAULTS),
                    WarehouseOptions.DEFAULTS))
        .isInstanceOf(BadSetting.class)
        .hasMessageStartingWith("Set either DATABRICKS_TOKEN");
  }

  private static Endpoint endpoint(String host, String path) {
    return Endpoint.from(
        Settings.of(Map.of("DATABRICKS_HOST", host, "DATABRICKS_HTTP_PATH", path)));
  }
}
