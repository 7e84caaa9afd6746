package warehousecontext.warehouse.process;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** The engine processes of the tests, as the system shows them. */
public final class EngineProcesses {
  private EngineProcesses() {}

  /** How many are using a core. */
  public static int busy() {
    return working().size();
  }

  static List<ProcessHandle> working() {
    Map<ProcessHandle, Duration> before =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().command().orElse("").contains("java"))
            .collect(Collectors.toMap(child -> child, EngineProcesses::cpu));
    LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    return before.keySet().stream()
        .filter(child -> cpu(child).minus(before.get(child)).toMillis() > 10)
        .toList();
  }

  static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
