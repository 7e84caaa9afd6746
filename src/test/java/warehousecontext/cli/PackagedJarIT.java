package warehousecontext.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Starts the packaged JAR as {@code .mcp.json} does, and drives it with the SDK's own client, which
 * holds each result to the tool's output schema.
 */
class PackagedJarIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FACTS = "fct_voyage_economics";
  private static McpSyncClient client;

  @BeforeAll
  static void connect() throws IOException {
    List<String> args = new ArrayList<>();
    for (JsonNode arg : JSON.readTree(Path.of(".mcp.json").toFile()).findValue("args")) {
      args.add(arg.asText().replace("${CLAUDE_PROJECT_DIR:-.}", "."));
    }
    ServerParameters server = ServerParameters.builder(Jdk.JAVA).args(args).build();
    client =
        McpClient.sync(new StdioClientTransport(server, new JacksonMcpJsonMapper(JSON)))
            .initializationTimeout(Duration.ofMinutes(1))
            .requestTimeout(Duration.ofMinutes(1))
            .enableCallToolSchemaCaching(true)
            .build();
    client.initialize();
    assertThat(client.listTools().tools()).hasSize(6);
  }

  @AfterAll
  static void disconnect() {
    client.closeGracefully();
  }

  private static JsonNode call(String tool, Map<String, Object> arguments) {
    McpSchema.CallToolResult result =
        client.callTool(McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
    assertThat(result.isError()).as("%s", result).isNotEqualTo(true);
    return JSON.valueToTree(result.structuredContent());
  }

  @Test
  void anAgentCanFindDescribeCheckAndQueryTheDemo() {
    Map<String, Object> facts = Map.of("table", FACTS);
    String sql =
        """
        SELECT v.vessel_class, avg(f.tce_usd_per_day) AS tce
        FROM fct_voyage_economics f
        JOIN stg_voyages s ON s.voyage_id = f.voyage_id
        JOIN dim_vessels v ON v.vessel_id = s.vessel_id
        WHERE s.laycan_start >= date_trunc('quarter', current_date) - INTERVAL '3 months'
          AND s.laycan_start < date_trunc('quarter', current_date)
        GROUP BY 1 ORDER BY tce DESC
        """;

    assertThat(call("list_tables", Map.of("search", "TCE")).findValuesAsText("table"))
        .contains(FACTS);
    assertThat(
            call("describe_table", Map.of("table", FACTS, "profile", List.of("tce_usd_per_day")))
                .at("/columns/0/profile/distinct")
                .asInt())
        .isPositive();
    assertThat(call("table_lineage", facts).get("upstream").toString()).contains("stg_voyages");
    assertThat(call("table_freshness", facts).get("status").asText()).isEqualTo("fresh");
    assertThat(call("run_query", Map.of("sql", sql)).get("rows")).hasSizeGreaterThan(2);
  }

  @Test
  void personalDataIsMaskedAndWritesAreRefused() {
    JsonNode sample = call("sample_rows", Map.of("table", "dim_charterers"));
    JsonNode drop = call("run_query", Map.of("sql", "DROP TABLE dim_charterers"));

    assertThat(sample.get("rows").toString()).contains("***").doesNotContain("@");
    assertThat(drop.get("code").asText()).isEqualTo("not_select");
  }

  @Test
  void theCatalogIsAResourceAndTheServerKnowsItsVersion() {
    McpSchema.Resource index = client.listResources().resources().get(0);

    assertThat(client.readResource(index).contents().toString()).contains(FACTS);
    assertThat(client.getServerInfo().version()).matches("\\d+\\.\\d+\\.\\d+.*");
  }
}
