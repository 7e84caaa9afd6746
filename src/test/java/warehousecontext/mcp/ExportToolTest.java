package warehousecontext.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.access.Member;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.export.ExportFolder;
import warehousecontext.context.reply.Json;
import warehousecontext.warehouse.Cancellation;

/** {@code export_query} as a tool: its declaration, its callers and its audit line. */
class ExportToolTest {
  @TempDir static Path home;
  @AutoClose private static TestWarehouse warehouse;

  @TempDir Path exports;
  @TempDir Path logs;
  private Toolbox toolbox;
  private ToolCalls calls;

  @BeforeAll
  static void open() throws SQLException {
    String script = "CREATE TABLE numbers AS SELECT range AS n FROM range(5)";
    warehouse = TestWarehouse.of(home, script);
  }

  @BeforeEach
  void serve() throws IOException {
    toolbox = new Toolbox(warehouse.context("tables: {}"), ExportFolder.at(exports, 3));
    calls = new ToolCalls(toolbox, AuditLog.at(logs.resolve("audit.jsonl")));
  }

  private Map<String, Object> call(Caller caller) {
    Map<String, String> arguments = Map.of("sql", "SELECT n FROM numbers", "name", "all");
    return calls.call(
        Map.of("name", "export_query", "arguments", arguments), caller, new Cancellation());
  }

  private static Caller member(String user) {
    return new Caller("127.0.0.1", new Member(user, Set.of(), "staff"));
  }

  private JsonNode result(Caller caller) throws IOException {
    return Json.mapper().readTree(Json.write(call(caller))).path("structuredContent");
  }

  @Test
  void itSaysThatItWritesAndDestroysNothing() {
    assertThat(toolbox.tools())
        .filteredOn(tool -> tool.name().equals("export_query"))
        .singleElement()
        .extracting(tool -> tool.declaration().get("annotations"))
        .isEqualTo(Map.of("readOnlyHint", false, "destructiveHint", false, "openWorldHint", false));
  }

  @Test
  void theAuditLineHasTheUserTheRowsAndThePath() throws IOException {
    JsonNode result = result(member("ann"));

    JsonNode line = Json.mapper().readTree(logs.resolve("audit.jsonl").toFile());
    assertThat(line.get("path")).isEqualTo(result.get("path"));
    assertThat(line.toString())
        .contains("\"user\":\"ann\"", "\"rows\":3", "\"truncated\":true", "LIMIT 4");
  }

  @Test
  void aNameIsTakenOnlyForTheUserWhoTookIt() throws IOException {
    Caller ann = member("ann");
    Caller sharing = new Caller("127.0.0.1", null);
    for (Caller caller : new Caller[] {Caller.LOCAL, ann, member("bo"), sharing, sharing}) {
      assertThat(Path.of(result(caller).get("path").asText())).hasFileName("all.csv").exists();
    }
    assertThat(call(ann)).containsEntry("isError", true);
  }

  @Test
  void anExportThatCannotBeAuditedIsRemoved() throws IOException {
    Files.delete(logs.resolve("audit.jsonl"));
    Files.createDirectory(logs.resolve("audit.jsonl"));

    assertThat(call(Caller.LOCAL)).containsEntry("isError", true);
    assertThat(exports).isEmptyDirectory();
  }
}
