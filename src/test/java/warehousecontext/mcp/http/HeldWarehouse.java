package warehousecontext.mcp.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import warehousecontext.catalog.Metadata;
import warehousecontext.context.StubWarehouse;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/** A warehouse in which {@link #SQL} runs for as long as the test likes. */
final class HeldWarehouse extends StubWarehouse {
  static final String SQL = "SELECT 'held'";

  final Semaphore started = new Semaphore(0);
  final CountDownLatch released = new CountDownLatch(1);
  final CountDownLatch cancelled = new CountDownLatch(1);
  private final Warehouse real;

  HeldWarehouse(Warehouse real) {
    this.real = real;
  }

  @Override
  public Rows run(GuardedQuery query, Cancellation cancellation) {
    if (query.sql().contains("'held'")) {
      started.release();
      hold(cancellation);
    }
    return real.run(query, cancellation);
  }

  private void hold(Cancellation cancellation) {
    try {
      while (!released.await(10, MILLISECONDS)) {
        if (cancellation.isCancelled()) {
          cancelled.countDown();
          return;
        }
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Metadata metadata() {
    return real.metadata();
  }

  @Override
  public void close() {
    released.countDown();
  }
}
