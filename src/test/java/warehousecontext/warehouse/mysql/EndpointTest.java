package warehousecontext.warehouse.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

class EndpointTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://app:pw@db.example/shop",
        "mysql://app:pw@db.example:25060/shop?ssl-mode=REQUIRED",
        "mysql://app:pw@db.example/shop?ssl={\"rejectUnauthorized\":true}",
        "mysql://app:pw@db.example/shop?sslaccept=strict&charset=utf8mb4",
        "mysql+pymysql://app:pw@db.example/shop?ssl_ca=ca.pem",
        "jdbc:mariadb://db.example/shop?user=app&password=pw&sslMode=verify-full",
        "jdbc:mysql://db.example/shop?user=app&useSSL=false&serverTimezone=UTC"
      })
  void takesUrlsAsProvidersPrintThemWithoutConnecting(String url) {
    try (Warehouse warehouse = open(url)) {
      assertThat(warehouse.dialect().name()).isEqualTo("mysql");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', is not set",
    "postgres://app:hunter2@db.example/shop, another kind",
    "mysql://db.example/shop, needs a user",
    "mysql://app:hunter2@db.example, names no database",
    "mysql://app:hunter2@db.example/shop?ssl-mode=sometimes, unknown value for ssl-mode",
    "mysql://app:hunter2@db.example/shop?requireSSL=true, the option requireSSL"
  })
  void namesWhatIsWrongWithAUrl(String url, String cause) {
    assertThatThrownBy(() -> open(url))
        .isInstanceOf(BadSetting.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  private static Warehouse open(String url) {
    return new Warehouse(
        new MySqlBackend(Settings.of(Map.of("DATABASE_URL", url)), WarehouseOptions.DEFAULTS),
        WarehouseOptions.DEFAULTS);
  }
}
