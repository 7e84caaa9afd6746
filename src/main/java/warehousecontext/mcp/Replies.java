package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;
import warehousecontext.context.reply.Json;

/**
 * Writes messages to a client on stdio, one to a line. A call's own thread writes its reply if
 * nothing else is waiting, which saves waking another. So a client that sends a whole script before
 * it reads holds up one call's thread at most, and never the one that reads requests.
 */
final class Replies {
  private final Thread reader = Thread.currentThread();
  private final AtomicInteger unwritten = new AtomicInteger();
  private final ExecutorService queue;
  private final OutputStream out;

  /** Made on the thread that reads requests. */
  Replies(OutputStream out, ThreadFactory threads) {
    this.out = out;
    this.queue = Executors.newSingleThreadExecutor(threads);
  }

  void send(Object message) {
    byte[] line = (Json.write(message) + "\n").getBytes(UTF_8);
    if (unwritten.getAndIncrement() == 0 && !Thread.currentThread().equals(reader)) {
      write(line);
    } else {
      queue.execute(() -> write(line));
    }
  }

  /** Waits until all that is queued has been written. */
  void drain() {
    CompletableFuture.runAsync(queue::shutdown, queue).join();
  }

  private synchronized void write(byte[] line) {
    try {
      out.write(line);
      out.flush();
    } catch (IOException e) {
      LoggerFactory.getLogger(Replies.class).warn("Cannot write a reply: {}", e.toString());
    } finally {
      unwritten.decrementAndGet();
    }
  }
}
