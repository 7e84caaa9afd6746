package warehousecontext.context.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;

/** The last verdict on one question, and the one check that renews it for all who are waiting. */
public final class Memo<T> {
  /** How long a verdict serves warnings, so that they do not double the queries. */
  private static final Duration REMEMBERED = Duration.ofMinutes(5);

  private static final long NANOS_TO_NOTICE_A_CANCEL = Duration.ofMillis(25).toNanos();

  private @Nullable T verdict;
  private Instant expires = Instant.MIN;
  private boolean checking;
  private boolean failed;
  private long checkingSinceNanos;

  /** Starts {@code check}, unless the verdict is recent or one is under way. */
  public synchronized void renew(Executor background, Supplier<Instant> now, Supplier<T> check) {
    failed = false;
    if (!checking && now.get().isAfter(expires)) {
      background.execute(() -> run(now, check));
      checking = true;
      checkingSinceNanos = System.nanoTime();
    }
  }

  public synchronized void forgetIfExpired(Instant now) {
    if (now.isAfter(expires)) {
      verdict = null;
    }
  }

  public synchronized void remember(@Nullable T latest, Instant now) {
    verdict = latest;
    expires = now.plus(REMEMBERED);
  }

  /**
   * The last verdict, once any check has ended, or the deadline has come, or the check is older
   * than {@code patience}, so that a slow one holds up no later call.
   */
  public synchronized Optional<T> awaited(
      Duration patience, Deadline deadline, Cancellation cancellation) {
    try {
      while (checking && !cancellation.isCancelled()) {
        long age = System.nanoTime() - checkingSinceNanos;
        long left = Math.min(patience.toNanos() - age, deadline.left().toNanos());
        if (left <= 0) {
          break;
        }
        TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, NANOS_TO_NOTICE_A_CANCEL));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Optional.ofNullable(verdict);
  }

  /** The verdict, unless it is due for renewal. */
  public synchronized Optional<T> recent(Instant now) {
    return now.isAfter(expires) ? Optional.empty() : Optional.ofNullable(verdict);
  }

  /** Whether the last renewal has failed, or is still waiting for the warehouse. */
  public synchronized boolean wentUnanswered() {
    return checking || failed;
  }

  /** Whether its verdict passes {@code test}, or one that is on its way still may. */
  synchronized boolean mayBe(Predicate<T> test) {
    return checking || (verdict != null && test.test(verdict));
  }

  private void run(Supplier<Instant> now, Supplier<T> check) {
    boolean answered = false;
    try {
      settle(check.get(), now.get());
      answered = true;
    } catch (Refusal refusal) {
      // A slow check would be slow again at the next query; the other failures pass.
      if (refusal.code() == Refusal.Code.TIMEOUT) {
        settle(null, now.get());
      }
    } finally {
      synchronized (this) {
        checking = false;
        failed = !answered;
        notifyAll();
      }
    }
  }

  /** Gives way to a verdict that was remembered while the check ran, which is the newer. */
  private synchronized void settle(@Nullable T found, Instant now) {
    if (now.isAfter(expires)) {
      remember(found == null ? verdict : found, now);
    }
  }
}
