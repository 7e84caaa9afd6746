package warehousecontext.warehouse.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.Expect.eventually;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseContract;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.settings.Settings;

class ContractTrinoTest extends WarehouseContract {
  private static final String SOURCE = "contract";

  private final AtomicLong skipped = new AtomicLong();
  private TestServer server;

  @Override
  protected void startEngine() throws Exception {
    server = TestServer.shared();
    server.create("memory", "league").close();
  }

  /** Between two queries a coordinator keeps nothing of a client that a restart could lose. */
  @Override
  protected void restartEngine() {}

  /** A missing name causes a new reading only once a minute, so each change skips one. */
  @Override
  protected Connection admin() throws SQLException {
    skipped.addAndGet(Duration.ofSeconds(61).toNanos());
    return server.admin("memory", "league");
  }

  @Override
  protected Warehouse open(WarehouseOptions options) {
    String url = server.url("admin", "memory/league?source=" + SOURCE);
    TrinoBackend backend = new TrinoBackend(Settings.of(Map.of("DATABASE_URL", url)), options);
    return new Warehouse(backend, options, () -> System.nanoTime() + skipped.get());
  }

  @Override
  protected int runningQueries() throws SQLException {
    return running().size();
  }

  @Override
  protected boolean hasKeys() {
    return false;
  }

  /** There are no keys, indexes or generated columns, and text is never taken for another type. */
  @Override
  protected List<String> translate(String statement) {
    return statement.startsWith("CREATE INDEX")
        ? List.of()
        : List.of(
            statement
                .replaceFirst(", (PRIMARY|FOREIGN) KEY .*| GENERATED .*", ")")
                .replaceAll(" PRIMARY KEY| UNIQUE", "")
                .replaceAll("'\\d{4}-\\d\\d-\\d\\d'", "DATE $0")
                .replaceAll("'\\{.*}'", "JSON $0"));
  }

  @Override
  protected List<String> otherWrites() {
    return List.of(
        "COMMIT",
        "TRUNCATE TABLE numbers",
        "CREATE CATALOG planted USING memory",
        "SET SESSION query_max_run_time = '1d'",
        "CALL system.runtime.kill_query('20260101_000000_00000_aaaaa', '')",
        "EXPLAIN ANALYZE INSERT INTO numbers VALUES (0)");
  }

  /** {@link ValuesTrinoTest} has every type. */
  @Override
  protected Map<String, String> exactValues() {
    return Map.of(
        "9007199254740993", "\"9007199254740993\"",
        "ARRAY[TIMESTAMP '2026-03-08 02:30:00']", "[\"2026-03-08T02:30:00\"]");
  }

  @Test
  void aQueryThatAnAdministratorKillsStaysDead() throws Exception {
    String endless =
        "SELECT sum(a.n + b.n + c.n + d.n) FROM numbers a, numbers b, numbers c, numbers d";
    var call = CompletableFuture.supplyAsync(() -> ask(endless), task -> new Thread(task).start());
    eventually(() -> runningQueries() == 1);

    execute("CALL system.runtime.kill_query('" + running().get(0) + "', 'Not now.')");

    assertThat(call)
        .failsWithin(Duration.ofSeconds(20))
        .withThrowableThat()
        .withMessageContaining("Not now.");
    assertThat(running()).isEmpty();
  }

  @Test
  void eachQueryRunsInAReadOnlyTransactionThatEndsWithIt() throws SQLException {
    String explicit = " FROM system.runtime.transactions WHERE NOT auto_commit_context";
    GuardedQuery own = Unguarded.query("SELECT max_by(read_only, create_time)" + explicit);
    try (Connection admin = admin()) {
      List<String> before = Statements.texts(admin, "SELECT transaction_id" + explicit);

      assertThat(warehouse.run(own, new Cancellation()).values()).containsExactly(List.of(true));
      assertThat(refusal(warehouse, "SELECT 1 / (n - n) FROM numbers")).isNotNull();

      assertThat(Statements.texts(admin, "SELECT transaction_id" + explicit)).isSubsetOf(before);
    }
  }

  private List<String> running() throws SQLException {
    try (Connection admin = server.admin("system", "runtime")) {
      return Statements.texts(
          admin,
          "SELECT query_id FROM queries WHERE state = 'RUNNING' AND source = '%s' AND query LIKE '%%sum(%%AS result(%%'"
              .formatted(SOURCE));
    }
  }
}
