package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Memo;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Warning;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;

/** Against a stand-in whose answers the test holds back, or changes in the middle of a call. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverlappingCallsTest {
  private static final Instant LONG_AGO = TestWarehouse.NOW.minus(Duration.ofDays(9));

  private static final class Scripted extends StubWarehouse {
    final List<String> dated = new CopyOnWriteArrayList<>();
    final AtomicReference<Runnable> afterNextReading = new AtomicReference<>(() -> {});
    volatile Metadata metadata = tables("a", "b");
    volatile CompletableFuture<Instant> loaded = new CompletableFuture<>();

    @Override
    public Metadata metadata() {
      Metadata read = metadata;
      afterNextReading.getAndSet(() -> {}).run();
      return read;
    }

    @Override
    public Optional<Table.Change> lastChange(TableName table) {
      dated.add(table.name());
      return Optional.of(new Table.Change(loaded.join(), "commit"));
    }

    @Override
    public Rows run(GuardedQuery query, Cancellation cancellation) {
      return new Rows(List.of(), false, -1);
    }
  }

  private final Scripted warehouse = new Scripted();
  private final Layer layer =
      CatalogFile.parse(
          "catalog.yaml",
          "tables: {a: {expected_freshness_hours: 1}, b: {expected_freshness_hours: 1}}");
  private final WarehouseContext context = TestWarehouse.context(warehouse, layer);

  private static Metadata tables(String... names) {
    List<Table> tables =
        Stream.of(names).map(n -> Table.builder("main", n).column("x", "INT").build()).toList();
    return new Metadata("db", List.of("main"), tables, Set.of());
  }

  private List<String> warnings(String from) {
    return context.runQuery("SELECT 1 FROM " + from, 1, new Cancellation()).warnings().stream()
        .map(Warning::code)
        .toList();
  }

  @Test
  void anAnswerDoesNotWaitOutSlowChecksAndALaterOneHasTheirVerdicts() {
    assertThat(warnings("a, b")).isEmpty();
    assertThat(warnings("a, b")).isEmpty();

    warehouse.loaded.complete(LONG_AGO);
    context.backgroundChecks().toCompletableFuture().join();

    assertThat(warnings("a, b")).containsExactly("stale", "stale");
    assertThat(warehouse.dated).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aCancelEndsTheWaitForACheckThatAnotherCallStarted() {
    Memo<Freshness> memo = new Memo<>();
    memo.renew(
        neverRun -> {},
        () -> TestWarehouse.NOW,
        () -> context.tableFreshness("a", new Cancellation()));
    Cancellation cancellation = new Cancellation();
    new Thread(cancellation::cancel).start();

    assertThat(memo.awaited(Duration.ofDays(1), new Deadline(Duration.ofDays(1)), cancellation))
        .isEmpty();
  }

  @Test
  void aLoadBetweenACallsTwoReadingsEndsAStaleVerdict() {
    warehouse.loaded.complete(LONG_AGO);
    assertThat(context.tableFreshness("a", new Cancellation()).status()).isEqualTo("stale");
    warehouse.afterNextReading.set(
        () -> {
          warehouse.loaded = CompletableFuture.completedFuture(TestWarehouse.NOW);
          warehouse.metadata = tables("a", "b");
        });

    assertThat(warnings("a")).isEmpty();
  }

  @Test
  void moreMetadataDoesNotCostAFreshTableAnotherCheck() {
    warehouse.loaded.complete(TestWarehouse.NOW);
    context.tableFreshness("a", new Cancellation());
    warehouse.afterNextReading.set(() -> warehouse.metadata = tables("a", "b"));

    assertThat(warnings("a")).isEmpty();
    assertThat(warehouse.dated).containsExactly("a");
  }

  @Test
  void aReadingThatWasOvertakenNeverReplacesTheNewerOne() {
    Snapshots snapshots = new Snapshots(warehouse, List.of(() -> layer), true, unmatched -> {});
    AtomicReference<Snapshot> newer = new AtomicReference<>();
    warehouse.afterNextReading.set(
        () -> {
          warehouse.metadata = tables("a", "b", "c");
          newer.set(snapshots.current());
        });

    Snapshot overtaken = snapshots.current();

    assertThat(overtaken).isSameAs(newer.get());
    assertThat(overtaken.catalog().tables()).hasSize(3);
  }
}
