package warehousecontext.warehouse;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import warehousecontext.guard.Refusal;

/** Lets another thread stop the queries of one call, before or while they run. */
public final class Cancellation {
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private volatile boolean cancelled;

  /** Returns at once; the query stops soon after. */
  public void cancel() {
    cancelled = true;
    listeners.forEach(Runnable::run);
  }

  public static Refusal refusal() {
    return new Refusal(Refusal.Code.TIMEOUT, "The query was cancelled.");
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Runs {@code listener} now or when the cancel comes. It must be safe to run twice. */
  public void listen(Runnable listener) {
    listeners.add(listener);
    if (cancelled) {
      listener.run();
    }
  }

  /** One command can run thousands of queries, whose rows must not stay reachable from here. */
  public void forget(Runnable listener) {
    listeners.remove(listener);
  }
}
