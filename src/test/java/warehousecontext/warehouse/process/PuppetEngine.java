package warehousecontext.warehouse.process;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Tally;

/**
 * An engine that misbehaves on cue. Each line of a query is an order, and the answer is its pid.
 */
public final class PuppetEngine implements Engine {
  private final List<ByteBuffer> held = new ArrayList<>();

  @Override
  public Connection open(Target target) {
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Connection.class}, (p, m, a) -> null);
  }

  @Override
  public Tally fetch(Connection connection, String sql, int maxRows, Bounds bounds)
      throws SQLException {
    for (String line : sql.split("\n")) {
      String[] order = line.split(" ", 2);
      try {
        obey(order[0], order[order.length - 1]);
      } catch (IOException e) {
        throw new SQLException(e);
      }
    }
    bounds.sink().add(List.of(ProcessHandle.current().pid()));
    return new Tally(1, 0, false, -1, -1);
  }

  private void obey(String verb, String object) throws IOException {
    switch (verb) {
      case "hold" -> {
        for (int megabytes = Integer.parseInt(object); megabytes > 0; megabytes--) {
          held.add(ByteBuffer.allocateDirect(1_000_000));
        }
      }
      case "sign" ->
          Files.writeString(Path.of(object), Long.toString(ProcessHandle.current().pid()));
      case "await" -> {
        while (!Files.exists(Path.of(object))) {
          LockSupport.parkNanos(5_000_000);
        }
      }
      case "litter" -> Files.createFile(Scratch.ofThisProcess().resolve(object));
      case "crash" -> Runtime.getRuntime().halt(134);
      default -> {}
    }
  }
}
