package warehousecontext.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.Disposable;
import warehousecontext.warehouse.Cancellation;

@Timeout(30)
class WorkersTest {
  @Test
  void otherCallsRunBesideASlowOneAndDroppingItCancelsItsQuery() {
    CompletableFuture<Cancellation> started = new CompletableFuture<>();
    CompletableFuture<String> finish = new CompletableFuture<>();
    try (Workers workers = new Workers(4, 1)) {
      Disposable slow =
          workers
              .run(
                  cancellation -> {
                    started.complete(cancellation);
                    return finish.join();
                  })
              .subscribe();

      assertThat(workers.run(cancellation -> "quick").block()).isEqualTo("quick");
      assertThat(started.join().isCancelled()).isFalse();
      slow.dispose();
      assertThat(started.join().isCancelled()).isTrue();
      finish.complete("late");
    }
  }

  @Test
  void evenAnErrorEndsTheCall() {
    try (Workers workers = new Workers(4, 1)) {
      assertThatThrownBy(
              () ->
                  workers
                      .run(
                          cancellation -> {
                            throw new StackOverflowError();
                          })
                      .block())
          .hasCauseInstanceOf(StackOverflowError.class);
    }
  }
}
