package warehousecontext.mcp;

import io.modelcontextprotocol.modern.McpException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import warehousecontext.warehouse.Cancellation;

/** The bounded pool for calls that may wait on the warehouse. */
final class Workers implements AutoCloseable {
  /** Beyond the queries that run at once, so that other calls need not wait for those. */
  private static final int SPARE_THREADS = 12;

  /** The guard recurses as deep as a query nests. */
  private static final long STACK_BYTES = 8L << 20;

  private final ThreadPoolExecutor pool;
  private final Set<Cancellation> unfinished = ConcurrentHashMap.newKeySet();

  Workers(int queriesAtOnce, int mostWaiting) {
    pool =
        new ThreadPoolExecutor(
            queriesAtOnce + SPARE_THREADS,
            queriesAtOnce + SPARE_THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(mostWaiting),
            Workers::thread);
    pool.allowCoreThreadTimeOut(true);
  }

  /** Runs a call when subscribed to. Ending the subscription early cancels its query. */
  <T> Mono<T> run(Function<Cancellation, T> call) {
    return Mono.create(
        sink -> {
          Cancellation cancellation = new Cancellation();
          sink.onCancel(cancellation::cancel);
          unfinished.add(cancellation);
          try {
            pool.execute(() -> complete(sink, call, cancellation));
          } catch (RejectedExecutionException e) {
            unfinished.remove(cancellation);
            sink.error(
                new McpException(Router.SERVER_BUSY, "Too many calls are waiting; try again"));
          }
        });
  }

  private <T> void complete(
      MonoSink<T> sink, Function<Cancellation, T> call, Cancellation cancellation) {
    try {
      sink.success(call.apply(cancellation));
    } catch (RuntimeException e) {
      sink.error(e);
    } catch (Error e) {
      // Reactor rethrows an Error instead of passing it on, and the client would wait for ever.
      sink.error(new IllegalStateException(e));
    } finally {
      unfinished.remove(cancellation);
    }
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "call", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Cancels the calls that are left, and gives them a moment to stop and write their audit lines.
   */
  @Override
  public void close() {
    pool.shutdown();
    unfinished.forEach(Cancellation::cancel);
    try {
      pool.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
