package warehousecontext.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.WarehouseOptions;

class CatalogToolsTest {
  private static final String CATALOG =
      """
      tools:
        echo:
          description: Gives its arguments back.
          sql: SELECT :s, 1-:i, :n, :b, year(:d), email FROM people
          parameters:
            s: {type: string}
            i: {type: integer}
            n: {type: number}
            b: {type: boolean}
            d: {type: date, description: A day.}
      """;
  private static final Map<String, Object> GOOD =
      Map.of("s", "x' OR ':i", "i", -30.0, "n", 2.5, "b", true, "d", "2026-01-31");

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;

  private Layer layer = CatalogFile.parse("catalog.yaml", CATALOG);
  private final Toolbox toolbox =
      new Toolbox(
          new WarehouseContext(
              warehouse,
              WarehouseOptions.DEFAULTS,
              100,
              new Knowledge(List.of(() -> layer), true, Notes.none()),
              Clock.systemUTC()),
          null);

  @BeforeAll
  static void open() throws SQLException {
    String script = "CREATE TABLE people AS SELECT 'a@example.org' AS email";
    warehouse = TestWarehouse.of(folder, script);
  }

  private QueryResult echo(Map<String, Object> arguments) {
    Tool tool = toolbox.tools().get(6);
    return (QueryResult)
        tool.action().apply(new Arguments(tool, arguments, Caller.LOCAL), new Cancellation());
  }

  @Test
  void argumentsStayValuesAndTheGuardStillMasks() {
    assertThat(Json.write(echo(GOOD).rows()))
        .isEqualTo("[[\"x' OR ':i\",31,2.5,true,2026,\"***\"]]");
  }

  @ParameterizedTest
  @CsvSource({
    "s, 1",
    "i, 1.5",
    "i, \"1\"",
    "n, 1e999",
    "b, \"true\"",
    "d, \"2026-02-30\"",
    "d, null"
  })
  void aValueOfTheWrongTypeIsAnError(String name, String json) throws IOException {
    Map<String, Object> arguments = new HashMap<>(GOOD);
    arguments.put(name, Json.mapper().readValue(json, Object.class));

    assertThatThrownBy(() -> echo(arguments))
        .isInstanceOf(BadArgument.class)
        .hasMessageStartingWith(name + " ");
  }

  @Test
  void aRoleIsToldThatTheWarehouseIsDownAndNotThatItsToolIsUnknown() {
    WarehouseOptions options = WarehouseOptions.DEFAULTS;
    Knowledge ofRole = new Knowledge(List.of(() -> layer), true, Notes.none(), true);
    try (TestWarehouse down = new TestWarehouse(folder.resolve("gone.duckdb"), options)) {
      Toolbox tools =
          new Toolbox(new WarehouseContext(down, options, 100, ofRole, Clock.systemUTC()), null);

      Map<String, Object> reply =
          new ToolCalls(tools, AuditLog.none())
              .call(Map.of("name", "echo", "arguments", GOOD), Caller.LOCAL, new Cancellation());

      assertThat(Json.write(reply)).contains("\"code\":\"unavailable\"");
      assertThat(tools.tools()).hasSize(6);
    }
  }

  @Test
  void theSchemaIsTypedAndEveryParameterIsRequired() {
    assertThat(Json.write(toolbox.tools().get(6).declaration()))
        .contains(
            "\"d\":{\"type\":\"string\",\"description\":\"A day.\",\"format\":\"date\"}",
            "\"required\":[\"s\",\"i\",\"n\",\"b\",\"d\"]",
            "\"readOnlyHint\":true");
  }

  @Test
  void theListFollowsAReload() {
    layer = CatalogFile.parse("catalog.yaml", "tools: {one: {description: One., sql: SELECT 1}}");

    assertThat(toolbox.tools()).extracting(Tool::name).endsWith("run_query", "one");
  }
}
