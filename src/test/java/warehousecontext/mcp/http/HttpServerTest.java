package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static warehousecontext.mcp.Requests.MODERN;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.AuditLog;
import warehousecontext.mcp.Requests;
import warehousecontext.mcp.Service;
import warehousecontext.mcp.http.Wire.Reply;

@Timeout(60)
class HttpServerTest {
  private static final int RUNNING = 16;
  private static final String PING = request("ping", Map.of());
  private static final String MODERN_HEADER = "MCP-Protocol-Version: 2026-07-28";

  @TempDir static Path shared;
  @AutoClose private static TestWarehouse real;

  @TempDir Path folder;
  private final HeldWarehouse warehouse = new HeldWarehouse(real);
  private final List<Wire> wires = new ArrayList<>();
  private Duration idleTimeout = Duration.ofSeconds(30);
  private Duration grace = Duration.ofSeconds(30);
  private HttpServer server;

  @BeforeAll
  static void open() throws SQLException {
    real = TestWarehouse.of(shared, "CREATE TABLE t AS SELECT 1 AS id");
  }

  @AfterEach
  void stop() throws IOException {
    warehouse.close();
    for (Wire wire : wires) {
      wire.close();
    }
    server.close();
  }

  /** The first connection starts the server, so a test sets its times before that. */
  private Wire connect() throws IOException {
    if (server == null) {
      WarehouseContext context = TestWarehouse.context(warehouse);
      server =
          HttpServer.start(
              new Service("1", context, null, AuditLog.at(folder.resolve("audit.jsonl"))),
              new HttpSettings(
                  new InetSocketAddress("127.0.0.1", 0),
                  new AllowedHosts(List.of("Data.Example", "one.example:8443")),
                  new BearerToken(Wire.TOKEN),
                  idleTimeout,
                  grace));
    }
    Wire wire = new Wire(server.port());
    wires.add(wire);
    return wire;
  }

  private Reply post(String body, String... headers) throws IOException {
    return connect().post(body, headers).reply();
  }

  private Wire heldCall() throws IOException, InterruptedException {
    Wire wire = connect().post(query(HeldWarehouse.SQL));
    warehouse.started.acquire();
    return wire;
  }

  private static String request(String method, Map<String, ?> params) {
    return Requests.request(1, method, params);
  }

  private static String query(String sql) {
    return Requests.query(1, sql);
  }

  @Test
  void servesAClassicClientWithNoSession() throws IOException {
    Reply opened = post(request("initialize", Map.of("protocolVersion", "2025-06-18")));
    Reply told = post("{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}");
    Reply answered = post(query("SELECT 'Größe'"), "MCP-Protocol-Version: 2025-06-18");
    Reply read = post(request("resources/read", Map.of("uri", "warehouse://tables")));

    assertThat(opened.json().at("/result/protocolVersion").asText()).isEqualTo("2025-06-18");
    assertThat(opened.head()).doesNotContainIgnoringCase("session").doesNotContain("Jetty");
    assertThat(told.status()).isEqualTo(202);
    assertThat(answered.cell()).isEqualTo("Größe");
    assertThat(read.json().findValue("text").asText()).contains("\"total\":1");
  }

  @Test
  void servesAModernClientAndHoldsItToItsHeaders() throws IOException {
    String discover = request("server/discover", Map.of("_meta", MODERN));
    String call = Requests.query(1, "SELECT 7", MODERN);

    assertThat(post(discover, MODERN_HEADER, "Mcp-Method: server/discover").body())
        .contains("supportedVersions");
    assertThat(post(call, MODERN_HEADER, "Mcp-Method: tools/call", "Mcp-Name: run_query").cell())
        .isEqualTo("7");
    assertThat(post(call, MODERN_HEADER, "Mcp-Method: tools/call").status()).isEqualTo(400);
    assertThat(Files.readString(folder.resolve("audit.jsonl"))).contains("\"127.0.0.1\"");
  }

  @Test
  void aVersionHeaderThatDoesNotFitTheRequestHasItsOwnCodes() throws IOException {
    Reply mismatched = post(PING, MODERN_HEADER);
    Reply unknown = post(PING, "MCP-Protocol-Version: 1999-01-01");

    assertThat(List.of(mismatched.status(), unknown.status())).containsOnly(400);
    assertThat(mismatched.json().at("/error/code").asInt()).isEqualTo(-32020);
    assertThat(unknown.json().at("/error/code").asInt()).isEqualTo(-32022);
    assertThat(unknown.json().get("id").asInt()).isEqualTo(1);
    assertThat(unknown.json().at("/error/data").toString())
        .contains("\"requested\":\"1999-01-01\"", "\"supported\":[\"2026-07-28\",\"2025-11-25\"");
  }

  @Test
  void answersABatchOnlyUnderTheVersionThatHasThem() throws IOException {
    String told = "{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}";
    String batch = "[%s, %s, %s]".formatted(told, PING, query("SELECT 'Größe'"));

    assertThat(post(batch).json()).hasSize(2).anyMatch(one -> one.toString().contains("Größe"));
    assertThat(post(batch, "MCP-Protocol-Version: 2025-03-26").status()).isEqualTo(200);
    assertThat(post("[" + told + "]").status()).isEqualTo(202);
    assertThat(post(batch, "MCP-Protocol-Version: 2025-06-18").status()).isEqualTo(400);
    assertThat(post(batch, "Content-Type: text/plain").status()).isEqualTo(415);
  }

  @Test
  void hangingUpOnABatchCancelsItsCalls() throws Exception {
    Wire wire = connect().post("[" + query(HeldWarehouse.SQL) + "]");
    warehouse.started.acquire();
    wire.close();

    assertThat(warehouse.cancelled.await(30, SECONDS)).isTrue();
  }

  @Test
  void aClassicProtocolErrorTravelsWith200() throws IOException {
    Reply method = post(request("no/such/method", Map.of()));
    Reply tool = post(request("tools/call", Map.of("name", "größe")));

    assertThat(List.of(method.status(), tool.status())).containsOnly(200);
    assertThat(method.json().at("/error/code").asInt()).isEqualTo(-32601);
    assertThat(tool.json().at("/error/code").asInt()).isEqualTo(-32602);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /mcp    | Authorization: bearer  Test-Token         | 200
          POST /mcp    | Authorization:                            | 401
          POST /mcp    | Authorization: Bearer Test-Toke           | 401
          POST /mcp    | Authorization: Basic  Test-Token          | 401
          POST /mcp    | Host: DATA.example:443                    | 200
          POST /mcp    | Host: [::1]:8000                          | 200
          POST /mcp    | Host: one.example:8443                    | 200
          POST /mcp    | Host: one.example:8444                    | 421
          POST /mcp    | Host: localhost.foreign.example           | 421
          POST /mcp    | Host: 192.0.2.1                           | 421
          POST /mcp    | Host:                                     | 400
          POST /mcp    | Origin: https://data.example              | 200
          POST /mcp    | Origin: http://localhost:6274             | 200
          POST /mcp    | Origin: http://localhost@foreign.example  | 403
          POST /mcp    | Origin: null                              | 403
          POST /mcp    | Content-Type: application/json; charset=x | 200
          POST /mcp    | Content-Type: text/plain                  | 415
          POST /mcp    | Content-Length: 1048577                   | 413
          POST /mcp    | MCP-Protocol-Version: 1999-01-01          | 400
          GET /mcp     | Accept: text/event-stream                 | 405
          TRACE /mcp   | Accept:                                   | 405
          POST /a/mcp  | Accept:                                   | 404
          POST /%zz    | Accept:                                   | 400
          GET /healthz | Authorization:                            | 200
          GET /healthz | Host: 192.0.2.1:8000                      | 200
          GET /healthz | Host: foreign.example                     | 421
          """)
  void answersByTheHeadersInJsonThatNamesNoSoftware(String start, String header, int status)
      throws IOException {
    Reply reply = connect().send(start, PING.getBytes(UTF_8), header).reply();

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.json().has("error")).isEqualTo(status != 200);
    assertThat(reply.head() + reply.body()).doesNotContain("etty", "Exception", Wire.TOKEN);
  }

  @Test
  void theTokensCaseMattersEvenAfterTheRightOneOnTheSameConnection() throws IOException {
    Wire wire = connect();
    assertThat(wire.post(PING).reply().status()).isEqualTo(200);
    assertThat(wire.post(PING).reply().status()).isEqualTo(200);

    Reply reply = wire.post(PING, "Authorization: Bearer test-token").reply();

    assertThat(reply.status()).isEqualTo(401);
    assertThat(reply.head()).contains("WWW-Authenticate: Bearer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "null", "[]", "{\"id\": {}, \"method\": \"ping\"}"})
  void aMalformedBodyGets400(String body) throws IOException {
    Reply reply = post(body);

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.json().at("/error/code").asInt()).isIn(-32700, -32600);
  }

  @Test
  void sqlThatIsNotUtf8IsNotRun() throws IOException {
    byte[] body = query("SELECT 'Größe'").getBytes(ISO_8859_1);

    assertThat(connect().send("POST /mcp", body).reply().status()).isEqualTo(400);
  }

  @Test
  void aClientThatSendsAllOfAHugeBodyStillReadsWhyItWasRefused() throws IOException {
    Reply reply = connect().send("POST /mcp", new byte[16 << 20]).reply();

    assertThat(reply.status()).isEqualTo(413);
    assertThat(reply.body()).contains("at most");
  }

  @Test
  void aBodyOfUnstatedLengthIsBoundedToo() throws IOException {
    int size = McpServlet.MAX_BODY_BYTES + 1;
    String chunk = Integer.toHexString(size) + "\r\n" + " ".repeat(size) + "\r\n0\r\n\r\n";

    assertThat(post(chunk, "Content-Length:", "Transfer-Encoding: chunked").status())
        .isEqualTo(413);
  }

  @Test
  void anOverloadGets503WhileTheRestAreAnsweredAndAudited() throws Exception {
    List<Wire> callers = new ArrayList<>();
    for (int i = 0; i <= RUNNING + HttpServer.MOST_WAITING; i++) {
      callers.add(i < RUNNING ? heldCall() : connect().post(query(HeldWarehouse.SQL)));
    }

    Wire refused = firstAnswered(callers);
    Reply busy = refused.reply();
    assertThat(busy.status()).isEqualTo(503);
    assertThat(busy.head()).contains("Retry-After: 1");
    assertThat(post(PING).status()).isEqualTo(200);

    warehouse.released.countDown();
    callers.remove(refused);
    for (Wire caller : callers) {
      assertThat(caller.reply().cell()).isEqualTo("held");
    }
    List<String> lines = Files.readAllLines(folder.resolve("audit.jsonl"));
    assertThat(lines).hasSameSizeAs(callers);
    for (String line : lines) {
      JsonNode entry = Json.mapper().readTree(line);
      assertThat(entry.get("client").asText()).isEqualTo("127.0.0.1");
    }
  }

  private static Wire firstAnswered(List<Wire> callers) throws IOException, InterruptedException {
    while (true) {
      for (Wire caller : callers) {
        if (caller.socket.getInputStream().available() > 0) {
          return caller;
        }
      }
      Thread.sleep(10);
    }
  }

  @Test
  void hangingUpCancelsTheQuery() throws Exception {
    heldCall().close();

    assertThat(warehouse.cancelled.await(30, SECONDS)).isTrue();
  }

  @Test
  void aCallMayOutlastTheTimeoutsForSlowClients() throws Exception {
    idleTimeout = Duration.ofMillis(750);
    Wire wire = heldCall();

    assertThat(warehouse.cancelled.await(2, SECONDS)).isFalse();
    warehouse.released.countDown();
    assertThat(wire.reply().cell()).isEqualTo("held");
  }

  @Test
  void aClientThatTricklesItsHeadersIsCutOff() throws IOException {
    idleTimeout = Duration.ofMillis(250);
    Wire wire = connect();
    wire.write("POST /mcp HTTP/1.1\r\nHost: localhost\r\nSlow: ");

    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 600; i++) {
                wire.write("a");
                Thread.sleep(50);
              }
            });
  }

  @Test
  void stoppingFinishesTheCallsInFlight() throws Exception {
    Wire wire = heldCall();
    CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);

    assertThat(warehouse.cancelled.await(500, MILLISECONDS)).isFalse();
    assertThat(stopped).isNotDone();
    warehouse.released.countDown();
    assertThat(wire.reply().cell()).isEqualTo("held");
    stopped.join();
  }

  @Test
  void stoppingCancelsACallThatOutlastsTheGraceAndSaysSo() throws Exception {
    grace = Duration.ofMillis(50);
    Wire wire = heldCall();

    server.close();

    assertThat(wire.reply().body()).contains("cancelled");
  }

  @Test
  void clientsThatStallInALongBodyHoldUpNobody() throws IOException {
    for (int i = 0; i < 200; i++) {
      connect().send("POST /mcp", new byte[200_000], "Content-Length: 900000");
    }

    assertThat(connect().send("GET /healthz", new byte[0]).reply().status()).isEqualTo(200);
    assertThat(post(query("SELECT 7") + " ".repeat(500_000)).cell()).isEqualTo("7");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowCallWithAProgressTokenGetsProgressAndThenItsAnswer(boolean modern) throws IOException {
    Wire wire = heldWithProgress(modern);
    readUpTo(wire, "notifications/progress");
    warehouse.released.countDown();

    assertThat(readUpTo(wire, "structuredContent")).contains("held");
  }

  @Test
  void hangingUpOnProgressCancelsTheCall() throws Exception {
    Wire wire = heldWithProgress(false);
    assertThat(readUpTo(wire, "notifications/progress")).contains("\"progressToken\":7");
    wire.close();

    assertThat(warehouse.cancelled.await(30, SECONDS)).isTrue();
  }

  private Wire heldWithProgress(boolean modern) throws IOException {
    Map<String, Object> meta = new HashMap<>(modern ? MODERN : Map.of());
    meta.put("progressToken", 7);
    String call = Requests.query(1, HeldWarehouse.SQL, meta);
    String accept = "Accept: application/json, text/event-stream";
    return modern
        ? connect()
            .post(call, accept, MODERN_HEADER, "Mcp-Method: tools/call", "Mcp-Name: run_query")
        : connect().post(call, accept);
  }

  /** The next line of the reply that has this text. */
  private static String readUpTo(Wire wire, String text) throws IOException {
    StringBuilder line = new StringBuilder();
    for (InputStream in = wire.socket.getInputStream(); line.indexOf(text) < 0; ) {
      line.setLength(0);
      for (int b = in.read(); b != '\n'; b = in.read()) {
        assertThat(b).as("the reply goes on").isNotNegative();
        line.append((char) b);
      }
    }
    return line.toString();
  }
}
