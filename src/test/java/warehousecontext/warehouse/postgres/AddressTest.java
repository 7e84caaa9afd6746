package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

/** What the driver is given for a URL. Nothing here connects. */
class AddressTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "postgres://u:p@db.example.com/shop jdbc:postgresql://db.example.com/shop",
        "postgres://a.example:5432,b.example:5433/shop"
            + " jdbc:postgresql://a.example:5432,b.example:5433/shop",
        "postgres://[::1]:5432/shop?port=6432 jdbc:postgresql://[::1]:6432/shop",
        "postgres:///a%3Fssl=false jdbc:postgresql://localhost/a%3Fssl%3Dfalse"
      })
  void theDriversUrlHoldsOnlyThePlace(String written, String expected) {
    assertThat(address(written).jdbcUrl()).isEqualTo(expected);
  }

  @Test
  void translatesLibpqsOptionsAndDropsThoseThatLoadClasses() {
    String options =
        "sslmode=require&channel_binding=require&options=endpoint%3Dep-1&target_session_attrs=prefer-standby"
            + "&socketFactory=a.B&sslfactory=a.B&loggerFile=x";
    assertThat(address("postgres://u:p@db.example.com/shop?" + options).properties())
        .containsOnly(
            Map.entry("user", "u"),
            Map.entry("password", "p"),
            Map.entry("sslmode", "require"),
            Map.entry("channelBinding", "require"),
            Map.entry("options", "endpoint=ep-1"),
            Map.entry("targetServerType", "preferSecondary"),
            Map.entry("ApplicationName", "warehouse-context-mcp"));
  }

  @Test
  void theSystemsRootsMeanFullVerificationWithJavasTrustStore() {
    assertThat(address("postgres://db.example.com/shop?sslrootcert=system").properties())
        .containsEntry("sslmode", "verify-full")
        .containsEntry("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
  }

  @Test
  void anUnescapedPasswordIsNotTakenForAHostAndItsOptions() {
    Address address = address("postgres://u:p@ss?x@db.example.com/shop?application_name=a@b");
    assertThat(address.hosts()).startsWith("db.example.com");
    assertThat(address.properties()).containsEntry("password", "p@ss?x");
  }

  @Test
  void aUnixSocketIsABadSetting() {
    assertThatThrownBy(() -> address("postgres:///shop?host=/run/postgresql"))
        .isInstanceOf(BadSetting.class)
        .hasMessageContaining("Unix socket");
  }

  @Test
  void theUrlWinsOverTheServiceAndThatOverTheVariables(@TempDir Path folder) throws IOException {
    Path services =
        Files.writeString(
            folder.resolve("services"),
            "\uFEFF[other]\r\nport=1\r\n\r\n[shop]\r\n# Ours.\r\nuser=service\r\nport=6432\r\n");
    Address address =
        address(
            "postgres://url@/",
            "PGSERVICE=shop PGPORT=7 PGUSER=variable PGHOST=a.example,::1 PGDATABASE=shop PGSERVICEFILE="
                + services);
    assertThat(address.jdbcUrl()).isEqualTo("jdbc:postgresql://a.example:6432,[::1]:6432/shop");
    assertThat(address.properties()).containsEntry("user", "url");
    assertThat(address("postgres://h:1/d?sslmode=disable", "PGPORT=2 PGSSLMODE=require"))
        .satisfies(own -> assertThat(own.hosts()).isEqualTo("h:1"))
        .satisfies(own -> assertThat(own.properties()).containsEntry("sslmode", "disable"));
  }

  @ParameterizedTest
  @CsvSource({
    "PGSSLMODE=verify-ca, sslmode, verify-ca",
    "PGSSLMODE=require PGSSLROOTCERT=root.pem, sslmode, verify-ca",
    "PGREQUIRESSL=1 PGSSLROOTCERT=root.pem, sslmode, verify-ca",
    "PGSSLCERT=me.pem, sslcert, me.pem",
    "PGSSLKEY=me.key, sslkey, me.key",
    "PGCHANNELBINDING=require, channelBinding, require",
    "PGREQUIREAUTH=scram-sha-256, requireAuth, scram-sha-256",
    "PGGSSENCMODE=require, gssEncMode, require",
    "PGCONNECT_TIMEOUT=3, connectTimeout, 3",
    "PGTARGETSESSIONATTRS=standby, targetServerType, secondary",
    "PGPASSWORD=secret, password, secret"
  })
  void libpqsVariablesReachTheDriver(String variables, String property, String value) {
    assertThat(address("postgres://h/d", variables).properties()).containsEntry(property, value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PGSSLMODE=required",
        "PGSSLCRL=revoked.pem",
        "PGSSLCRLDIR=revoked",
        "PGSSLCERTMODE=require",
        "PGSSLMINPROTOCOLVERSION=TLSv1.3",
        "PGHOSTADDR=192.0.2.1",
        "PGHOST=/run/postgresql",
        "PGHOST=h/d?socketFactory=a.B"
      })
  void aVariableThatCannotBeObeyedIsAnErrorThatNamesIt(String variable) {
    assertThatThrownBy(() -> address("postgres:///d", variable))
        .isInstanceOf(BadSetting.class)
        .hasMessageStartingWith(variable.split("=", 2)[0]);
  }

  @Test
  void thePasswordFileGivesTheFirstLineThatMatches(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("pass"), "h:1:*:u:no\n*:5432:d:u:a\\:b\n*:*:*:*:late");
    assertThat(address("postgres://u@h/d", "PGPASSFILE=" + file).properties())
        .containsEntry("password", "a:b");
  }

  private static Address address(String url) {
    return address(url, "DATABASE_URL=" + url);
  }

  /** The variables are NAME=value, with spaces between them. */
  private static Address address(String url, String variables) {
    Map<String, String> environment = new HashMap<>(Map.of("DATABASE_URL", url));
    for (String variable : variables.split(" (?=PG)", -1)) {
      String[] sides = variable.split("=", 2);
      environment.put(sides[0], sides[1]);
    }
    return new Address(Settings.of(environment));
  }
}
