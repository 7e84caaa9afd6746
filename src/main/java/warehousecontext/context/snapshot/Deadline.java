package warehousecontext.context.snapshot;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import warehousecontext.warehouse.Cancellation;

/** A time that several steps share. */
public final class Deadline {
  private final long endNanos;

  public Deadline(Duration fromNow) {
    endNanos = System.nanoTime() + fromNow.toNanos();
  }

  /** Negative once it has passed. */
  public Duration left() {
    return Duration.ofNanos(endNanos - System.nanoTime());
  }

  /** Does work whose queries are cancelled at the deadline, or when {@code caller} is. */
  public <T> T within(Cancellation caller, Function<Cancellation, T> work) {
    Cancellation stop = new Cancellation();
    Runnable cancel = stop::cancel;
    caller.listen(cancel);
    CompletableFuture.delayedExecutor(left().toNanos(), TimeUnit.NANOSECONDS).execute(cancel);
    try {
      if (left().isNegative()) {
        throw Cancellation.refusal();
      }
      return work.apply(stop);
    } finally {
      caller.forget(cancel);
    }
  }
}
