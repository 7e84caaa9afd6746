package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static warehousecontext.warehouse.Expect.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.export.Destination;
import warehousecontext.context.export.ExportFolder;
import warehousecontext.guard.Refusal;

/** What the path that all backends share does when the database changes, hangs or hangs up. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UnderFaultsTest {
  private static final String LABELS = "SELECT label FROM labels";

  private final ScriptedBackend database = new ScriptedBackend();
  private final AtomicLong nanoTime = new AtomicLong();
  private final CountDownLatch testEnded = new CountDownLatch(1);
  private Warehouse warehouse;
  private WarehouseContext context;

  @BeforeEach
  void open() {
    open(Duration.ofSeconds(30), 4);
  }

  private void open(Duration timeout, int concurrency) {
    var options =
        new WarehouseOptions(
            List.of(), timeout, 99, 9999, ZoneOffset.UTC, List.of(), concurrency, null);
    Layer layer = CatalogFile.parse("c.yaml", "tables: {labels: {freshness_column: label}}");
    Knowledge knowledge = new Knowledge(List.of(() -> layer), true, Notes.none());
    warehouse = new Warehouse(database, options, nanoTime::get);
    context = new WarehouseContext(warehouse, options, 10, knowledge, Clock.systemUTC());
    context.listTables(null, 10, 0);
  }

  private void reopen(Duration timeout, int concurrency) {
    warehouse.close();
    open(timeout, concurrency);
  }

  @AfterEach
  void close() {
    testEnded.countDown();
    warehouse.close();
  }

  private Object cell(String sql) {
    return context.runQuery(sql, 1, new Cancellation()).rows().get(0).get(0);
  }

  private Refusal.Code refusal(String sql) {
    return catchThrowableOfType(Refusal.class, () -> cell(sql)).code();
  }

  private void duringNextQuery(ScriptedBackend.Step step) {
    database.onQuery =
        () -> {
          database.onQuery = () -> {};
          step.run();
        };
  }

  @Test
  void aViewRedefinedDuringItsQueryIsGuardedAgain() {
    duringNextQuery(() -> database.label("email"));

    assertThat(cell(LABELS)).isEqualTo("***");
  }

  @Test
  void anExportHasNoRowFromAViewThatWasRedefinedMeanwhile(@TempDir Path folder) throws IOException {
    duringNextQuery(() -> database.label("email"));

    ExportFolder.at(folder, 9).export(context, LABELS, Destination.local("a"), new Cancellation());

    assertThat(Files.readString(folder.resolve("a.csv"))).isEqualTo("\uFEFFlabel\r\n***\r\n");
  }

  @Test
  void anExportThatYieldsNoRowHasOnlyTheUsualTimeAndLeavesNoFile(@TempDir Path folder)
      throws IOException {
    reopen(Duration.ofMillis(200), 4);
    duringNextQuery(testEnded::await);
    ExportFolder exports = ExportFolder.at(folder, 1_000_000);

    Refusal refusal =
        catchThrowableOfType(
            Refusal.class,
            () -> exports.export(context, LABELS, Destination.local("a"), new Cancellation()));

    assertThat(refusal.code()).isEqualTo(Refusal.Code.TIMEOUT);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void samplesAndFreshnessChecksAreGuardedAgainToo() {
    duringNextQuery(() -> database.label("email"));
    assertThat(context.tableFreshness("labels", new Cancellation()).basis())
        .contains("personal data");

    duringNextQuery(() -> database.label("city"));
    assertThat(context.sampleRows("labels", 1, new Cancellation()).rows())
        .containsExactly(List.of("city"));
  }

  @Test
  void theErrorOfARedefinedViewIsDropped() {
    duringNextQuery(
        () -> {
          database.label("email");
          throw new SQLException("Not a number: ann@one.example", "22018");
        });

    assertThat(cell(LABELS)).isEqualTo("***");
  }

  @Test
  void aViewThatIsRedefinedAndPutBackIsRunAgainEvenIfAnotherCallHasReadItSince() {
    duringNextQuery(
        () -> {
          database.label("email");
          database.label("city");
          warehouse.nameWasMissing();
        });

    assertThat(cell(LABELS)).isEqualTo("city");
    assertThat(database.queries).hasValue(2);
  }

  @Test
  void onlyWhatAQueryReadsMakesItRunAgain() {
    duringNextQuery(() -> database.redefine(ScriptedBackend.OTHER));
    cell(LABELS);
    assertThat(database.queries).hasValue(1);

    duringNextQuery(() -> database.redefine(ScriptedBackend.PEOPLE));
    cell(LABELS);
    assertThat(database.queries).hasValue(3);
  }

  @Test
  void aViewThatNeverRestsIsTriedThreeTimes() {
    database.onQuery = () -> database.label("city");

    assertThat(refusal(LABELS)).isEqualTo(Refusal.Code.UNAVAILABLE);
    assertThat(database.queries).hasValue(3);
  }

  @Test
  void aCallGoesOnDuringASlowReadingUnlessItsOwnTableHasChanged() {
    CountDownLatch read = new CountDownLatch(1);
    database.onRead = read::await;
    database.label("email");
    nanoTime.addAndGet(Duration.ofMinutes(1).toNanos());

    assertThat(cell("SELECT n FROM other")).isNotNull();
    var touched =
        CompletableFuture.supplyAsync(() -> cell(LABELS), task -> new Thread(task).start());
    read.countDown();
    assertThat(touched.join()).isEqualTo("***");
  }

  @Test
  void noCallGoesOnWithoutATableThatALayerHasNamed() {
    Metadata before = warehouse.metadata();
    database.onRead = () -> Thread.sleep(400);
    database.label("email");

    warehouse.alsoRead(Set.of("raw", "people"));

    assertThat(warehouse.metadata()).isNotEqualTo(before);
  }

  @Test
  void aQueryThatLosesItsConnectionIsNotSentAgain() {
    duringNextQuery(
        () -> {
          throw new SQLException("Terminated by an administrator", "08006");
        });

    assertThat(refusal(LABELS)).isEqualTo(Refusal.Code.UNAVAILABLE);
    assertThat(database.queries).hasValue(1);
    assertThat(cell(LABELS)).isEqualTo("city");
  }

  /** It is killed because it holds up a migration, which then goes through at once. */
  @ParameterizedTest
  @ValueSource(strings = {"57P01", "57014", "its process"})
  void aKilledQueryStaysDeadThoughItsViewHasChangedSince(String kill) {
    duringNextQuery(
        () -> {
          database.label("city");
          if (kill.equals("its process")) {
            throw new Refusal(Refusal.Code.UNAVAILABLE, "The engine was killed.");
          }
          throw new SQLException("Stopped by an administrator", kill);
        });

    assertThatThrownBy(() -> cell(LABELS)).isInstanceOf(Refusal.class);
    assertThat(database.queries).hasValue(1);
  }

  @Test
  void aCallAsksOnceWhetherTheMetadataHasChanged() {
    database.metadataAge = Duration.ZERO;
    database.looks.set(0);

    cell("SELECT n FROM other");
    assertThat(database.looks).hasValue(1);
  }

  @Test
  void aQueryThatIgnoresItsCancelLosesItsConnectionAndItsTurn() throws Exception {
    reopen(Duration.ofMillis(500), 1);
    duringNextQuery(testEnded::await);

    assertThat(refusal(LABELS)).isEqualTo(Refusal.Code.TIMEOUT);
    assertThat(cell(LABELS)).isEqualTo("city");
    eventually(() -> database.aborts.get() == 1);
  }

  @Test
  void callsAndClosingEndWhileTheDatabaseHangs() {
    reopen(Duration.ofMillis(1), 4);
    database.onAnyStatement = testEnded::await;
    nanoTime.addAndGet(Duration.ofMinutes(1).toNanos());

    assertThatThrownBy(() -> cell(LABELS)).hasMessageContaining("No answer came");
    assertThat(context.listTables(null, 10, 0).tables()).hasSize(3);
    warehouse.close();
  }

  @Test
  void asManyQueriesRunAtOnceAsTheOptionsSay() {
    reopen(Duration.ofSeconds(30), 6);
    CyclicBarrier six = new CyclicBarrier(6);
    AtomicInteger running = new AtomicInteger();
    database.onQuery =
        () -> {
          assertThat(running.incrementAndGet()).isLessThanOrEqualTo(6);
          six.await();
          running.decrementAndGet();
        };

    List<CompletableFuture<Object>> calls =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> cell(LABELS), task -> new Thread(task).start()))
            .limit(12)
            .toList();

    assertThat(calls).allMatch(call -> call.join().equals("city"));
  }
}
