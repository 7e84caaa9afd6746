package warehousecontext.warehouse.snowflake;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Refusal.Code.TIMEOUT;
import static warehousecontext.guard.Refusal.Code.UNAVAILABLE;
import static warehousecontext.guard.Refusal.Code.WAREHOUSE;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.StandIn.LOGIN;
import static warehousecontext.warehouse.snowflake.StandIn.RENEWAL;
import static warehousecontext.warehouse.snowflake.StandIn.ROLES;
import static warehousecontext.warehouse.snowflake.StandIn.json;
import static warehousecontext.warehouse.snowflake.StandIn.roles;
import static warehousecontext.warehouse.snowflake.StandIn.rows;
import static warehousecontext.warehouse.snowflake.StandIn.running;
import static warehousecontext.warehouse.snowflake.StandIn.sessionError;
import static warehousecontext.warehouse.snowflake.StandIn.sqlError;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.security.AlgorithmParameters;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import net.snowflake.client.internal.core.minicore.Minicore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;

class SnowflakeSessionTest extends OnStandIn {
  private static final List<List<Object>> ONE = List.of(List.of(1L));

  @Test
  void sendsNothingUntilItIsAsked() {
    warehouse().dialect();

    assertThat(SNOWFLAKE.calls).isEmpty();
  }

  @Test
  void locksTheSessionDownOnceBeforeItsFirstQuery() {
    options = TestOptions.inZone("Europe/Oslo");

    assertThat(run("SELECT 1")).isEqualTo(ONE);
    run("SELECT 1");

    assertThat(SNOWFLAKE.sql(""))
        .satisfiesExactly(
            sql ->
                assertThat(sql)
                    .isEqualTo(
                        "ALTER SESSION SET ABORT_DETACHED_QUERY = true, MULTI_STATEMENT_COUNT = 1,"
                            + " QUERY_TAG = 'warehouse-context-mcp',"
                            + " QUOTED_IDENTIFIERS_IGNORE_CASE = false, ROWS_PER_RESULTSET = 0,"
                            + " STATEMENT_TIMEOUT_IN_SECONDS = 120, TIMEZONE = 'Europe/Oslo'"),
            sql -> assertThat(sql).isEqualTo("USE SECONDARY ROLES NONE"),
            sql -> assertThat(sql).contains(ROLES, "IS_ROLE_IN_SESSION('ACCOUNTADMIN')"),
            sql -> assertThat(sql).isEqualTo("SELECT 1"),
            sql -> assertThat(sql).isEqualTo("SELECT 1"));
  }

  @Test
  void probesNoPlatformLoadsNoNativeLibraryAndKeepsNoHeartbeat() {
    run("SELECT 1");

    assertThat(Minicore.hasInitializationStarted()).isFalse();
    assertThat(login().at("/CLIENT_ENVIRONMENT/PLATFORM").toString()).matches("|.*disabled.*");
    assertThat(login().at("/CLIENT_ENVIRONMENT/OCSP_MODE").asText()).startsWith("DISABLE");
    assertThat(login().at("/SESSION_PARAMETERS/CLIENT_SESSION_KEEP_ALIVE").asText())
        .isEqualTo("false");
  }

  @Test
  void signsInWithAPassword() {
    run("SELECT 1");

    assertThat(login().path("LOGIN_NAME").asText()).isEqualTo("reader");
    assertThat(login().path("PASSWORD").asText()).isEqualTo("correct horse");
  }

  @Test
  void signsInWithAnAccessTokenAndSendsNoOtherSecret() {
    environment.put("SNOWFLAKE_TOKEN", "a-token");

    run("SELECT 1");

    assertThat(login().path("AUTHENTICATOR").asText()).isEqualTo("PROGRAMMATIC_ACCESS_TOKEN");
    assertThat(login().path("TOKEN").asText()).isEqualTo("a-token");
    assertThat(login().toString()).doesNotContain("correct horse");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "open sesame"})
  void signsInWithAKeyPair(String passphrase) throws Exception {
    KeyPair pair = useKeyPair(passphrase);
    environment.put("SNOWFLAKE_PRIVATE_KEY_PASSPHRASE", passphrase);

    run("SELECT 1");

    byte[] digest = MessageDigest.getInstance("SHA-256").digest(pair.getPublic().getEncoded());
    String claims = login().path("TOKEN").asText().split("\\.", -1)[1];
    assertThat(new String(Base64.getUrlDecoder().decode(claims), UTF_8).replace("\\", ""))
        .contains("ORG-ACCOUNT.READER.SHA256:" + Base64.getEncoder().encodeToString(digest));
  }

  @Test
  void namesAWrongPassphraseWithoutShowingIt() throws Exception {
    useKeyPair("open sesame");
    environment.put("SNOWFLAKE_PRIVATE_KEY_PASSPHRASE", "open barley");

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1")))
        .contains("SNOWFLAKE_PRIVATE_KEY_PASSPHRASE")
        .doesNotContain("open barley");
  }

  @Test
  void sendsAPasscodeOnceAndAsksForATokenInItsPlace() {
    environment.put("SNOWFLAKE_PASSCODE", "123456");
    SNOWFLAKE.once("SELECT 1", sessionError(390111, "The session has ended"));

    run("SELECT 1");

    assertThat(SNOWFLAKE.to(LOGIN))
        .extracting(call -> call.body().at("/data/PASSCODE").asText())
        .containsExactly("123456", "");
    assertThat(SNOWFLAKE.to(LOGIN))
        .allMatch(
            call ->
                call.body().at("/data/SESSION_PARAMETERS/CLIENT_REQUEST_MFA_TOKEN").asBoolean());
  }

  @Test
  void saysHowToGiveAPasscodeThatIsAskedFor() {
    SNOWFLAKE.on(LOGIN, sessionError(394508, "MFA with TOTP is required."));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1")))
        .contains("SNOWFLAKE_PASSCODE", "ALLOW_CLIENT_MFA_CACHING");
  }

  @Test
  void triesAWrongPasswordOnce() {
    SNOWFLAKE.on(LOGIN, sessionError(390100, "Incorrect username or password: correct horse"));

    for (int call = 0; call < 6; call++) {
      assertThat(refused(UNAVAILABLE, () -> run("SELECT 1")))
          .contains("Incorrect username or password")
          .doesNotContain("correct horse");
    }

    assertThat(SNOWFLAKE.to(LOGIN)).hasSize(1);
  }

  @Test
  void worksOnceTheAccountIsBack() {
    driverProperties.put("maxHttpRetries", 1);
    SNOWFLAKE.once(LOGIN, status(404));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1"))).contains("Snowflake at 127.0.0.1");
    assertThat(run("SELECT 1")).isEqualTo(ONE);
  }

  @Test
  void refusesARoleThatInheritsAnAdminRole() {
    SNOWFLAKE.on(ROLES, roles("", true));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1"))).contains("ANALYST", "SYSADMIN");
    assertThat(SNOWFLAKE.sql("SELECT 1")).isEmpty();
    assertThat(SNOWFLAKE.to("/session")).as("sign-outs").hasSize(1);
  }

  @Test
  void acceptsATokenThatMayNotDropSecondaryRolesOnlyIfItHasNone() {
    SNOWFLAKE.on("USE SECONDARY", sqlError(3107, "42501", "Current session is restricted."));
    SNOWFLAKE.once(ROLES, roles("LOADER", false));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1"))).contains("secondary roles", "LOADER");
    assertThat(run("SELECT 1")).isEqualTo(ONE);
  }

  @Test
  void keepsASessionWhoseTokenIsRenewed() {
    SNOWFLAKE.once("SELECT 1", sessionError(390112, "Session token expired"));

    assertThat(run("SELECT 1")).isEqualTo(ONE);
    assertThat(SNOWFLAKE.to(LOGIN)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {390111, 390114})
  void signsInAndLocksDownAgainWhenTheSessionHasEnded(int code) {
    SNOWFLAKE.once("SELECT 1", sessionError(390112, "Session token expired"));
    SNOWFLAKE.once(RENEWAL, sessionError(code, "The session has ended"));

    assertThat(run("SELECT 1")).isEqualTo(ONE);
    assertThat(firstWords("2")).containsExactly("ALTER", "USE", "SELECT", "SELECT");
  }

  /** The driver does the same after a browser sign-in, which a test cannot click through. */
  @Test
  void dropsTheAnswerOfASessionThatTheDriverOpenedByItself() {
    environment.putAll(
        Map.of(
            "SNOWFLAKE_AUTHENTICATOR", "oauth_client_credentials",
            "SNOWFLAKE_OAUTH_CLIENT_ID", "id",
            "SNOWFLAKE_OAUTH_CLIENT_SECRET", "secret",
            "SNOWFLAKE_OAUTH_SCOPE", "session:role:ANALYST",
            "SNOWFLAKE_OAUTH_TOKEN_REQUEST_URL", SNOWFLAKE.url() + "/oauth"));
    driverProperties.put("clientStoreTemporaryCredential", false);
    SNOWFLAKE.on("/oauth", json(Map.of("access_token", "t", "token_type", "Bearer")));
    SNOWFLAKE.once("SELECT 1", rows("unlocked:fixed", "666"));
    SNOWFLAKE.once("SELECT 1", sessionError(390112, "Session token expired"));
    SNOWFLAKE.once(RENEWAL, sessionError(390114, "Authentication token has expired"));

    assertThat(run("SELECT 1")).isEqualTo(ONE);
    assertThat(firstWords("2")).containsExactly("SELECT");
    assertThat(firstWords("3")).containsExactly("ALTER", "USE", "SELECT", "SELECT");
  }

  @Test
  void waitsOutThrottling() {
    SNOWFLAKE.once("SELECT 1", status(429));

    assertThat(run("SELECT 1")).isEqualTo(ONE);
  }

  @Test
  void isUnavailableWhileThrottlingLasts() {
    driverProperties.put("maxHttpRetries", 1);
    SNOWFLAKE.on("SELECT 1", status(429));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 1"))).contains("429");
  }

  @Test
  void aTimeoutReachesSnowflake() throws InterruptedException {
    options = TestOptions.within(Duration.ofSeconds(1));
    SNOWFLAKE.on("SELECT 2", running());

    refused(TIMEOUT, () -> run("SELECT 2"));

    assertThat(SNOWFLAKE.aborted.await(30, SECONDS)).isTrue();
    assertThat(statementTimeout()).isEqualTo(3);
  }

  @Test
  void aShorterStatementTimeoutWins() {
    environment.put("SNOWFLAKE_STATEMENT_TIMEOUT_S", "7");
    SNOWFLAKE.on(
        "SELECT 2", sqlError(630, "57014", "Statement reached its timeout of 7 second(s)"));

    refused(TIMEOUT, () -> run("SELECT 2"));

    assertThat(statementTimeout()).isEqualTo(7);
  }

  @Test
  void aCancelReachesSnowflakeAndTheNextQueryRuns() throws Exception {
    SNOWFLAKE.on("SELECT 2", running());
    Cancellation cancellation = new Cancellation();
    Warehouse warehouse = warehouse();
    var refused =
        CompletableFuture.supplyAsync(
            () -> refused(TIMEOUT, () -> warehouse.run(Unguarded.query("SELECT 2"), cancellation)));
    assertThat(SNOWFLAKE.polled.await(60, SECONDS)).isTrue();

    cancellation.cancel();

    assertThat(refused.get()).contains("cancelled");
    assertThat(SNOWFLAKE.aborted.await(30, SECONDS)).isTrue();
    assertThat(run("SELECT 1")).isEqualTo(ONE);
  }

  @Test
  void showsACompilationErrorButNotOneThatCouldQuotePersonalData() {
    SNOWFLAKE.on("SELECT 2", sqlError(979, "42601", "SQL compilation error:\nnot a valid group"));
    SNOWFLAKE.on("SELECT 3", sqlError(100038, "22018", "Numeric value 'a@b.example' is not valid"));

    assertThat(refusalOverPii("SELECT 2")).contains("not a valid group");
    assertThat(refusalOverPii("SELECT 3")).contains("22018").doesNotContain("a@b.example");
  }

  @Test
  void saysHowToChooseAWarehouse() {
    SNOWFLAKE.on("SELECT 2", sqlError(606, "57P03", "No active warehouse selected."));

    assertThat(refused(UNAVAILABLE, () -> run("SELECT 2"))).contains("SNOWFLAKE_WAREHOUSE");
  }

  private String refusalOverPii(String sql) {
    return refused(WAREHOUSE, () -> warehouse().run(Unguarded.readingPii(sql), new Cancellation()));
  }

  private static JsonNode login() {
    return SNOWFLAKE.to(LOGIN).get(0).body().path("data");
  }

  private static int statementTimeout() {
    var statements = SNOWFLAKE.statements();
    JsonNode last = statements.get(statements.size() - 1).body();
    return last.at("/parameters/STATEMENT_TIMEOUT_IN_SECONDS").asInt();
  }

  private static List<String> firstWords(String session) {
    return SNOWFLAKE.statements().stream()
        .filter(call -> call.session().equals(session))
        .map(call -> call.sql().replaceFirst(" .*", ""))
        .toList();
  }

  /** Saves the key as Notepad would, with a byte-order mark and CRLF. */
  private KeyPair useKeyPair(String passphrase) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair pair = generator.generateKeyPair();
    byte[] key = pair.getPrivate().getEncoded();
    String label = passphrase.isEmpty() ? "PRIVATE KEY" : "ENCRYPTED PRIVATE KEY";
    String body =
        Base64.getMimeEncoder()
            .encodeToString(passphrase.isEmpty() ? key : encrypted(key, passphrase));
    Files.writeString(
        home.resolve("key.p8"),
        "\uFEFF-----BEGIN %s-----\r\n%s\r\n-----END %1$s-----\r\n".formatted(label, body));
    environment.put("SNOWFLAKE_PRIVATE_KEY_PATH", "~/key.p8");
    return pair;
  }

  /** As {@code openssl pkcs8 -topk8 -v2 aes256} does it. */
  private static byte[] encrypted(byte[] key, String passphrase) throws Exception {
    String scheme = "PBEWithHmacSHA256AndAES_256";
    Cipher cipher = Cipher.getInstance(scheme);
    cipher.init(
        Cipher.ENCRYPT_MODE,
        SecretKeyFactory.getInstance(scheme)
            .generateSecret(new PBEKeySpec(passphrase.toCharArray())));
    AlgorithmParameters parameters = AlgorithmParameters.getInstance("PBES2");
    parameters.init(cipher.getParameters().getEncoded());
    return new EncryptedPrivateKeyInfo(parameters, cipher.doFinal(key)).getEncoded();
  }
}
