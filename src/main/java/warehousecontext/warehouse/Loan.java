package warehousecontext.warehouse;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;

/**
 * One piece of work on a connection. It runs on a thread of its own while its caller waits, so a
 * deadline or a cancel is answered on time whatever the driver does. Work that is given up is
 * cancelled and, if that does not end it, loses its connection and its turn.
 */
final class Loan<C, T> {
  /** Something to do with a connection, which must not outlive the call. */
  @FunctionalInterface
  interface Work<C, T> {
    T with(C connection, Loan<C, T> loan) throws SQLException;
  }

  /** How long a step may take, and what the caller is told if it takes longer. */
  record Limit(Duration time, Supplier<Refusal> overdue) {}

  /**
   * The rules for one kind of work.
   *
   * @param turns one is held from before the connection is borrowed until the work ends
   * @param signIn the limit for getting a connection; without one, that of the turn runs on
   * @param trustedIdle how long a connection may have been idle without needing a ping
   * @param mayRepeat whether work that lost its connection in this way is done once more
   */
  record Terms(
      Semaphore turns,
      Limit turn,
      @Nullable Limit signIn,
      Duration trustedIdle,
      Predicate<SQLException> mayRepeat) {}

  private static final Duration BEFORE_ABORT = Duration.ofSeconds(1);

  /** The caller looks at its deadline this often, so a longer limit need not wake it. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  private final Connector<C> backend;
  private final ConnectionPool<C> pool;
  private final Executor threads;
  private final Terms terms;
  private final Cancellation stop = new Cancellation();
  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private final AtomicBoolean holdsTurn = new AtomicBoolean();

  /** Whoever takes the connection from here owns it: the worker to pool it, or an abort. */
  private final AtomicReference<@Nullable C> held = new AtomicReference<>();

  private Limit limit;
  private long deadline;

  Loan(Connector<C> backend, ConnectionPool<C> pool, Executor threads, Terms terms) {
    this.backend = backend;
    this.pool = pool;
    this.threads = threads;
    this.terms = terms;
    this.limit = terms.turn();
    this.deadline = System.nanoTime() + limit.time().toNanos();
  }

  /** Does the work and waits for it. Throws what the work threw, or the refusal of a limit. */
  T complete(Work<C, T> work) throws SQLException {
    threads.execute(() -> perform(work));
    awaitOutcome();
    return Waiting.result(outcome);
  }

  /** Starts the clock of the next step. */
  synchronized void limit(Limit next) {
    limit = next;
    deadline = System.nanoTime() + next.time().toNanos();
    if (next.time().compareTo(LONGEST_WAIT) < 0) {
      notifyAll();
    }
  }

  /** Cancelled once the caller has given up. */
  Cancellation stop() {
    return stop;
  }

  /** Answers the caller with this, unless it has its answer, and stops what is left of the work. */
  synchronized void giveUp(Refusal why) {
    if (outcome.completeExceptionally(why)) {
      notifyAll();
      threads.execute(this::cancelUntilAborted);
      threads.execute(this::abortUnlessFinished);
    }
  }

  /** Whether the work has ended, or does within this time. */
  private boolean endsWithin(Duration time) {
    try {
      return finished.await(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private synchronized void awaitOutcome() {
    try {
      while (!outcome.isDone()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          giveUp(limit.overdue().get());
        }
        NANOSECONDS.timedWait(this, Math.min(left, LONGEST_WAIT.toNanos()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      giveUp(Cancellation.refusal());
    }
  }

  private void perform(Work<C, T> work) {
    try {
      awaitTurn();
      outcome.complete(onceOrTwice(work));
    } catch (SQLException | InterruptedException | RuntimeException | Error e) {
      outcome.completeExceptionally(e);
    } finally {
      releaseTurn();
      finished.countDown();
      synchronized (this) {
        notifyAll();
      }
    }
  }

  private void awaitTurn() throws InterruptedException {
    if (!terms.turns().tryAcquire(terms.turn().time().toNanos(), NANOSECONDS)) {
      throw terms.turn().overdue().get();
    }
    holdsTurn.set(true);
  }

  private T onceOrTwice(Work<C, T> work) throws SQLException {
    if (terms.signIn() != null) {
      limit(terms.signIn());
    }
    try {
      return attempt(work);
    } catch (SQLException e) {
      if (!isLost(backend, e) || !terms.mayRepeat().test(e)) {
        throw e;
      }
      return attempt(work);
    }
  }

  private T attempt(Work<C, T> work) throws SQLException {
    requireWanted();
    C connection = pool.borrow(terms.trustedIdle(), held::set);
    T result;
    try {
      requireWanted();
      result = work.with(connection, this);
    } catch (SQLException | RuntimeException | Error e) {
      giveBackAfter(e, connection);
      throw e;
    }
    giveBack(connection);
    return result;
  }

  private void giveBackAfter(Throwable failure, C connection) {
    // An Error may have left the driver in the middle of a reply.
    if (failure instanceof Error || (failure instanceof SQLException e && isLost(backend, e))) {
      pool.discardLost(connection);
      return;
    }
    try {
      giveBack(connection);
    } catch (SQLException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private void giveBack(C connection) throws SQLException {
    boolean pooled = false;
    try {
      backend.afterUse(connection);
      if (held.getAndSet(null) != null) {
        pool.giveBack(connection);
        pooled = true;
      }
    } finally {
      if (!pooled) {
        ConnectionPool.discard(backend, connection);
      }
    }
  }

  static boolean isLost(Connector<?> backend, SQLException error) {
    return error instanceof JdbcQuery.NotSent || backend.isLost(error);
  }

  private void requireWanted() {
    if (outcome.isDone()) {
      throw Cancellation.refusal();
    }
  }

  private void releaseTurn() {
    if (holdsTurn.getAndSet(false)) {
      terms.turns().release();
    }
  }

  /** A cancel that arrives just before the statement starts is lost, so it is sent again. */
  private void cancelUntilAborted() {
    Duration pause = Duration.ofMillis(25);
    do {
      stop.cancel();
      pause = pause.multipliedBy(2);
    } while (!endsWithin(pause) && held.get() != null && pause.compareTo(Loans.PATIENCE) < 0);
  }

  /** The turn goes first, since an abort can block too. */
  private void abortUnlessFinished() {
    while (!endsWithin(BEFORE_ABORT)) {
      releaseTurn();
      C connection = held.getAndSet(null);
      if (connection != null) {
        abort(connection);
      }
    }
  }

  private void abort(C connection) {
    try {
      backend.abort(connection);
    } catch (SQLException e) {
      // The worker closes it when the driver lets go, and the warehouse has a limit of its own.
    }
  }
}
