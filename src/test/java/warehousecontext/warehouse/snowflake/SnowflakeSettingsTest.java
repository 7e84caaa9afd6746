package warehousecontext.warehouse.snowflake;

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
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.BadSetting;
import warehousecontext.warehouse.settings.Settings;

class SnowflakeSettingsTest {
  private static final String ENOUGH = "ACCOUNT=a USER=u PASSWORD=hunter2 ";
  private static final String WORK =
      """
      account = "org-work"
      user = "me"
      password = "from the file"
      role = "READER"
      warehouse = "SMALL"
      """;

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({
    "ACCOUNT=org-my_account, org-my_account.snowflakecomputing.com:443, org-my_account",
    "ACCOUNT=xy123.eu-west-1, xy123.eu-west-1.snowflakecomputing.com:443, xy123",
    "ACCOUNT=xy123.cn-north-1.aws, xy123.cn-north-1.aws.snowflakecomputing.cn:443, xy123",
    "ACCOUNT=https://org-a.snowflakecomputing.com/console, org-a.snowflakecomputing.com:443, org-a",
    "HOST=a.privatelink.snowflakecomputing.com:8443, a.privatelink.snowflakecomputing.com:8443, a",
    "ACCOUNT= HOST=https://b.snowflakecomputing.com/, b.snowflakecomputing.com:443, b"
  })
  void takesTheAccountAsPeoplePasteIt(String written, String address, String account) {
    Login login = login(ENOUGH + written);

    assertThat(login.address()).isEqualTo(address);
    assertThat(login.properties()).containsEntry("account", account).doesNotContainKey("ssl");
  }

  @ParameterizedTest
  @CsvSource({
    "ACCOUNT=, SNOWFLAKE_ACCOUNT is not set",
    "ACCOUNT=https://app.snowflake.com/org/account, must look like myorg-myaccount",
    "ACCOUNT=me:hunter2@host, must look like",
    "HOST=http://a.snowflakecomputing.com, only over TLS",
    "USER=, SNOWFLAKE_USER is not set",
    "PASSWORD=, no way to sign in",
    "AUTHENTICATOR=okta, SNOWFLAKE_AUTHENTICATOR must be",
    "AUTHENTICATOR=http://a.okta.example, SNOWFLAKE_AUTHENTICATOR must be",
    "AUTHENTICATOR=workload_identity, SNOWFLAKE_WORKLOAD_IDENTITY_PROVIDER is not set",
    "AUTHENTICATOR=workload_identity WORKLOAD_IDENTITY_PROVIDER=oidc, SNOWFLAKE_TOKEN is not set",
    "AUTHENTICATOR=oauth_client_credentials, SNOWFLAKE_OAUTH_CLIENT_ID is not set",
    "AUTHENTICATOR=oauth_authorization_code USER=, SNOWFLAKE_USER is not set",
    "AUTHENTICATOR=oauth_authorization_code OAUTH_TOKEN_REQUEST_URL=http://localhost.example, must start with https",
    "AUTHENTICATOR=SNOWFLAKE_JWT, SNOWFLAKE_PRIVATE_KEY_PATH is not set",
    "PRIVATE_KEY_PATH=hunter2, the file in SNOWFLAKE_PRIVATE_KEY_PATH does not exist",
    "PRIVATE_KEY_PATH=~/key.pub, not the .pub",
    "PRIVATE_KEY_PATH=~/key.p8, SNOWFLAKE_PRIVATE_KEY_PASSPHRASE is not set",
    "STATEMENT_TIMEOUT_S=0, whole seconds",
    "STATEMENT_TIMEOUT_S=30s, whole seconds",
    "CONNECTION_NAME=work, has no connections.toml or config.toml"
  })
  void namesTheCauseOfABadSettingAndNoSecret(String written, String cause) throws IOException {
    write("key.pub", "-----BEGIN PUBLIC KEY-----");
    write("key.p8", "-----BEGIN ENCRYPTED PRIVATE KEY-----");

    assertThatThrownBy(() -> login(ENOUGH + written))
        .isInstanceOf(BadSetting.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "ExternalBrowser, externalbrowser",
    "OAUTH_AUTHORIZATION_CODE, oauth_authorization_code"
  })
  void aBrowserSignInKeepsItsTokenAndSendsNoPassword(String written, String way) {
    assertThat(login(ENOUGH + "AUTHENTICATOR=" + written).properties())
        .isEqualTo(
            Map.of(
                "account",
                "a",
                "user",
                "u",
                "authenticator",
                way,
                "CLIENT_STORE_TEMPORARY_CREDENTIAL",
                true));
  }

  @Test
  void theDriverHasWhatItKeepsTokensWithOnMacOsAndWindows() {
    ClassLoader loader = getClass().getClassLoader();

    assertThat(loader.getResource("com/sun/jna/darwin-aarch64/libjnidispatch.jnilib")).isNotNull();
    assertThat(loader.getResource("com/sun/jna/platform/win32/WinBase.class")).isNotNull();
  }

  @Test
  void takesOktasAddressAndAWorkloadsProvider() {
    assertThat(login(ENOUGH + "AUTHENTICATOR=https://a.okta.example/App").properties())
        .containsEntry("authenticator", "https://a.okta.example/App")
        .containsEntry("password", "hunter2");
    assertThat(
            login(ENOUGH + "USER= AUTHENTICATOR=WORKLOAD_IDENTITY WORKLOAD_IDENTITY_PROVIDER=aws")
                .properties())
        .isEqualTo(
            Map.of(
                "account",
                "a",
                "authenticator",
                "workload_identity",
                "workloadIdentityProvider",
                "AWS"));
  }

  @Test
  void aSettingOverridesTheConnectionAndAnUnsetOneDoesNot() throws IOException {
    write(".snowflake/connections.toml", "\uFEFF[work]\r\n" + WORK.replace("\n", "\r\n"));

    assertThat(login("CONNECTION_NAME=Work ROLE=OTHER WAREHOUSE= USER=${USER}").properties())
        .isEqualTo(
            Map.of(
                "account", "org-work",
                "user", "me",
                "authenticator", "snowflake",
                "password", "from the file",
                "role", "OTHER",
                "warehouse", "SMALL"));
  }

  @ParameterizedTest
  @CsvSource({
    "HOST=set.example ACCOUNT=org-new, set.example:8443, org-new",
    "ACCOUNT=org-new, org-new.snowflakecomputing.com:443, org-new",
    "ACCOUNT=, old.example:8443, org-work"
  })
  void anAccountThatIsSetBeatsTheConnectionsHost(String set, String address, String account)
      throws IOException {
    write(".snowflake/connections.toml", "[work]\nhost = 'old.example'\nport = 8443\n" + WORK);

    Login login = login("CONNECTION_NAME=work " + set);

    assertThat(login.address()).isEqualTo(address);
    assertThat(login.properties()).containsEntry("account", account);
  }

  @Test
  void aCredentialThatIsSetBeatsAnotherKindInTheConnection() throws IOException {
    write(".snowflake/connections.toml", "[work]\nprivate_key_file = 'gone.p8'\n" + WORK);

    assertThat(login("CONNECTION_NAME=work TOKEN=t").properties())
        .containsEntry("token", "t")
        .doesNotContainKeys("password", "private_key_base64");
  }

  @Test
  void readsConfigTomlOnlyWithoutAConnectionsToml() throws IOException {
    write(".snowflake/config.toml", "[connections.work]\ntoken_file_path = '~/token'\n" + WORK);
    write("token", "from-a-file\n");
    assertThat(login("CONNECTION_NAME=work").properties()).containsEntry("token", "from-a-file");

    write(".snowflake/connections.toml", "[play]\n" + WORK);
    assertThatThrownBy(() -> login("CONNECTION_NAME=work"))
        .hasMessageEndingWith("has no connection named work; it has [play]");
  }

  @Test
  void namesTheLineOfBadTomlWithoutQuotingIt() throws IOException {
    write(".snowflake/connections.toml", "[work]\npassword = hunter2\n");

    assertThatThrownBy(() -> login("CONNECTION_NAME=work"))
        .hasMessageContaining("connections.toml:2: not valid TOML")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aSecretFromTheConnectionIsRedacted() throws IOException {
    write(".snowflake/connections.toml", "[work]\n" + WORK);
    Settings settings = settings("CONNECTION_NAME=work");

    Login.of(new Profile(settings, home), WarehouseOptions.DEFAULTS);

    assertThat(settings.redact("bad: from the file")).isEqualTo("bad: ***");
  }

  @ParameterizedTest
  @CsvSource({
    "Linux, .config/snowflake",
    "Mac OS X, Library/Application Support/snowflake",
    "Windows 11, AppData/Local/snowflake"
  })
  void looksWhereTheCliDoes(String system, String folder) throws IOException {
    assertThat(ConnectionFile.folder(settings("USER=u"), home, system))
        .isEqualTo(home.resolve(folder));
    write(".snowflake/config.toml", "");
    assertThat(ConnectionFile.folder(settings("USER=u"), home, system))
        .isEqualTo(home.resolve(".snowflake"));
    assertThat(ConnectionFile.folder(settings("HOME=~/own"), home, system))
        .isEqualTo(home.resolve("own"));
  }

  @ParameterizedTest
  @CsvSource({"Z, UTC", "+02:00, Etc/GMT-2", "UTC-5, Etc/GMT+5", "Asia/Kolkata, Asia/Kolkata"})
  void namesTheZoneAsSnowflakeDoes(String zone, String named) {
    var options = TestOptions.inZone(zone);

    assertThat(Login.of(new Profile(settings(ENOUGH), home), options).timeZone()).isEqualTo(named);
  }

  private Login login(String assignments) {
    return Login.of(new Profile(settings(assignments), home), WarehouseOptions.DEFAULTS);
  }

  private static Settings settings(String assignments) {
    Map<String, String> environment = new HashMap<>();
    for (String assignment : assignments.strip().split(" ", -1)) {
      String[] parts = assignment.split("=", 2);
      environment.put("SNOWFLAKE_" + parts[0], parts[1]);
    }
    return Settings.of(environment);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), text);
  }
}
