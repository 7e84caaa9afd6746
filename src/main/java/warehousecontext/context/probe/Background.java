package warehousecontext.context.probe;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import warehousecontext.context.snapshot.Memo;

/** Runs the checks behind warnings. They belong to no one call, so no one call can cancel them. */
public final class Background {
  /** The longest that an answer is held back for all its warnings together. */
  public static final Duration PATIENCE = Duration.ofMillis(1_500);

  private final ThreadPoolExecutor threads;
  private final Clock clock;
  private CompletableFuture<?> checks = CompletableFuture.completedFuture(null);

  /** Takes half of the queries that a warehouse runs at once, so that agents keep their turn. */
  public Background(int concurrency, Clock clock) {
    this.clock = clock;
    int atOnce = Math.max(1, concurrency / 2);
    this.threads =
        new ThreadPoolExecutor(
            atOnce, atOnce, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Background::daemon);
    threads.allowCoreThreadTimeOut(true);
  }

  /**
   * Starts {@code check}, unless the memo is recent or is being renewed. The last verdict serves
   * until there is another.
   */
  <T> Memo<T> renewed(Memo<T> memo, Supplier<T> check) {
    memo.renew(this::start, clock::instant, check);
    return memo;
  }

  /** As {@link #renewed}, but an expired verdict is gone even if the check is slow or fails. */
  <T> Memo<T> replaced(Memo<T> memo, Supplier<T> check) {
    memo.forgetIfExpired(clock.instant());
    return renewed(memo, check);
  }

  /** Ends when all checks so far have. It is the same instance until another is started. */
  public synchronized CompletableFuture<?> checks() {
    return checks;
  }

  private synchronized void start(Runnable check) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    threads.execute(
        () -> {
          try {
            check.run();
          } finally {
            ended.complete(true);
          }
        });
    checks = CompletableFuture.allOf(checks, ended);
  }

  Instant now() {
    return clock.instant();
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "background-check");
    thread.setDaemon(true);
    return thread;
  }
}
