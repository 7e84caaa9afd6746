package warehousecontext.warehouse;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import warehousecontext.guard.Refusal;

/** Waits for work that another thread does. */
final class Waiting {
  private Waiting() {}

  /** Whether the work has ended, well or not, within this time. */
  static boolean ends(Future<?> work, Duration time) {
    try {
      work.get(time.toNanos(), NANOSECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Cancellation.refusal();
    }
  }

  /** What work that has ended returned or threw. */
  static <T> T result(CompletableFuture<T> work) throws SQLException {
    try {
      return work.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SQLException error) {
        throw error;
      }
      throw e.getCause() instanceof Refusal refusal ? refusal : e;
    }
  }
}
