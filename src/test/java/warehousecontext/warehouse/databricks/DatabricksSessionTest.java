package warehousecontext.warehouse.databricks;

import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.matchingJsonPath;
import static com.github.tomakehurst.wiremock.client.WireMock.not;
import static com.github.tomakehurst.wiremock.client.WireMock.notContaining;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.stubbing.Scenario.STARTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static warehousecontext.warehouse.Expect.eventually;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** Sessions and queries, through the real driver. */
@Timeout(120)
class DatabricksSessionTest extends ScriptedWarehouse {
  private static final String ORDERS = "SELECT id FROM orders";

  @Test
  void sendsNothingUntilAskedAndThenOnlyWhatAQueryNeeds() {
    assertThat(standIn.http.getAllServeEvents()).isEmpty();

    assertThat(run(ORDERS)).containsExactly(List.of(7L));
    warehouse.close();

    assertThat(standIn.http.getAllServeEvents())
        .extracting(event -> event.getRequest().getUrl())
        .allMatch(url -> url.startsWith("/api/2.0/sql/") || url.contains("/.well-known/"));
  }

  @Test
  void opensATaggedSessionInItsZoneAndCatalog() {
    when(Answer.of("main|Asia/Tokyo|" + DatabricksBackend.ESCAPED), "current_timezone()");
    reopen(
        Map.of("DATABRICKS_TOKEN", " dapi1\n", "DATABRICKS_CATALOG", "`main`"),
        TestOptions.within(Duration.ofMinutes(5), "Asia/Tokyo"));

    run(ORDERS);

    standIn.http.verify(
        1,
        postRequestedFor(urlEqualTo(StandIn.SESSIONS))
            .withHeader("Authorization", equalTo("Bearer dapi1"))
            .withRequestBody(matchingJsonPath("$.catalog", equalTo("main")))
            .withRequestBody(matchingJsonPath("$..timezone", equalTo("Asia/Tokyo")))
            .withRequestBody(matchingJsonPath("$..statement_timeout", equalTo("302")))
            .withRequestBody(matchingJsonPath("$..query_tags", equalTo(Login.QUERY_TAG))));
  }

  @Test
  void signsInAsAServicePrincipal() {
    asServicePrincipal("hush", () -> run(ORDERS));

    standIn.http.verify(
        postRequestedFor(urlEqualTo(StandIn.SESSIONS))
            .withHeader("Authorization", equalTo("Bearer t1")));
  }

  @ParameterizedTest
  @CsvSource({"sql, 1", "all-apis, 2", "sql:restricted-query, 3"})
  void signsInWithASecretThatHasOnlyOneScope(String scope, int requests) {
    Map<String, String> refusal =
        Map.of(
            "error",
            "access_denied",
            "error_description",
            "Scopes 'x' are not assigned to the client app");
    standIn.http.stubFor(
        post("/token")
            .atPriority(1)
            .withFormParam("scope", not(equalTo(scope)))
            .willReturn(jsonResponse(refusal, 403)));

    asServicePrincipal("hush", () -> assertThat(run(ORDERS)).hasSize(1));

    standIn.http.verify(requests, postRequestedFor(urlEqualTo("/token")));
  }

  @ParameterizedTest
  @ValueSource(strings = {StandIn.SESSIONS, StandIn.STATEMENTS})
  void goesOnWithoutItsTagWhereTheWorkspaceHasNone(String refusing) {
    failOnce(
        refusing, error(400, "[CONFIG_NOT_AVAILABLE] Configuration query_tags is not available."));

    assertThat(run(ORDERS)).hasSize(1);

    standIn.http.verify(
        1,
        postRequestedFor(urlEqualTo(StandIn.SESSIONS))
            .withRequestBody(notContaining("query_tags")));
  }

  @Test
  void aRejectedSecretIsNotShownAndIsSentOnceACall() {
    standIn.http.stubFor(
        post("/token").willReturn(jsonResponse(Map.of("error", "invalid_client"), 401)));

    asServicePrincipal(
        "mistyped",
        () -> {
          assertThat(refusal(ORDERS))
              .hasMessageContaining("rejected")
              .hasMessageNotContaining("mistyped");
          refusal(ORDERS);
        });

    standIn.http.verify(2, postRequestedFor(urlEqualTo("/token")));
  }

  private void asServicePrincipal(String secret, Runnable work) {
    String endpoints = "{\"token_endpoint\":\"%1$s/token\",\"authorization_endpoint\":\"%1$s/a\"}";
    standIn.http.stubFor(
        get("/oidc/.well-known/oauth-authorization-server")
            .willReturn(okJson(endpoints.formatted("http://127.0.0.1:" + standIn.http.port()))));
    standIn.http.stubFor(
        post("/token")
            .withBasicAuth("app", "hush")
            .withRequestBody(containing("grant_type=client_credentials"))
            .willReturn(
                okJson("{\"access_token\":\"t1\",\"token_type\":\"Bearer\",\"expires_in\":3600}")));
    reopen(
        Map.of("DATABRICKS_CLIENT_ID", "app", "DATABRICKS_CLIENT_SECRET", secret),
        WarehouseOptions.DEFAULTS);

    // Without its own switch for tests, the driver would sign in on port 443.
    System.setProperty("isFakeServiceTest", "true");
    try {
      work.run();
    } finally {
      System.clearProperty("isFakeServiceTest");
    }
  }

  @Test
  void aRejectedTokenIsNotShownAndWorksOnceItIsAccepted() {
    var rejecting =
        standIn.http.stubFor(
            post(StandIn.SESSIONS).willReturn(error(401, "Bad dapi-not-a-secret")));

    for (int call = 0; call < 4; call++) {
      Refusal refusal = refusal(ORDERS);
      assertThat(refusal.code()).isEqualTo(Code.UNAVAILABLE);
      assertThat(refusal).hasMessageContaining("rejected").hasMessageNotContaining("not-a-secret");
    }
    standIn.http.removeStub(rejecting);

    assertThat(run(ORDERS)).hasSize(1);
  }

  @Test
  void worksOnceAMissingPermissionIsGiven() {
    failOnce(StandIn.SESSIONS, error(403, "No CAN USE on this warehouse"));

    assertThat(refusal(ORDERS)).hasMessageContaining("No CAN USE");
    assertThat(run(ORDERS)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '~',
      value = {
        "hive_metastore|UTC|'\"\\${x}, DATABRICKS_CATALOG",
        "main|Asia/Tokyo|'\"\\${x}, time zone",
        "main|UTC|\\'\\\"\\\\$\\u007Bx}, backslash"
      })
  void refusesASessionThatWouldReadQueriesOtherwise(String session, String cause) {
    when(Answer.of(session), "current_timezone()");

    assertThat(refusal(ORDERS)).hasMessageContaining(cause);
    assertThat(standIn.statements).hasSize(1);
  }

  @Test
  void anExpiredSessionIsReplacedAndCheckedAgain() {
    warehouse.metadata();
    failOnce(StandIn.STATEMENTS, error(400, "Invalid SessionHandle: Session [s1] is closed"));

    assertThat(run(ORDERS)).hasSize(1);
    assertThat(sent("current_timezone()")).hasSize(2);
    standIn.http.verify(2, postRequestedFor(urlEqualTo(StandIn.SESSIONS)));
  }

  @Test
  void waitsOutBriefThrottling() {
    warehouse.metadata();
    failOnce(StandIn.STATEMENTS, error(429, "Too many requests").withHeader("Retry-After", "0"));

    assertThat(run(ORDERS)).hasSize(1);
  }

  @Test
  void lastingThrottlingIsUnavailable() {
    warehouse.metadata();
    standIn.http.stubFor(
        post(StandIn.STATEMENTS).willReturn(error(429, "Too many").withHeader("Retry-After", "0")));

    Refusal refusal = refusal("SELECT id FROM people");

    assertThat(refusal.code()).isEqualTo(Code.UNAVAILABLE);
    assertThat(refusal).hasMessageContaining("busy");
  }

  @Test
  void aTimeoutReachesTheWarehouse() throws Exception {
    when(Answer.RUNNING, QUERY);
    reopen(StandIn.TOKEN, TestOptions.within(Duration.ofSeconds(1)));

    assertThat(refusal(ORDERS).code()).isEqualTo(Code.TIMEOUT);
    eventually(() -> !standIn.cancelled.isEmpty());
  }

  @Test
  void aCancelReachesTheWarehouse() throws Exception {
    when(Answer.RUNNING, QUERY);
    reopen(StandIn.TOKEN, TestOptions.within(Duration.ofHours(1)));
    GuardedQuery query = guarded(ORDERS);
    Cancellation cancellation = new Cancellation();
    CompletableFuture<Refusal> outcome =
        CompletableFuture.supplyAsync(
            () -> catchThrowableOfType(Refusal.class, () -> warehouse.run(query, cancellation)));
    eventually(() -> !sent(QUERY).isEmpty());

    cancellation.cancel();

    assertThat(outcome.join()).hasMessageContaining("cancelled");
    eventually(() -> !standIn.cancelled.isEmpty());
    standIn.http.verify(
        postRequestedFor(urlEqualTo(StandIn.STATEMENTS))
            .withRequestBody(matchingJsonPath("$.wait_timeout", equalTo("0s"))));
  }

  @ParameterizedTest
  @CsvSource({"57KD0, Timed out, TIMEOUT", "HY000, Inline byte limit exceeded., TOO_LARGE"})
  void knowsTheWarehousesOwnLimits(String state, String message, Code code) {
    when(Answer.failed(state, message), QUERY);

    assertThat(refusal(ORDERS).code()).isEqualTo(code);
  }

  @Test
  void showsAnErrorWithoutTheStatementAndOnlyWhereNoPiiIsRead() {
    when(Answer.failed("22018", "[CAST_INVALID_INPUT] Bad 'ann'.\n== SQL ==\nSELECT"), QUERY);

    assertThat(refusal(ORDERS)).hasMessage("[CAST_INVALID_INPUT] Bad 'ann'.");
    assertThat(refusal("SELECT id FROM people")).hasMessageNotContaining("ann'");
  }

  @Test
  void readsTypedRows() {
    when(
        Answer.of(
            "bigint|[9007199254740993]|decimal(9,2)|[1.50]|string|[1]|date|[null]"
                + "|timestamp|[\"2026-01-02T03:04:00.000000\"]|array<double>|[[0.5,\"NaN\"]]"),
        QUERY);

    assertThat(run("SELECT 1, 2, 3, 4, 5, 6"))
        .containsExactly(
            Arrays.asList(
                "9007199254740993",
                new BigDecimal("1.5"),
                "[1]",
                null,
                "2026-01-02T03:04:00Z",
                List.of(0.5, "NaN")));
  }

  /** The driver deletes {@code ESCAPE "'}, which would let the second literal run as SQL. */
  @Test
  void literalsArriveAsTheyWereChecked() {
    GuardedQuery query =
        guarded("SELECT concat(' ESCAPE \"', ', Contact, ', '${env:HOME}') FROM people");

    warehouse.run(query, new Cancellation());

    assertThat(sent(QUERY).get(0)).contains(query.sql()).doesNotContain("${");
  }

  @Test
  void sendsNothingThatTheDriverWouldRewrite() {
    assertThat(refusal("SELECT 'a' LIKE 'a' ESCAPE ''").code()).isEqualTo(Code.UNSUPPORTED);
    assertThat(sent(QUERY)).isEmpty();
  }

  private void failOnce(String path, ResponseDefinitionBuilder response) {
    standIn.http.stubFor(
        post(path)
            .inScenario("once")
            .whenScenarioStateIs(STARTED)
            .willSetStateTo("over")
            .willReturn(response));
  }

  private static ResponseDefinitionBuilder error(int status, String message) {
    return jsonResponse(Map.of("error_code", "ERROR", "message", message), status);
  }
}
