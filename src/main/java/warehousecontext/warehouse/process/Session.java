package warehousecontext.warehouse.process;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.EngineProcess.Fate;
import warehousecontext.warehouse.process.Wire.Kind;
import warehousecontext.warehouse.process.Wire.Message;

/**
 * One connection in an engine process, which it has to itself from its first statement until it is
 * closed. One thread uses it, and any may {@link #abort} it.
 */
public final class Session implements AutoCloseable {
  private final ProcessPool pool;
  private Target target;
  private @Nullable EngineProcess process;
  private volatile boolean aborted;
  private boolean crowdedOut;

  Session(ProcessPool pool, Target target) {
    this.pool = pool;
    this.target = target;
  }

  public Target target() {
    return target;
  }

  /** Takes a process and opens the file now, as the first statement otherwise would. */
  void open() throws SQLException {
    call(Kind.OPEN, List.of(target.parts()));
  }

  /** Runs one of the backend's own statements, with a text value for each {@code ?}. */
  public List<Row> ask(String sql, String... values) throws SQLException {
    List<Row> rows = new ArrayList<>();
    call(Kind.ASK, List.of(target.parts(), sql, List.of(values)), rows::add);
    return rows;
  }

  /** The first column of each row. */
  public List<String> texts(String sql, String... values) throws SQLException {
    return ask(sql, values).stream().map(row -> row.text(0)).toList();
  }

  /** Runs a query. Its answer is bounded before it leaves the engine process. */
  public Tally fetch(String sql, int maxRows, Bounds bounds) throws SQLException {
    WarehouseOptions options = bounds.options();
    bounds.sink().restart();
    Row reply =
        call(
            Kind.FETCH,
            List.of(
                target.parts(),
                sql,
                maxRows,
                options.maxCellChars(),
                options.maxResultBytes(),
                List.copyOf(bounds.screened()),
                bounds.whole()),
            row -> bounds.sink().add(new ArrayList<>(row.values())));
    return new Tally(
        (int) reply.number(0),
        reply.number(1),
        reply.isTrue(2),
        (int) reply.number(3),
        (int) reply.number(4));
  }

  /** Ends its connection. A later statement would get another. */
  @Override
  public void close() {
    EngineProcess used = swap(null);
    if (used != null) {
      try {
        used.send(Kind.END, List.of());
      } catch (IOException e) {
        used.kill(Fate.STOPPED);
      }
      pool.giveBack(used);
    }
  }

  /** Goes on over a new connection, to an engine that remembers nothing of earlier ones. */
  void restart() throws SQLException {
    close();
    call(Kind.RELEASE, List.of());
  }

  /** Goes on over a new connection, which waits for its turn at this much memory and can spill. */
  void spillPast(long bytes) {
    close();
    crowdedOut = false;
    target = target.spillingPast(bytes);
  }

  /** Kills its process. An engine can ignore an interrupt, but not this. */
  synchronized void abort() {
    aborted = true;
    if (process != null) {
      process.kill(Fate.STOPPED);
    }
  }

  private synchronized @Nullable EngineProcess swap(@Nullable EngineProcess next) {
    EngineProcess previous = process;
    process = next;
    if (aborted && next != null) {
      next.kill(Fate.STOPPED);
    }
    return previous;
  }

  private Row call(Kind kind, List<?> parts) throws SQLException {
    return call(kind, parts, row -> {});
  }

  private Row call(Kind kind, List<?> parts, Consumer<Row> rows) throws SQLException {
    if (crowdedOut) {
      // A caller that passes over one failed statement must not go on as if on the same connection.
      throw new CrowdedOut();
    }
    EngineProcess used = process == null ? pool.borrow(target.spills(), () -> aborted) : process;
    swap(used);
    try {
      Message reply = used.call(kind, parts, () -> pool.enforce(used), rows);
      Row said = reply.parts();
      return switch (reply.kind()) {
        case DONE -> said;
        case FAILED ->
            throw new SQLException(said.textOrNull(0), said.textOrNull(1), (int) said.number(2));
        case REFUSED -> throw new Refusal(Code.valueOf(said.text(0)), said.text(1));
        default -> throw new IOException("Not a reply: " + reply.kind());
      };
    } catch (IOException e) {
      Fate fate = used.fate();
      crowdedOut = fate == Fate.CROWDED_OUT;
      used.kill(Fate.STOPPED);
      close();
      throw switch (fate) {
        case STOPPED -> Cancellation.refusal();
        case TOO_LARGE -> MemoryBudget.tooLarge();
        case CROWDED_OUT -> throw new CrowdedOut();
        case NONE ->
            new Refusal(
                Code.UNAVAILABLE,
                "The engine crashed or was killed during this call. If the same query does it"
                    + " again, write it another way.");
      };
    }
  }

  /** The process was killed to make room for others. */
  static final class CrowdedOut extends SQLException {
    private static final long serialVersionUID = 1L;

    CrowdedOut() {
      super("Other queries needed the memory.");
    }
  }
}
