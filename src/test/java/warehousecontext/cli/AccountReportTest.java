package warehousecontext.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.warehouse.ScratchDatabase;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.postgres.PostgresScratch;

/** On a real PostgreSQL, in which every name and value holds the word canary. */
class AccountReportTest {
  @TempDir static Path folder;
  @AutoClose private static ScratchDatabase database;
  private static String server;

  @BeforeAll
  static void create() throws Exception {
    database = PostgresScratch.create("canary_db");
    server = URI.create(database.admin().getMetaData().getURL().substring(5)).getAuthority();
    Statements.execute(
        database.admin(),
        "CREATE TABLE canary_t AS SELECT 'canary' AS canary_c",
        "CREATE VIEW canary_v AS SELECT canary_c FROM canary_t",
        "CREATE VIEW canary_odd AS SELECT relname AS canary_n FROM pg_class",
        "CREATE ROLE canary_reader LOGIN",
        "CREATE ROLE canary_writer LOGIN",
        "GRANT SELECT ON ALL TABLES IN SCHEMA public TO canary_reader, canary_writer",
        "GRANT INSERT ON canary_t TO canary_writer");
  }

  private static Run check(String role, String... more) throws Exception {
    String url = "postgresql://" + role + ":canary_secret@" + server + "/canary_db";
    Path env = Files.writeString(folder.resolve("env"), "DATABASE_URL=" + url);
    Stream<String> args = Stream.of("check", "--backend", "postgres", "--env-file", env.toString());
    return Run.of(Stream.concat(args, Stream.of(more)).toArray());
  }

  @Test
  void itGivesVersionsAndVerdictsAndNoName() throws Exception {
    Run run = check("canary_writer", "--account");
    assertThat(run.said())
        .containsPattern("Server: PostgreSQL \\d+\\.\\d+\\R")
        .containsPattern("Driver: PostgreSQL JDBC Driver \\d+\\.\\d+")
        .contains(
            "Java " + System.getProperty("java.version"),
            "held      Each view's definition can be read (2 of 2)",
            "failed    Each view's definition can be traced (1 of 2)",
            "failed    The role can only read",
            "held      Text means to the warehouse what it means to the guard",
            "held      A guarded query of a table runs")
        .doesNotContainIgnoringCase("canary", "127.0.0.1", "public");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aFailedSignInIsReportedWithoutItsMessage() throws Exception {
    Run run = check("canary_nobody", "--account");
    assertThat(run.said())
        .contains("failed    The role can sign in")
        .doesNotContain("canary", "127.0.0.1");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aWholeCheckHoldsTheReportAndStillEndsInItsCount() throws Exception {
    assertThat(check("canary_reader").out())
        .contains("account: held      Each view's definition can be read")
        .containsPattern("Checked 3 tables: .*\\R$");
  }
}
