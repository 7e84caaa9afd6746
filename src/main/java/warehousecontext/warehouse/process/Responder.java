package warehousecontext.warehouse.process;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.RowSink;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.Wire.Kind;
import warehousecontext.warehouse.process.Wire.Message;

/** Does what a {@link Session} asks for, in the engine process. */
final class Responder {
  private final Map<String, Engine> engines = new HashMap<>();
  private final RowSink server;
  private @Nullable Connection connection;

  Responder(String firstEngine, RowSink server) {
    this.server = server;
    try {
      engine(firstEngine);
    } catch (Refusal e) {
      // The first request tries again, and reports it.
    }
  }

  Message replyTo(Message request) {
    try {
      return new Message(Kind.DONE, new Row(perform(request.kind(), request.parts())));
    } catch (SQLException e) {
      return reply(Kind.FAILED, e.getMessage(), e.getSQLState(), e.getErrorCode());
    } catch (Refusal e) {
      return reply(Kind.REFUSED, e.code().name(), e.getMessage());
    } catch (OutOfMemoryError e) {
      Refusal refusal = MemoryBudget.tooLarge();
      return reply(Kind.REFUSED, refusal.code().name(), refusal.getMessage());
    } catch (RuntimeException | StackOverflowError e) {
      Failure failure = Failure.unchecked(e);
      return reply(Kind.FAILED, failure.message(), failure.sqlState(), 0);
    }
  }

  void endSession() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  void releaseUnlessInSession() throws SQLException {
    if (connection == null) {
      for (Engine engine : engines.values()) {
        engine.release();
      }
    }
  }

  private List<?> perform(Kind kind, Row parts) throws SQLException {
    if (kind == Kind.RELEASE) {
      releaseUnlessInSession();
      return List.of();
    }
    Target target = Target.of(parts.row(0));
    Engine engine = engine(target.engine());
    if (connection == null) {
      connection = engine.open(target);
    }
    return switch (kind) {
      case ASK -> ask(connection, parts.text(1), parts.texts(2));
      case FETCH -> fetch(engine, connection, target, parts);
      default -> List.of();
    };
  }

  private List<?> fetch(Engine engine, Connection connection, Target target, Row parts)
      throws SQLException {
    int cellChars = (int) parts.number(3);
    int resultBytes = (int) parts.number(4);
    WarehouseOptions options =
        new WarehouseOptions(
            List.of(), Duration.ZERO, cellChars, resultBytes, target.zone(), List.of());
    Set<Integer> screened =
        parts.texts(5).stream().map(Integer::valueOf).collect(Collectors.toSet());
    Bounds bounds = new Bounds(options, screened, parts.isTrue(6), server);
    Tally tally = engine.fetch(connection, parts.text(1), (int) parts.number(2), bounds);
    return List.of(
        tally.rows(),
        tally.rowBytes(),
        tally.truncated(),
        tally.firstCutRow(),
        tally.firstRedactedRow());
  }

  private Engine engine(String name) {
    return engines.computeIfAbsent(name, Responder::load);
  }

  private static Engine load(String name) {
    try {
      return Class.forName(name).asSubclass(Engine.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Refusal(
          Refusal.Code.UNAVAILABLE,
          "The engine's native library does not load on this machine: " + cause);
    }
  }

  /** Sends each row as it is read: a large catalog would outgrow the small heap many times over. */
  private List<?> ask(Connection connection, String sql, List<String> values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setString(i + 1, values.get(i));
      }
      if (statement.execute()) {
        send(statement.getResultSet());
      }
      return List.of();
    }
  }

  private void send(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<@Nullable Object> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        Object cell = result.getObject(column);
        row.add(cell instanceof Array list ? Arrays.asList((Object[]) list.getArray()) : cell);
      }
      server.add(row);
    }
  }

  private static Message reply(Kind kind, @Nullable Object... parts) {
    return new Message(kind, new Row(Arrays.asList(parts)));
  }
}
