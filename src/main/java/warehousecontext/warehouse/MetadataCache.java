package warehousecontext.warehouse;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;

/**
 * Keeps the metadata, and looks again on the first call after it has aged. Calls share one look.
 * They go on without a slow one only where the backend can tell whether their own tables have
 * changed: a view may have been redefined over personal data.
 */
final class MetadataCache<C> {
  /** How long a call waits for a look that it can do without. Most are done by then. */
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  /**
   * However many names an agent gets wrong, the readings that they cause are this far apart, or a
   * fifth of the metadata's age if that is more.
   */
  private static final Duration BETWEEN_MISSES = Duration.ofSeconds(5);

  private record Entry<C>(
      TableDetails<C> details, Optional<String> version, long readAt, long checkedAt) {
    /** A tag can be set while every version stays the same, so tags are never served aged. */
    boolean servesWhileAged() {
      return !details.bulk().versions().isEmpty() && !details.comeLater();
    }
  }

  private final MetadataSource<C> backend;
  private final Loans<C> loans;
  private final LongSupplier nanoTime;
  private volatile @Nullable Entry<C> last;
  private @Nullable CompletableFuture<Entry<C>> looking;
  private boolean doubted;
  private boolean outdated;
  private volatile boolean lacksTables;
  private long nextMissAt;

  MetadataCache(MetadataSource<C> backend, Loans<C> loans, LongSupplier nanoTime) {
    this.backend = backend;
    this.loans = loans;
    this.nanoTime = nanoTime;
    this.nextMissAt = nanoTime.getAsLong();
  }

  Metadata get() throws SQLException {
    return current().details().definitions().reading().metadata();
  }

  /** The last reading however old it is, and the first if there is none. */
  Baseline baseline() throws SQLException {
    Entry<C> entry = last;
    return baseline(entry == null ? current() : entry);
  }

  /** The metadata that the call has just got, complete for these tables and with no aged tags. */
  Metadata completeFor(Set<TableName> tables, Set<TableName> copies) throws SQLException {
    Entry<C> entry = last;
    if (entry == null || lacksTables || entry.details().comeLater()) {
      entry = current();
    }
    if (entry.details().lackGrantFor(tables)) {
      // The grant that the refusal asks for may have been made since.
      nameWasMissing();
      entry = current();
    } else if (isLooking() && entry.servesWhileAged()) {
      Baseline old = baseline(entry);
      if (!loans.ask(connection -> old.holds(backend, connection, tables))) {
        readAgain();
        entry = current();
      }
    }
    try {
      return entry.details().completeFor(tables, copies, loans).reading().metadata();
    } catch (Refusal refusal) {
      // One of the tables may have been dropped.
      doubt();
      throw refusal;
    }
  }

  /** Has the next call look again. Asking for a version is cheap, so that is never put off. */
  synchronized boolean doubt() {
    Entry<C> entry = last;
    doubted |=
        entry != null && (entry.version().isPresent() || nanoTime.getAsLong() - nextMissAt >= 0);
    return doubted;
  }

  /** Waits for a new look, unless missing names have caused one lately. */
  void nameWasMissing() throws SQLException {
    if (doubt() || isLooking()) {
      awaitDueLooks();
    }
  }

  /** No call goes on without the tables that are named, since a flag on one may mask another. */
  synchronized void alsoRead(Set<String> names) {
    if (backend.alsoRead(names) && (last != null || looking != null)) {
      outdated = true;
      lacksTables = true;
    }
  }

  /** Waits for a new reading, since a table is known to have changed. */
  void readAgain() throws SQLException {
    synchronized (this) {
      outdated = true;
    }
    awaitDueLooks();
  }

  private Baseline baseline(Entry<C> entry) {
    return new Baseline(entry.details().definitions(), entry.version());
  }

  private Entry<C> current() throws SQLException {
    if (lacksTables) {
      awaitDueLooks();
    }
    Entry<C> entry;
    CompletableFuture<Entry<C>> look;
    synchronized (this) {
      entry = last;
      long oldest = nanoTime.getAsLong() - backend.metadataAge().toNanos();
      if (entry != null && !doubted && !outdated && entry.checkedAt() - oldest > 0) {
        return entry.details().areOlderThan(oldest) ? withoutDetails(entry) : entry;
      }
      if (entry != null && entry.servesWhileAged() && isLooking()) {
        return entry;
      }
      look = look();
    }
    if (entry != null && entry.servesWhileAged() && !Waiting.ends(look, BRIEFLY)) {
      return entry;
    }
    return await(look, System.nanoTime());
  }

  /** A look that is under way may have started before the change, so another may follow it. */
  private void awaitDueLooks() throws SQLException {
    long start = System.nanoTime();
    await(look(), start);
    CompletableFuture<Entry<C>> next;
    synchronized (this) {
      next = doubted || outdated ? look() : looking;
    }
    if (next != null) {
      await(next, start);
    }
  }

  private Entry<C> await(CompletableFuture<Entry<C>> look, long since) throws SQLException {
    Loan.Limit limit = last == null ? loans.within(Loans.READING) : loans.answer();
    if (!Waiting.ends(look, limit.time().minusNanos(System.nanoTime() - since))) {
      throw limit.overdue().get();
    }
    return Waiting.result(look);
  }

  private synchronized boolean isLooking() {
    return looking != null;
  }

  /** The look that is under way, or a new one. */
  private synchronized CompletableFuture<Entry<C>> look() {
    if (looking == null) {
      CompletableFuture<Entry<C>> look = new CompletableFuture<>();
      boolean missed = doubted;
      boolean changed = outdated;
      loans.background().execute(() -> look(look, missed, changed));
      looking = look;
      doubted = false;
      outdated = false;
    }
    return looking;
  }

  private void look(CompletableFuture<Entry<C>> look, boolean missed, boolean changed) {
    try {
      Entry<C> entry = next(last, changed);
      synchronized (this) {
        if (missed) {
          long gap = Math.max(BETWEEN_MISSES.toNanos(), backend.metadataAge().toNanos() / 5);
          nextMissAt = entry.checkedAt() + gap;
        }
        last = entry;
        lacksTables &= outdated;
        looking = null;
      }
      look.complete(entry);
    } catch (SQLException | RuntimeException | Error e) {
      synchronized (this) {
        doubted |= missed;
        outdated |= changed;
        looking = null;
      }
      look.completeExceptionally(e);
    }
  }

  private Entry<C> next(@Nullable Entry<C> old, boolean changed) throws SQLException {
    // Taken before reading, so that a change in between is noticed the next time.
    Optional<String> version = loans.ask(backend::version);
    if (old == null || changed || version.isEmpty() || !version.equals(old.version())) {
      return read(old, version);
    }
    long now = nanoTime.getAsLong();
    if (now - old.readAt() < backend.readingAge().toNanos()) {
      return new Entry<>(old.details(), version, old.readAt(), now);
    }
    try {
      return read(old, version);
    } catch (SQLException e) {
      // No definition has changed, so a long lock on some table need not stop every call.
      return new Entry<>(old.details(), version, now, now);
    }
  }

  private Entry<C> read(@Nullable Entry<C> old, Optional<String> version) throws SQLException {
    Reading before = old == null ? null : old.details().bulk();
    Reading read = loans.read(connection -> backend.read(connection, before));
    long now = nanoTime.getAsLong();
    if (before != null && read.metadata().equals(before.metadata())) {
      read = new Reading(before.metadata(), read.versions());
    }
    long oldest = now - backend.metadataAge().toNanos();
    boolean same = old != null && read.equals(before) && !old.details().areOlderThan(oldest);
    return new Entry<>(old != null && same ? old.details() : details(read), version, now, now);
  }

  private synchronized Entry<C> withoutDetails(Entry<C> old) {
    Entry<C> entry =
        new Entry<>(details(old.details().bulk()), old.version(), old.readAt(), old.checkedAt());
    last = entry;
    return entry;
  }

  private TableDetails<C> details(Reading bulk) {
    TableReader<C> reader = backend.tableReader(bulk.metadata()).orElse(null);
    return new TableDetails<>(bulk, reader, nanoTime.getAsLong());
  }
}
