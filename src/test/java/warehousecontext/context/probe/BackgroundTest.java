package warehousecontext.context.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import warehousecontext.context.snapshot.Memo;

@Timeout(30)
class BackgroundTest {
  @Test
  void itTellsWhenItsChecksHaveEnded() {
    Background background = new Background(1, Clock.systemUTC());
    CompletableFuture<String> verdict = new CompletableFuture<>();
    Memo<String> memo = background.renewed(new Memo<>(), verdict::join);
    CompletableFuture<?> checks = background.checks();

    background.renewed(memo, verdict::join);

    assertThat(background.checks()).isSameAs(checks).isNotDone();
    verdict.complete("fresh");
    checks.join();
    assertThat(memo.recent(background.now())).contains("fresh");
  }
}
