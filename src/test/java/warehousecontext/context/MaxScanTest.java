package warehousecontext.context;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.operator.Checkup;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Estimate;
import warehousecontext.warehouse.Estimate.Scan;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.JdbcBackend;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.ScanLimits;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** A real engine whose estimates the test supplies. */
class MaxScanTest {
  private static final long GB = 1_000_000_000;
  private static final TableName EVENTS = new TableName("main", "events");
  private static final String ANY = "SELECT count(*) FROM events";
  private static final Layer CATALOG =
      CatalogFile.parse(
          "catalog.yaml",
          """
          tables:
            vault: { hidden: true }
            events:
              freshness_column: dated
              expected_freshness_hours: 1
              metrics: { volume: { sql: "count(*)" } }
              columns: { shard: { hidden: true } }
          """);
  private static final Knowledge KNOWLEDGE =
      new Knowledge(List.of(() -> CATALOG), true, Notes.none());

  private interface Planner {
    Optional<Estimate> on(Statement statement) throws SQLException;
  }

  private final List<String> estimated = new CopyOnWriteArrayList<>();
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private volatile Planner planner;
  private Warehouse warehouse;
  private WarehouseContext context;

  private final class Billed implements JdbcBackend {
    @Override
    public Dialect dialect() {
      return Dialect.named("duckdb");
    }

    @Override
    public String address() {
      return "the test";
    }

    @Override
    public Connection connect() throws SQLException {
      Connection connection = DriverManager.getConnection("jdbc:duckdb:");
      Statements.execute(
          connection,
          "CREATE TABLE events AS SELECT DATE '2020-01-01' dated, 'a' kind, 'b' email, 1 shard");
      return connection;
    }

    @Override
    public Reading read(Connection connection, Reading last) {
      return new Reading(
          Metadata.of(
              "memory",
              "main",
              Table.builder(EVENTS)
                  .column("dated", "DATE")
                  .column("kind", "VARCHAR")
                  .column("email", "VARCHAR")
                  .column("shard", "INTEGER")
                  .build(),
              Table.builder("main", "vault").column("part", "DATE").build(),
              Table.builder("raw", "feed").column("part", "DATE").build()));
    }

    @Override
    public Optional<Estimate> estimate(GuardedQuery query, Statement statement)
        throws SQLException {
      estimated.add(query.sql());
      return planner.on(statement);
    }

    @Override
    public Fetch plan(GuardedQuery query, Statement statement, Bounds bounds) throws SQLException {
      ran.add(query.sql());
      return JdbcBackend.super.plan(query, statement, bounds);
    }
  }

  private void open(int timeoutSeconds, Planner estimates) {
    planner = estimates;
    WarehouseOptions options =
        ScanLimits.withMaxScan(
            new WarehouseOptions(
                List.of(),
                Duration.ofSeconds(timeoutSeconds),
                2000,
                24_000,
                ZoneOffset.UTC,
                List.of()),
            "10GB");
    warehouse = new Warehouse(new Billed(), options);
    context = new WarehouseContext(warehouse, options, 1000, KNOWLEDGE, Clock.systemUTC());
  }

  private void estimating(Scan... scans) {
    open(30, statement -> Optional.of(new Estimate(List.of(scans))));
  }

  private static Scan events(long bytes) {
    return new Scan(EVENTS, bytes, List.of("email", "shard", "dated"));
  }

  private QueryResult query(String sql) {
    return context.runQuery(sql, 10, new Cancellation());
  }

  private static String tooLarge(ThrowingCallable call) {
    Refusal refusal = catchThrowableOfType(Refusal.class, call);
    assertThat(refusal.code().label()).isEqualTo("too_large");
    return refusal.getMessage();
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Test
  void aScanAtTheLimitRuns() {
    estimating(events(4 * GB), events(6 * GB));
    assertThat(query(ANY).rows()).containsExactly(List.of(1L));
  }

  @ParameterizedTest
  @CsvSource({
    "5000000001, 11 GB",
    "617283945061, 1.3 TB",
    "499999999999, 1 TB",
    "9223372036854775807, 19 EB"
  })
  void scansAddUpToARoundedFigure(long each, String figure) {
    estimating(events(each), events(each));
    assertThat(tooLarge(() -> query(ANY))).contains("about " + figure + ", and the limit is 10GB");
    assertThat(ran).isEmpty();
  }

  @Test
  void theAdviceNamesOnlyColumnsThatAnAgentMayFilterOn() {
    estimating(
        new Scan(new TableName("main", "vault"), 90 * GB, List.of("part")),
        new Scan(new TableName("raw", "feed"), 80 * GB, List.of("part")),
        new Scan(new TableName("other", "unknown"), 70 * GB, List.of("part")),
        new Scan(null, 60 * GB, List.of("part")),
        events(20 * GB));
    assertThat(tooLarge(() -> query(ANY)))
        .contains("Filter on events.dated, against constants")
        .doesNotContain("vault", "feed", "unknown", "part", "email", "shard");
  }

  @Test
  void withoutAnEstimateOnlyAQueryOfNoTableRuns() {
    open(30, statement -> Optional.empty());
    assertThat(tooLarge(() -> query(ANY))).contains("cannot estimate", "statistics");
    planner = statement -> Optional.of(new Estimate(List.of(events(-1))));
    assertThat(tooLarge(() -> query(ANY))).contains("cannot estimate");
    assertThat(ran).isEmpty();
    assertThat(query("SELECT 1").rows()).containsExactly(List.of(1L));
  }

  @Test
  void aConditionOnPersonalDataNeverReachesThePlanner() {
    estimating(events(20 * GB));
    Refusal refusal = catchThrowableOfType(Refusal.class, () -> query(ANY + " WHERE email < 'm'"));
    assertThat(refusal.code()).isEqualTo(Refusal.Code.PII);
    assertThat(estimated).isEmpty();
  }

  @Test
  void anEstimateThatFailsRunsNothingAndQuotesNothing() {
    open(
        30,
        statement -> {
          throw new SQLException("Bad partition email=canary", "22018");
        });
    assertThat(catchThrowableOfType(Refusal.class, () -> query(ANY)))
        .hasMessageNotContaining("canary");
    assertThat(ran).isEmpty();
  }

  @Test
  void aSlowEstimateIsStoppedAtTheTimeout() throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    open(
        1,
        statement -> {
          // So that only a cancel can end it.
          statement.setQueryTimeout(0);
          try {
            statement.execute("SELECT sum(hash(i)) FROM range(1000000000000) t(i)");
          } catch (SQLException cancelled) {
            stopped.countDown();
          }
          return Optional.of(new Estimate(List.of()));
        });
    assertThat(catchThrowableOfType(Refusal.class, () -> query(ANY)).code())
        .isEqualTo(Refusal.Code.TIMEOUT);
    assertThat(stopped.await(30, SECONDS)).isTrue();
    assertThat(ran).isEmpty();
  }

  @Test
  void samplesProfilesAndMetricsAreRefusedAfterOneEstimateEach() {
    estimating(events(20 * GB));
    Cancellation none = new Cancellation();
    assertThat(tooLarge(() -> context.sampleRows("events", 3, none))).contains("events.dated");
    assertThat(tooLarge(() -> context.describeTable("events", null, 0, List.of("kind"), none)))
        .contains("A profile reads the whole column", "about 20 GB");
    assertThat(tooLarge(() -> query("SELECT MEASURE(volume) FROM metrics()"))).contains("20 GB");
    assertThat(estimated).hasSize(3);
    assertThat(ran).isEmpty();
  }

  @Test
  void freshnessAndASearchForAValueSayWhatTheyDidNotRead() {
    estimating(events(20 * GB));
    Freshness freshness = context.tableFreshness("events", new Cancellation());
    assertThat(freshness.status()).isEqualTo("unknown");
    assertThat(freshness.basis()).contains("--max-scan");
    assertThat(context.describeTable("events", null, 0, List.of(), "a", new Cancellation()).notes())
        .anyMatch(note -> note.startsWith("Not searched for the value: kind"));
    assertThat(ran).isEmpty();
  }

  @Test
  void anAnswerStandsWhenItsProbesWouldScanTooMuch() {
    open(30, statement -> Optional.of(new Estimate(List.of(events(estimated.size() * 8 * GB)))));
    QueryResult result = query("SELECT dated FROM events WHERE kind = 'A'");
    assertThat(result.rows()).isEmpty();
    assertThat(ran).hasSize(1);
  }

  @Test
  void checkNotesWhatItCouldNotAffordAndFindsNoProblemInThat() {
    estimating(events(20 * GB));
    Checkup.Report report =
        Checkup.run(
            warehouse, KNOWLEDGE, Clock.systemUTC(), (step, done, all) -> {}, new Cancellation());
    assertThat(report.problems()).isEmpty();
    assertThat(report.notes()).filteredOn(note -> note.contains("--max-scan")).hasSize(3);
    assertThat(ran).isEmpty();
  }
}
