package warehousecontext.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.access.TestClient;
import warehousecontext.access.TestIssuer;
import warehousecontext.cli.ServerProcess;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.reply.Json;
import warehousecontext.mcp.Requests;

/** The whole program with {@code --access}, and an issuer beside it. */
@Timeout(120)
class TeamServerTest {
  private static final String METADATA = "/.well-known/oauth-protected-resource";
  private static final String PING = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}";
  private static final String FINANCE = "{name: Økonomi/Finance, groups: finance}";
  private static final String STAFF = "{name: staff, groups: staff, catalog: staff.yaml}";
  private static final String SCRIPT =
      """
      CREATE TABLE orders AS SELECT 1 AS id, 7318469 AS amount, 0.25 AS markup;
      CREATE SCHEMA raw; CREATE TABLE raw.takings AS SELECT 0.25 AS markup;
      CREATE VIEW takings AS SELECT sum(amount) AS total FROM orders;
      """;
  private static final String CATALOG =
      """
      definitions: { total: See takings.total. }
      tables:
        orders:
          description: Summed in Takings.
          notes: [The markup is a fraction.]
          columns: { amount: { description: Before markup. }, id: { values: { 1: No markup } } }
          metrics: { profit: { sql: sum(markup) }, sales: { sql: count(*), description: Not takings } }
          examples:
            - { question: What came in, sql: SELECT total FROM takings }
            - { question: Which have a markup, sql: SELECT id FROM orders }
      tools:
        all_takings: { description: The takings., sql: SELECT total FROM takings }
        order_count: { description: Unlike takings., sql: SELECT count(*) FROM orders }
      """;
  private static final String OVERLAY =
      """
      tables:
        takings: { hidden: true }
        orders: { columns: { amount: { pii: true }, markup: { hidden: true } } }
      """;

  @TempDir static Path folder;
  private static TestIssuer issuer;
  private static ServerProcess server;
  private static TestClient finance;
  private static TestClient staff;

  @BeforeAll
  static void start() throws Exception {
    issuer = new TestIssuer();
    write("staff.yaml", OVERLAY);
    server =
        new ServerProcess(
            "",
            "--duckdb=" + TestWarehouse.build(folder, SCRIPT),
            "--catalog=" + write("catalog.yaml", CATALOG),
            "--access=" + write("access.yaml", issuer.accessFile(FINANCE, STAFF)),
            "--audit-log=" + folder.resolve("audit.jsonl"),
            "--export-dir=" + folder.resolve("exports"),
            "--allow-notes");
    finance = new TestClient(server.port(), issuer.token("user-1", "staff", "finance"));
    staff = new TestClient(server.port(), issuer.token("user-2", "staff"));
  }

  @AfterAll
  static void stop() {
    server.close();
    issuer.close();
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static Wire.Reply send(String start, String body, String... headers) throws IOException {
    try (Wire wire = new Wire(server.port())) {
      return wire.send(start, body.getBytes(UTF_8), headers).reply();
    }
  }

  @Test
  void aClientWithNoGoodTokenIsSentToTheIssuer() throws IOException {
    String challenge = "Bearer resource_metadata=\"https://data.example" + METADATA + "/mcp\"";
    Wire.Reply none = send("POST /mcp", PING, "Authorization:");
    Wire.Reply bad = send("POST /mcp", PING);

    assertThat(List.of(none.status(), bad.status())).containsOnly(401);
    assertThat(none.head()).contains(challenge).doesNotContain("invalid_token");
    assertThat(bad.head()).contains(challenge + ", error=\"invalid_token\"");
    for (String path : List.of(METADATA, METADATA + "/mcp")) {
      JsonNode about = send("GET " + path, "", "Authorization:", "Host: data.example").json();
      assertThat(about.path("resource").asText()).isEqualTo(TestIssuer.AUDIENCE);
      assertThat(about.at("/authorization_servers/0").asText()).isEqualTo(issuer.url());
    }
    assertThat(send("GET " + METADATA + "/other", "").status()).isEqualTo(404);
  }

  @Test
  void aGoodTokenWithNoRoleIsForbiddenHoweverManyGroupsItLists() throws IOException {
    String[] groups = IntStream.range(0, 200).mapToObj("%036d"::formatted).toArray(String[]::new);

    Wire.Reply reply =
        send("POST /mcp", PING, "Authorization: Bearer " + issuer.token("user-3", groups));

    assertThat(reply.status()).isEqualTo(403);
    assertThat(reply.body()).contains("No group in the token's claim 'groups' has a role");
  }

  /** All that a user can learn without knowing a name. */
  private static String everything(TestClient user) throws Exception {
    Map<String, String> orders = Map.of("table", "orders");
    return List.of(
            user.request("initialize", Map.of()),
            user.request("tools/list", Map.of()),
            user.request("resources/read", Map.of("uri", "warehouse://tables")),
            user.request("resources/read", Map.of("uri", "warehouse://tables/orders")),
            user.call("list_tables", Map.of("search", "total")),
            user.call("describe_table", Map.of("table", "orders", "profile", List.of("amount"))),
            user.call("describe_table", Map.of("table", "metrics()")),
            user.call("describe_table", Map.of("table", "takngs")),
            user.call("table_lineage", orders),
            user.call("table_freshness", orders),
            user.call("sample_rows", orders),
            user.query("SELECT markp FROM orders"))
        .toString();
  }

  @Test
  void nothingThatOneRoleSeesOrWritesReachesAnother() throws Exception {
    String[] secrets = {"takings", "markup", "profit", "7318469", "a fact of finance"};
    finance.call("add_table_note", Map.of("table", "orders", "note", "a fact of finance"));

    assertThat(everything(finance)).contains(secrets);
    assertThat(everything(staff))
        .contains("order_count", "sales")
        .doesNotContainIgnoringCase(secrets);
    assertThat(finance.call("all_takings", Map.of()).toString()).contains("7318469");
    assertThat(staff.call("all_takings", Map.of()).toString()).contains("Unknown tool");
  }

  @Test
  void theNewerProtocolKeepsToTheRoleAndTheAuditLogNamesIt() throws Exception {
    Wire.Reply reply =
        send(
            "POST /mcp",
            Requests.query(1, "SELECT amount FROM orders", Requests.MODERN),
            "Authorization: Bearer " + staff.token(),
            "MCP-Protocol-Version: 2026-07-28",
            "Mcp-Method: tools/call",
            "Mcp-Name: run_query");

    assertThat(reply.cell()).isEqualTo("***");
    List<String> lines = Files.readAllLines(folder.resolve("audit.jsonl"));
    JsonNode last = Json.mapper().readTree(lines.get(lines.size() - 1));
    assertThat(last.path("user").asText()).isEqualTo("user-2");
    assertThat(last.path("role").asText()).isEqualTo("staff");
    assertThat(String.join("", lines)).doesNotContain(staff.token());
  }

  @Test
  void twoUsersExportUnderOneNameEachWhatTheirRoleSees() throws Exception {
    assertThat(exported(finance)).contains("7318469");
    assertThat(exported(staff)).contains("***").doesNotContain("7318469");
  }

  private static String exported(TestClient user) throws Exception {
    JsonNode reply =
        user.call("export_query", Map.of("sql", "SELECT amount FROM orders", "name", "orders"));
    String path = reply.at("/result/structuredContent/path").asText();
    return Files.readString(folder.resolve("exports").resolve(path));
  }

  @Test
  void aChangeTakesEffectOnceAllItsFilesAreGood() throws Exception {
    TestClient guest = new TestClient(server.port(), issuer.token("user-4", "guests"));
    String sql = "SELECT id, amount FROM orders";
    String guests = "{name: guests, groups: guests, catalog: guests.yaml}";

    write("access.yaml", issuer.accessFile(FINANCE, STAFF, guests));
    server.awaitLog("guests.yaml: does not exist");
    assertThat(guest.query(sql)).contains("No group");
    assertThat(staff.query(sql)).isEqualTo("[[1,\"***\"]]");

    write("guests.yaml", "tables: { orders: { pii: true } }");
    guest.await(sql, "[[\"***\",\"***\"]]");

    write("guests.yaml", "tables: { orders: { columns: { id: { pii: true } } } }");
    guest.await(sql, "[[\"***\",7318469]]");
  }
}
