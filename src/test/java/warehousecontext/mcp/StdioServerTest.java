package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.mcp.Requests.MODERN;
import static warehousecontext.mcp.Requests.call;
import static warehousecontext.mcp.Requests.query;
import static warehousecontext.mcp.Requests.request;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Metadata;
import warehousecontext.context.Notes;
import warehousecontext.context.StubWarehouse;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** Each test pipes in all its lines at once, so each also shows that owed replies are written. */
@Timeout(60)
class StdioServerTest {
  private static final String ENDLESS =
      "SELECT sum(a.i % b.i) FROM generate_series(1, 9999999) a(i), generate_series(1, 9999999) b(i)";
  private static final String CATALOG = "definitions: {a: b}";

  @TempDir static Path shared;
  @AutoClose private static TestWarehouse warehouse;

  @TempDir Path folder;
  private WarehouseContext context = warehouse.context(CATALOG);
  private AuditLog audit = AuditLog.none();

  @BeforeAll
  static void open() throws SQLException {
    String script = "CREATE TABLE \"Größe+\" AS SELECT 'Aster' AS name, 'a@example.org' AS email";
    warehouse = TestWarehouse.of(shared, script);
  }

  /** The replies by id. The last line has no line break. */
  private Map<Integer, JsonNode> serve(String... lines) throws IOException {
    Map<Integer, JsonNode> replies = new HashMap<>();
    written(lines).forEach(reply -> replies.put(reply.path("id").asInt(), reply));
    return replies;
  }

  private List<JsonNode> written(String... lines) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StdioServer.serve(
        new Service("1", context, null, audit),
        new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)),
        out);
    List<JsonNode> written = new ArrayList<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      written.add(Json.mapper().readTree(line));
    }
    return written;
  }

  private static String opening(String version) {
    return request(version, "initialize", Map.of("protocolVersion", version));
  }

  private static String batch(String... messages) {
    return "[" + String.join(",", messages) + "]";
  }

  private static String cancel(int id) {
    return Json.write(
        Map.of(
            "jsonrpc",
            "2.0",
            "method",
            "notifications/cancelled",
            "params",
            Map.of("requestId", id)));
  }

  private static JsonNode content(JsonNode reply) throws IOException {
    JsonNode structured = reply.at("/result/structuredContent");
    assertThat(Json.mapper().readTree(text(reply))).isEqualTo(structured);
    return structured;
  }

  private static String text(JsonNode reply) {
    return reply.at("/result/content/0/text").asText();
  }

  @Test
  void servesBothProtocolGenerations() throws IOException {
    Map<Integer, JsonNode> replies =
        serve(
            request(1, "initialize", Map.of("protocolVersion", "2025-03-26")),
            request(2, "initialize", Map.of("protocolVersion", "1999-01-01")),
            request(3, "server/discover", Map.of("_meta", MODERN)),
            request(4, "tools/list", Map.of("_meta", MODERN)),
            request(5, "tools/call", Map.of("_meta", MODERN, "name", "list_tables")));

    assertThat(replies.get(1).at("/result/protocolVersion").asText()).isEqualTo("2025-03-26");
    assertThat(replies.get(2).at("/result/protocolVersion").asText()).isEqualTo("2025-11-25");
    assertThat(replies.get(3).at("/result/instructions").asText()).contains("sql_executed");
    assertThat(replies.get(4).at("/result/tools")).hasSize(6);
    assertThat(replies.get(4).at("/result/cacheScope").asText()).isEqualTo("private");
    assertThat(replies.get(5).at("/result/resultType").asText()).isEqualTo("complete");
    assertThat(content(replies.get(5)).at("/tables/0/table").asText()).contains("Größe+");
  }

  @Test
  void theToolListIsSmallAndFlatAndGrowsWithNotes() throws IOException {
    JsonNode six = serve(request(1, "tools/list", Map.of())).get(1);
    context = warehouse.context(CATALOG, Notes.in(folder.resolve("notes"), true));
    JsonNode seven = serve(request(1, "tools/list", Map.of())).get(1);

    assertThat(six.findValuesAsText("readOnlyHint")).hasSize(6).containsOnly("true");
    assertThat(seven.at("/result/tools/6/annotations/readOnlyHint").asText()).isEqualTo("false");
    assertThat(seven.toString())
        .hasSizeLessThan(10_000)
        .contains("sql_executed", "next_offset")
        .doesNotContain("anyOf", "$ref", "\"type\":[", "whole_sql");
    assertThat(Service.INSTRUCTIONS).hasSizeLessThan(2_000);
  }

  @Test
  void outlivesMalformedLines() throws IOException {
    Map<Integer, JsonNode> replies =
        serve(
            "not json",
            "",
            "[1, 2]",
            "[".repeat(100_000),
            "{\"jsonrpc\": \"2.0\"}",
            "{\"jsonrpc\": \"2.0\", \"method\": \"notifications/cancelled\", \"params\": {}}",
            request(1, "no/such/method", Map.of()),
            call(2, "no_such_tool", Map.of()),
            request(3, "ping", Map.of()));

    assertThat(replies.get(1).at("/error/code").asInt()).isEqualTo(-32601);
    assertThat(replies.get(2).at("/error/code").asInt()).isEqualTo(-32602);
    assertThat(replies.get(3).get("result")).hasToString("{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run_query      | {}                               | sql is required
          run_query      | {"sql": 1}                       | sql must be a string
          run_query      | {"sql": "x", "max_rows": 1001}   | from 1 to 1000
          run_query      | {"sql": "x", "max_rows": 1.5}    | an integer
          run_query      | {"sql": "x", "max_rows": 4294967297} | an integer
          run_query      | {"sql": "x", "maxRows": 1}       | it takes [sql, max_rows]
          run_query      | []                               | a JSON object
          describe_table | {"table": "x", "profile": [1]}   | strings
          describe_table | {"table": "x", "search": null}   | Unknown table x
          """)
  void aBadArgumentIsAnErrorWithAdvice(String tool, String arguments, String advice)
      throws IOException {
    JsonNode reply = serve(call(1, tool, Json.mapper().readTree(arguments))).get(1);

    assertThat(reply.at("/result/isError").asBoolean()).isTrue();
    assertThat(text(reply)).contains(advice);
  }

  @Test
  void everyToolReturnsUnavailableAsData() throws IOException {
    Path notADatabase = Files.writeString(folder.resolve("junk.duckdb"), "junk");
    try (TestWarehouse broken = new TestWarehouse(notADatabase, WarehouseOptions.DEFAULTS)) {
      context = broken.context(CATALOG);
      Map<String, String> table = Map.of("table", "t");

      Map<Integer, JsonNode> replies =
          serve(
              call(1, "list_tables", Map.of()),
              call(2, "describe_table", table),
              call(3, "table_lineage", table),
              call(4, "table_freshness", table),
              call(5, "sample_rows", table),
              query(6, "SELECT 1"));

      for (int id = 1; id <= 6; id++) {
        assertThat(content(replies.get(id)).get("code").asText()).isEqualTo("unavailable");
      }
    }
  }

  @Test
  void publishesTheCatalogAsResources() throws IOException {
    Map<Integer, JsonNode> replies =
        serve(
            request(1, "resources/list", Map.of()),
            request(2, "resources/templates/list", Map.of()),
            request(3, "resources/read", Map.of("uri", "warehouse://tables")),
            request(4, "resources/read", Map.of("uri", "warehouse://tables/Gr%C3%B6%C3%9Fe+")));

    assertThat(replies.get(1).findValuesAsText("uri")).containsExactly("warehouse://tables");
    assertThat(replies.get(2).findValue("uriTemplate").asText()).endsWith("/{table}");
    assertThat(replies.get(3).findValue("text").asText()).contains("\"total\":1");
    assertThat(replies.get(4).findValue("text").asText()).contains("\"name\":\"email\"");
  }

  @Test
  void aCallThatCannotBeAuditedReturnsNoData() throws IOException {
    Path log = folder.resolve("audit.jsonl");
    audit = AuditLog.at(log);
    Files.delete(log);
    Files.createDirectory(log);

    JsonNode reply = serve(call(1, "list_tables", Map.of())).get(1);

    assertThat(reply.at("/result/isError").asBoolean()).isTrue();
    assertThat(reply.toString()).contains("audit log").doesNotContain("Größe");
  }

  @Test
  void answersABurstOfQueries() throws IOException {
    Map<Integer, JsonNode> replies =
        serve(
            IntStream.range(0, 300).mapToObj(i -> query(i, "SELECT " + i)).toArray(String[]::new));

    for (int id = 0; id < 300; id++) {
      assertThat(content(replies.get(id)).at("/rows/0/0").asInt(-1)).isEqualTo(id);
    }
  }

  @Test
  void aCancelledQueryIsOwedNoReply() throws IOException {
    assertThat(serve(query(1, ENDLESS), cancel(1), query(2, "SELECT 2"))).containsOnlyKeys(2);
  }

  @Test
  void aBatchGetsOneArrayWithAResponseForEachRequestThatIsNotCancelled() throws IOException {
    List<JsonNode> written =
        written(
            opening("2025-03-26"),
            batch(query(1, "SELECT 7"), request(2, "ping", Map.of()), "3", query(4, ENDLESS)),
            batch(cancel(4)));

    assertThat(written).hasSize(2);
    assertThat(written.stream().filter(JsonNode::isArray).findAny().orElseThrow())
        .extracting(r -> r.path("id").asInt() + " " + r.at("/error/code").asInt())
        .containsExactlyInAnyOrder("1 0", "2 0", "0 -32600");
  }

  @Test
  void aBatchThatIsEmptyOrLongOrOfAnotherVersionIsInvalid() throws IOException {
    String[] many = IntStream.range(0, 51).mapToObj(i -> query(i, ENDLESS)).toArray(String[]::new);

    assertThat(
            written(
                opening("2025-06-18"),
                batch(query(1, ENDLESS)),
                opening("2025-03-26"),
                batch(),
                batch(many),
                batch(request(1, "tools/list", Map.of("_meta", MODERN)))))
        .filteredOn(reply -> !reply.has("result"))
        .extracting(reply -> reply.at("/error/code").asInt())
        .containsExactly(-32600, -32600, -32600, -32600);
  }

  @ParameterizedTest
  @ValueSource(strings = {"warehouse://tables/nowhere", "other://thing"})
  void anUnknownResourceHasTheCodeOfItsProtocolGeneration(String uri) throws IOException {
    Map<Integer, JsonNode> replies =
        serve(
            request(1, "resources/read", Map.of("uri", uri)),
            request(2, "resources/read", Map.of("uri", uri, "_meta", MODERN)));

    assertThat(replies.get(1).at("/error/code").asInt()).isEqualTo(-32002);
    assertThat(replies.get(2).at("/error/code").asInt()).isEqualTo(-32602);
    assertThat(replies.values())
        .allMatch(reply -> reply.at("/error/data/uri").asText().equals(uri));
  }

  @Test
  void auditsEachOutcomeOfAQueryButNoRows() throws IOException {
    Path log = folder.resolve("audit.jsonl");
    audit = AuditLog.at(log);

    serve(query(1, "SELECT * FROM \"Größe+\""));
    serve(query(2, "SELECT 1 -- " + "x".repeat(2_000_000)));
    serve(call(3, "run_query", Map.of()));

    List<String> lines = Files.readAllLines(log);
    assertThat(lines).hasSize(3);
    assertThat(lines.get(0))
        .contains("\"outcome\":\"ok\"", "\"rows\":1,\"truncated\":false", "'***'", "duration_ms")
        .doesNotContain("Aster");
    assertThat(lines.get(1)).contains("\"code\":\"too_large\"").hasSizeLessThan(101_000);
    assertThat(lines.get(2)).contains("\"outcome\":\"error\"");
    if (log.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void eachToolSendsProgressWhileItWaitsForMetadataIfTheCallHasAToken() throws IOException {
    Map<String, String> table = Map.of("table", "Größe+");
    Map<String, Map<String, String>> tools =
        Map.of(
            "list_tables", Map.of(),
            "describe_table", table,
            "table_lineage", table,
            "table_freshness", table,
            "sample_rows", table,
            "run_query", Map.of("sql", "SELECT 1"));
    List<String> calls = new ArrayList<>(List.of(call(0, "list_tables", Map.of())));
    for (Map<String, Object> generation : List.of(Map.<String, Object>of(), MODERN)) {
      for (String tool : tools.keySet()) {
        Map<String, Object> meta = new HashMap<>(generation);
        meta.put("progressToken", calls.size());
        Map<String, ?> params = Map.of("name", tool, "arguments", tools.get(tool), "_meta", meta);
        calls.add(request(calls.size(), "tools/call", params));
      }
    }
    CountDownLatch allHeard = new CountDownLatch(calls.size() - 1);
    Warehouse slow =
        new StubWarehouse() {
          @Override
          public Metadata metadata() {
            try {
              allHeard.await();
            } catch (InterruptedException e) {
              throw new IllegalStateException(e);
            }
            return warehouse.metadata();
          }
        };
    Set<String> tokens = ConcurrentHashMap.newKeySet();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            Pattern.compile("progressToken\":\\d+")
                .matcher(toString(UTF_8))
                .results()
                .filter(token -> tokens.add(token.group()))
                .forEach(token -> allHeard.countDown());
          }
        };
    context = TestWarehouse.context(slow);

    StdioServer.serve(
        new Service("1", context, null, audit),
        new ByteArrayInputStream(String.join("\n", calls).getBytes(UTF_8)),
        out);

    assertThat(tokens).hasSize(calls.size() - 1);
    assertThat(out.toString(UTF_8).lines().filter(line -> !line.contains("progressToken")))
        .hasSameSizeAs(calls)
        .allMatch(line -> line.contains("\"result\":"));
  }

  @Test
  void aTornAuditLineDoesNotSpoilTheNext() throws IOException {
    Path log = Files.writeString(folder.resolve("audit.jsonl"), "{\"ts\":\"20");
    audit = AuditLog.at(log);

    serve(query(1, "SELECT 1"));

    assertThat(Json.mapper().readTree(Files.readAllLines(log).get(1)).path("tool").asText())
        .isEqualTo("run_query");
  }
}
