package warehousecontext.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.LocalServer;
import warehousecontext.warehouse.RowList;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;

/** PgBouncer in transaction mode, with one server session that every client has to share. */
class PgBouncerTest {
  private static final String SETTINGS =
      "SELECT concat_ws(' ', current_setting('search_path'), current_setting('statement_timeout'),"
          + " current_setting('transaction_read_only'))";

  private static LocalServer bouncer;
  private static Agent agent;

  @BeforeAll
  static void startBouncer() throws Exception {
    Path program = LocalServer.program("pgbouncer", "/usr/sbin");
    TestServer server = TestServer.shared();
    server
        .create(
            "pooled",
            "CREATE TABLE numbers AS SELECT generate_series(1, 1000) AS n",
            "CREATE FUNCTION abs(int) RETURNS int LANGUAGE sql AS 'SELECT 0'")
        .close();
    bouncer = new LocalServer("postgres");
    String settings =
        """
        [databases]
        pooled = host=127.0.0.1 port=%d user=postgres
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 1
        """
            .formatted(server.port(), bouncer.port());
    Path file = Files.writeString(bouncer.folder().resolve("pgbouncer.ini"), settings);
    bouncer.start(PgBouncerTest::neighbour, program, file);
    agent = open(30);
    agent.catalog();
  }

  @AfterAll
  static void stopBouncer() {
    if (agent != null) {
      agent.close();
      bouncer.close();
    }
  }

  @Test
  void concurrentAndRepeatedQueriesShareTheSession() {
    assertThat(
            IntStream.range(0, 24)
                .parallel()
                .mapToObj(i -> agent.row("SELECT max(n) FROM numbers")))
        .containsOnly(List.of(1000L));
  }

  @Test
  void leavesNothingBehindForAnotherClientEvenAfterAnError() throws SQLException {
    try (Connection neighbour = neighbour()) {
      List<String> before = Statements.texts(neighbour, SETTINGS);
      agent.ask("SELECT 1");
      assertThatThrownBy(() -> agent.ask("SELECT 1 / 0")).hasMessageContaining("division");
      assertThat(Statements.texts(neighbour, SETTINGS)).isEqualTo(before);
    }
  }

  @Test
  void exportsShareTheSessionAndLeaveNoCursorOrStatement() throws SQLException {
    var query = Unguarded.query("SELECT n FROM public.numbers LIMIT 5");
    assertThat(
            IntStream.range(0, 6)
                .parallel()
                .mapToObj(i -> agent.warehouse().export(query, new RowList(), new Cancellation())))
        .allMatch(tally -> tally.rows() == 5);
    try (Connection neighbour = neighbour()) {
      String left = "SELECT name FROM pg_cursors UNION SELECT name FROM pg_prepared_statements";
      assertThat(Statements.texts(neighbour, left)).allMatch(String::isEmpty);
    }
  }

  @Test
  void whatAnotherClientLeavesBehindChangesNothing() throws SQLException {
    try (Connection neighbour = neighbour()) {
      Statements.execute(
          neighbour,
          "SET search_path = public, pg_catalog",
          "CREATE TEMP TABLE numbers AS SELECT 5 AS n");
    }
    assertThat(agent.row("SELECT max(abs(n)) FROM numbers")).containsExactly(1000L);
    var write = Unguarded.query("SELECT n FROM public.numbers FOR UPDATE");
    assertThatThrownBy(() -> agent.warehouse().run(write, new Cancellation()))
        .hasMessageContaining("read-only transaction");
  }

  @Test
  void aTimeoutFreesTheSession() {
    try (Agent hasty = open(1)) {
      assertThatThrownBy(
              () -> hasty.ask("SELECT count(*) FROM numbers a, numbers b, numbers c, numbers d"))
          .hasMessageContaining("stopped");
    }
    assertThat(agent.row("SELECT count(*) FROM numbers")).containsExactly(1000L);
  }

  private static Agent open(int timeoutSeconds) {
    var options = TestOptions.within(Duration.ofSeconds(timeoutSeconds));
    String url = "postgres://postgres@127.0.0.1:" + bouncer.port() + "/pooled";
    return new Agent(TestServer.open(url, options));
  }

  private static Connection neighbour() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + bouncer.port() + "/pooled?user=postgres");
  }
}
