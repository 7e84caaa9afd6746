package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.Expect.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.access.TestClient;
import warehousecontext.access.TestIssuer;
import warehousecontext.cli.ServerProcess;
import warehousecontext.warehouse.Statements;

/** Roles with their own sign-in, under the database's own grants and row policies. */
@Timeout(120)
class TeamRowsTest {
  private static final String SCHEMA =
      """
      CREATE ROLE north LOGIN; CREATE ROLE south LOGIN; CREATE ROLE west LOGIN;
      CREATE TABLE sales (region text, product text);
      INSERT INTO sales VALUES ('north', 'skis'), ('south', 'fans'), ('west', 'sails');
      ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON sales USING (region = current_user);
      GRANT SELECT ON sales TO north, south, west;
      CREATE VIEW totals AS SELECT count(*) AS n FROM sales; GRANT SELECT ON totals TO north, south;
      CREATE TABLE staff (id int, wage int); GRANT SELECT (id) ON staff TO south;
      COMMENT ON TABLE staff IS 'Each with a wage';
      CREATE TABLE bonuses AS SELECT 5 AS points; GRANT SELECT ON bonuses TO north; ANALYZE\
      """;
  private static final String CATALOG =
      """
      tables:
        sales:
          description: Earns bonuses.
          metrics: { sold: { sql: count(*), description: Decides bonuses. } }
      """;
  private static final String SQL = "SELECT product FROM sales";

  @TempDir Path folder;

  private Path signIn(String file, String user) throws Exception {
    return Files.writeString(
        folder.resolve(file), "DATABASE_URL=" + TestServer.shared().url(user, "team"));
  }

  @Test
  void eachRoleGetsItsOwnRowsAndAChangedSignInReplacesTheOld() throws Exception {
    signIn("a.env", "north");
    signIn("b.env", "south");
    try (Connection admin = TestServer.shared().create("team", SCHEMA);
        TestIssuer issuer = new TestIssuer();
        ServerProcess server = serve(issuer)) {
      TestClient north = new TestClient(server.port(), issuer.token("user-1", "a"));
      TestClient south = new TestClient(server.port(), issuer.token("user-2", "b"));

      assertThat(north.query(SQL)).isEqualTo("[[\"skis\"]]");
      assertThat(south.query(SQL)).isEqualTo("[[\"fans\"]]");
      assertThat(north.query("SELECT n FROM totals")).isEqualTo("[[3]]");
      assertThat(south.call("sample_rows", Map.of("table", "totals")).toString())
          .contains("unavailable", "totals is withheld");
      server.awaitLog("totals can show rows that a row policy keeps from the role");
      assertThat(seenBy(north)).contains("skis", "Earns bonuses").doesNotContain("fans");
      assertThat(seenBy(south)).contains("fans", "staff").doesNotContain("skis", "bonuses", "wage");

      Files.writeString(folder.resolve("b.env"), "PGAPPNAME=only");
      server.awaitLog("the env_file b.env cannot be used: DATABASE_URL is not set");
      assertThat(south.query(SQL)).isEqualTo("[[\"fans\"]]");

      signIn("b.env", "west");
      south.await(SQL, "sails");
      String sessions = "SELECT usename::text FROM pg_stat_activity WHERE usename = 'south'";
      eventually(() -> Statements.texts(admin, sessions).isEmpty());
    }
  }

  /** The server's own account sees every row. */
  private ServerProcess serve(TestIssuer issuer) throws Exception {
    String access =
        issuer.accessFile(
            "{name: a, groups: a, env_file: a.env, unfiltered: totals}",
            "{name: b, groups: b, env_file: b.env}");
    return new ServerProcess(
        "",
        "--backend=postgres",
        "--catalog=" + Files.writeString(folder.resolve("catalog.yaml"), CATALOG),
        "--env-file=" + signIn("server.env", "postgres"),
        "--access=" + Files.writeString(folder.resolve("access.yaml"), access));
  }

  private static String seenBy(TestClient user) throws Exception {
    return List.of(
            user.call("list_tables", Map.of()),
            user.call("describe_table", Map.of("table", "sales", "profile", List.of("product"))),
            user.query(SQL + " WHERE product = 'ski' OR product = 'fan'"))
        .toString();
  }
}
