package warehousecontext.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RepliesTest {
  @Test
  @Timeout(60)
  void aClientThatDoesNotReadHoldsUpOneCallAndLosesNoReply() throws InterruptedException {
    CompletableFuture<Void> pipeIsFull = new CompletableFuture<>();
    CompletableFuture<Void> clientReads = new CompletableFuture<>();
    ByteArrayOutputStream pipe =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            pipeIsFull.complete(null);
            clientReads.join();
          }
        };
    Replies replies = new Replies(pipe, Thread::new);
    Thread first = new Thread(() -> replies.send(1));
    Thread second = new Thread(() -> replies.send(2));

    first.start();
    pipeIsFull.join();
    second.start();
    second.join();
    replies.send(3);
    clientReads.complete(null);
    replies.drain();

    assertThat(pipe.toString(UTF_8)).isEqualTo("1\n2\n3\n");
  }
}
