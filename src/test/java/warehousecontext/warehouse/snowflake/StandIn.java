package warehousecontext.warehouse.snowflake;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Speaks the driver's protocol on loopback. It runs no SQL: a statement gets the reply of the
 * latest rule whose text it contains, and one that has no rule fails.
 */
final class StandIn
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterAllCallback,
        ResponseDefinitionTransformerV2 {
  static final String LOGIN = "/session/v1/login-request";
  static final String RENEWAL = "/session/token-request";
  static final String ROLES = "CURRENT_SECONDARY_ROLES()";
  static final String TAGS = "TAG_REFERENCES_ALL_COLUMNS";

  private static final String QUERY = "/queries/v1/query-request";
  private static final String RESULT = "/queries/q/result";
  private static final JsonMapper JSON = new JsonMapper();

  /** A request, with the number of the session that sent it. */
  record Call(String path, String session, JsonNode body) {
    String sql() {
      return body.path("sqlText").asText();
    }
  }

  private record Rule(
      String text, Function<String, ResponseDefinitionBuilder> reply, AtomicInteger usesLeft) {}

  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile CountDownLatch polled;
  volatile CountDownLatch aborted;

  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final AtomicInteger sessions = new AtomicInteger();
  private final Map<String, String> realProperties = new HashMap<>();
  private WireMockServer server;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    // The driver keeps caches in the home folder.
    String home = Files.createDirectories(Path.of("target", "snowflake-home")).toRealPath() + "";
    for (String property :
        List.of(
            "user.home",
            "net.snowflake.jdbc.ocspResponseCacheDir",
            "net.snowflake.jdbc.temporaryCredentialCacheDir")) {
      realProperties.put(property, System.setProperty(property, home));
    }
    server = new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort().extensions(this));
    server.start();
    server.stubFor(any(anyUrl()).willReturn(aResponse()));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    calls.clear();
    rules.clear();
    sessions.set(0);
    polled = new CountDownLatch(1);
    aborted = new CountDownLatch(1);
    on("ALTER SESSION", rows("status", "done"));
    on("USE SECONDARY ROLES", rows("status", "done"));
    on(ROLES, roles("", false));
    on("SELECT 1", rows("one:fixed", "1"));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    server.stop();
    realProperties.forEach(
        (property, value) -> System.getProperties().compute(property, (name, ours) -> value));
  }

  String url() {
    return "http://127.0.0.1:" + server.port();
  }

  /** Answers each statement that contains {@code text}, or each request to that path. */
  void on(String text, ResponseDefinitionBuilder reply) {
    answer(text, sql -> reply);
  }

  /** As {@link #on}, with a reply that depends on the statement. */
  void answer(String text, Function<String, ResponseDefinitionBuilder> reply) {
    rules.add(0, new Rule(text, reply, new AtomicInteger(Integer.MAX_VALUE)));
  }

  void once(String text, ResponseDefinitionBuilder reply) {
    rules.add(0, new Rule(text, sql -> reply, new AtomicInteger(1)));
  }

  List<Call> statements() {
    return to(QUERY);
  }

  List<String> sql(String containing) {
    return statements().stream().map(Call::sql).filter(sql -> sql.contains(containing)).toList();
  }

  List<Call> to(String path) {
    return calls.stream().filter(call -> call.path().equals(path)).toList();
  }

  /**
   * A result. Columns are {@code name}, for text, or {@code name:type} or {@code name:type:scale};
   * values are separated by {@code |}, and {@code ~} is NULL.
   */
  static ResponseDefinitionBuilder rows(String columns, String... rows) {
    List<List<String>> rowset = new ArrayList<>();
    for (String row : rows) {
      rowset.add(Arrays.stream(row.split("\\|", -1)).map(v -> v.equals("~") ? null : v).toList());
    }
    return result(columns, Map.of("queryResultFormat", "json", "rowset", rowset));
  }

  static ResponseDefinitionBuilder result(String columns, Map<String, Object> rows) {
    List<Object> types = new ArrayList<>();
    for (String column : columns.split(" ")) {
      String[] parts = (column + (column.contains(":") ? ":0" : ":text:0")).split(":");
      int scale = Integer.parseInt(parts[2]);
      types.add(Map.of("name", parts[0], "type", parts[1], "precision", 38, "scale", scale));
    }
    Map<String, Object> data = new HashMap<>(rows);
    data.putAll(Map.of("queryId", "q", "statementTypeId", 4096, "version", 1, "rowtype", types));
    data.put("parameters", parameters());
    return json(Map.of("success", true, "data", data));
  }

  static ResponseDefinitionBuilder roles(String secondary, boolean sysadmin) {
    return roles(secondary, sysadmin, "SHOP|SALES");
  }

  /** What the lock-down learns of a session that is in {@code DATABASE|SCHEMA}. */
  static ResponseDefinitionBuilder roles(String secondary, boolean sysadmin, String place) {
    return rows(
        "role secondary db schema a:boolean b:boolean c:boolean d:boolean e:boolean f:boolean",
        "ANALYST|{\"roles\":\"%s\",\"value\":\"\"}|%s|0|0|0|%s|0|0"
            .formatted(secondary, place, sysadmin ? 1 : 0));
  }

  static ResponseDefinitionBuilder sqlError(int code, String sqlState, String message) {
    var data = Map.of("sqlState", sqlState, "errorCode", code + "", "queryId", "q");
    return json(Map.of("success", false, "code", code + "", "message", message, "data", data));
  }

  /** An error about the session or the sign-in, which has no SQLSTATE. */
  static ResponseDefinitionBuilder sessionError(int code, String message) {
    return json(Map.of("success", false, "code", code + "", "message", message));
  }

  /** A statement that runs until it is aborted. */
  static ResponseDefinitionBuilder running() {
    return json(Map.of("success", true, "code", "333333", "data", Map.of("getResultUrl", RESULT)))
        .withFixedDelay(20);
  }

  static ResponseDefinitionBuilder json(Object body) {
    return okJson(JSON.valueToTree(body).toString());
  }

  @Override
  public String getName() {
    return "snowflake";
  }

  @Override
  public ResponseDefinition transform(ServeEvent event) {
    var request = event.getRequest();
    String token = String.valueOf(request.getHeader("Authorization"));
    String path = request.getUrl().replaceFirst("\\?.*", "");
    Call call = new Call(path, token.replaceAll("\\D", ""), body(request.getBodyAsString()));
    calls.add(call);
    for (Rule rule : rules) {
      boolean fits =
          path.equals(QUERY) ? call.sql().contains(rule.text()) : path.equals(rule.text());
      if (fits && rule.usesLeft().getAndDecrement() > 0) {
        return rule.reply().apply(call.sql()).build();
      }
    }
    return usualReply(call).build();
  }

  private ResponseDefinitionBuilder usualReply(Call call) {
    switch (call.path()) {
      case QUERY:
        return sqlError(1003, "42000", "The stand-in has no rule for: " + call.sql());
      case LOGIN:
        return session("token", sessions.incrementAndGet() + "");
      case RENEWAL:
        return session("sessionToken", call.session());
      case RESULT:
        polled.countDown();
        return aborted.getCount() > 0 ? running() : sqlError(604, "57014", "Canceled");
      case "/queries/v1/abort-request":
        aborted.countDown();
        return json(Map.of("success", true));
      default:
        return json(Map.of("success", true));
    }
  }

  private static ResponseDefinitionBuilder session(String tokenField, String number) {
    Map<String, Object> data = new HashMap<>();
    data.putAll(Map.of(tokenField, "session-" + number, "masterToken", "master-" + number));
    data.putAll(Map.of("sessionId", number, "serverVersion", "9.0.0", "parameters", parameters()));
    return json(Map.of("success", true, "data", data));
  }

  /** As an account's defaults are, telemetry included. */
  private static List<Object> parameters() {
    return List.of(
        Map.of("name", "AUTOCOMMIT", "value", true),
        Map.of("name", "CLIENT_RESULT_CHUNK_SIZE", "value", 48),
        Map.of("name", "TIMEZONE", "value", "America/Los_Angeles"),
        Map.of("name", "JDBC_USE_SESSION_TIMEZONE", "value", true),
        Map.of("name", "CLIENT_HONOR_CLIENT_TZ_FOR_TIMESTAMP_NTZ", "value", true),
        Map.of("name", "CLIENT_TELEMETRY_ENABLED", "value", true));
  }

  private static JsonNode body(String text) {
    try {
      return text.startsWith("{") ? JSON.readTree(text) : JSON.missingNode();
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
