package warehousecontext.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.access.TestIssuer;
import warehousecontext.context.TestWarehouse;

@Timeout(120)
class TeamOptionsTest {
  @TempDir static Path folder;
  @AutoClose private static TestIssuer issuer;

  @BeforeAll
  static void files() throws Exception {
    issuer = new TestIssuer();
    TestWarehouse.build(folder, "CREATE TABLE orders AS SELECT 1 AS id, 7 AS amount");
    write("catalog.yaml", "tables: { orders: { metrics: { total: { sql: sum(amount) } } } }");
    write("token.env", "MCP_AUTH_TOKEN=secret");
    write("own.env", "DATABASE_URL=postgresql://127.0.0.1/db");
    write("own.yaml", issuer.accessFile("{name: a, groups: a, env_file: own.env}"));
    write(
        "access.yaml",
        issuer.accessFile("{name: a, groups: a}", "{name: b, groups: b, catalog: b.yaml}"));
  }

  private static void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  /** {@code ~} stands for the test's folder. */
  private static Run run(String line) {
    return Run.of(Stream.of(line.split(" ")).map(arg -> arg.replace("~", "" + folder)).toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "--demo, needs --transport http",
    "--demo --transport http --no-auth, cannot be combined with --no-auth",
    "--demo --transport http --env-file ~/token.env, cannot be combined with MCP_AUTH_TOKEN",
    "--demo --transport http, has no sign-in",
    "--backend postgres --transport http, names no user"
  })
  void doesNotServeWhereARoleWouldNotHold(String options, String cause) {
    Run run = run(options + " --port 0 --access ~/own.yaml");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.said()).contains(cause);
  }

  @Test
  void checkFailsOnARolesStrayFlagButNotOnWhatTheRoleIsMeantToLack() throws IOException {
    String check = "check --duckdb ~/shop.duckdb --catalog ~/catalog.yaml --access ~/access.yaml";
    write("b.yaml", "tables: { orders: { columns: { amount: { hidden: true } } } }");
    Run meant = run(check);
    assertThat(meant.status()).as(meant.said()).isZero();
    assertThat(meant.said())
        .contains("role a: As the server's own", "role b: note: orders has the broken metric total")
        .doesNotContain("issuer");

    write("b.yaml", "tables: { orders: { columns: { amuont: { hidden: true } } } }");
    Run stray = run(check);
    assertThat(stray.status()).isEqualTo(1);
    assertThat(stray.said()).containsPattern("role b: problem: .*b.yaml, line 1: .*amuont");
  }
}
