package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;
import warehousecontext.context.reply.Json;

/**
 * Writes messages to a client on stdio, one to a line. A call's own thread writes its reply, which
 * saves waking another. The thread that reads requests never does: a client that sends a whole
 * script before it reads would wait for that thread, and it for the client.
 */
final class Replies {
  /** Most replies then leave in one write. */
  private static final int BUFFER_BYTES = 1 << 16;

  private final ObjectWriter json =
      Json.mapper()
          .writer()
          .without(StreamWriteFeature.AUTO_CLOSE_TARGET.mappedFeature())
          .without(StreamWriteFeature.FLUSH_PASSED_TO_STREAM.mappedFeature());

  private final Thread reader = Thread.currentThread();
  private final AtomicInteger queued = new AtomicInteger();
  private final ExecutorService writer;
  private final Writer out;

  /** Made on the thread that reads requests. */
  Replies(OutputStream out, ThreadFactory threads) {
    this.out = new OutputStreamWriter(new BufferedOutputStream(out, BUFFER_BYTES), UTF_8);
    this.writer = Executors.newSingleThreadExecutor(threads);
  }

  /** No message overtakes one that is queued. */
  void send(Object message) {
    if (!Thread.currentThread().equals(reader) && queued.get() == 0) {
      write(message);
      return;
    }
    queued.incrementAndGet();
    writer.execute(
        () -> {
          write(message);
          queued.decrementAndGet();
        });
  }

  /** Waits until all that was sent has been written. */
  void drain() {
    CompletableFuture.runAsync(writer::shutdown, writer).join();
  }

  private synchronized void write(Object message) {
    try {
      json.writeValue(out, message);
      out.write('\n');
      out.flush();
    } catch (IOException e) {
      LoggerFactory.getLogger(Replies.class).warn("Cannot write a reply: {}", e.toString());
    }
  }
}
