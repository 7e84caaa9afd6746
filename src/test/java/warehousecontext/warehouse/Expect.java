package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import warehousecontext.guard.Refusal;

/** Assertions that the tests of every backend need. */
public final class Expect {
  /** Less than a query's default timeout, which would else pass for the effect of a cancel. */
  private static final Duration PATIENCE = Duration.ofSeconds(25);

  private Expect() {}

  /** Asserts that the action is refused with this code, and returns the message. */
  public static String refused(Refusal.Code code, ThrowingCallable action) {
    Refusal refusal = catchThrowableOfType(Refusal.class, action);
    assertThat(refusal).as("a refusal as %s", code).isNotNull();
    assertThat(refusal.code()).as("%s", refusal.getMessage()).isEqualTo(code);
    return refusal.getMessage();
  }

  /** Waits for the condition, and fails if it does not come to hold. */
  public static void eventually(Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as("the wait").isLessThan(PATIENCE);
      Thread.sleep(20);
    }
  }
}
