package warehousecontext.warehouse.process;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.warehouse.Backend;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.Tally;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.Session.CrowdedOut;

/**
 * A backend whose {@link Engine} runs in child processes. Each use has a {@link Session} of its
 * own, so that a replaced file is seen and nothing that one query sets is there for the next.
 */
public abstract class ProcessBackend implements Backend<Session> {
  private static final String OUT_OF_MEMORY = "53200";

  private final String engine;
  private final ZoneId zone;
  private final MemoryBudget budget;
  private final long share;
  private final ProcessPool pool;

  /** With a memory limit such as {@code 8GB}. */
  protected ProcessBackend(
      Class<? extends Engine> engine, WarehouseOptions options, String memory) {
    this.engine = engine.getName();
    this.zone = options.timeZone();
    this.budget = MemoryBudget.parse(memory);
    this.share = budget.share(options.concurrency());
    this.pool = new ProcessPool(this.engine, budget);
  }

  /** Runs a script in an engine process, apart from any warehouse. */
  public static void executeOnce(Class<? extends Engine> engine, String script)
      throws SQLException {
    MemoryBudget budget = MemoryBudget.parse(MemoryBudget.DEFAULT);
    ProcessPool pool = new ProcessPool(engine.getName(), budget);
    Target target =
        new Target(engine.getName(), "", List.of(), "", ZoneOffset.UTC, budget.limit(), false);
    try (Session session = new Session(pool, target)) {
      session.ask(script);
    } finally {
      pool.close();
    }
  }

  /** Runs a query. It is called a second time if the first ran out of memory. */
  protected abstract Tally attempt(Session session, GuardedQuery query, Bounds bounds)
      throws SQLException;

  /** What an exception from the engine means. */
  protected abstract Failure interpret(SQLException error);

  /** See {@link Target}. It takes no process until its first statement. */
  protected final Session session(String location, List<String> folders, String stamp) {
    return new Session(pool, new Target(engine, location, folders, stamp, zone, share, false));
  }

  /** From now on, relative paths start in this folder. The session goes on in a new engine. */
  protected final void restartIn(Path folder, Session session) throws SQLException {
    pool.workIn(folder);
    session.restart();
  }

  /** For code that passes over a failed statement. */
  public static void rethrowIfLost(SQLException error) throws SQLException {
    if (error instanceof CrowdedOut) {
      throw error;
    }
  }

  /** Starting a process and opening a large file are not the query's own time. */
  @Override
  public final void beforeQuery(Session session) throws SQLException {
    session.open();
  }

  /**
   * A query first gets its share of the memory. If that is too little it runs again with all of it,
   * and may spill. Only one query at a time does so.
   */
  @Override
  public final Tally run(Session session, GuardedQuery query, Bounds bounds, Cancellation stop)
      throws SQLException {
    stop.listen(session::abort);
    try {
      return attempt(session, query, bounds);
    } catch (SQLException e) {
      if (!isOutOfMemory(e)) {
        throw e;
      }
      session.spillPast(budget.whole());
      return attempt(session, query, bounds);
    }
  }

  protected final boolean isOutOfMemory(SQLException error) {
    return explain(error).sqlState().equals(OUT_OF_MEMORY);
  }

  @Override
  public final Failure explain(SQLException error) {
    return error instanceof CrowdedOut
        ? new Failure(OUT_OF_MEMORY, String.valueOf(error.getMessage()), true)
        : interpret(error);
  }

  @Override
  public final boolean isLost(SQLException error) {
    return error instanceof CrowdedOut;
  }

  @Override
  public final boolean mayRunAgain(SQLException error) {
    return isLost(error);
  }

  @Override
  public final Duration metadataAge() {
    return Duration.ZERO;
  }

  @Override
  public final void afterUse(Session session) {
    session.close();
  }

  @Override
  public final boolean isOpen(Session session) {
    return false;
  }

  @Override
  public final boolean answers(Session session) {
    return false;
  }

  @Override
  public final void abort(Session session) {
    session.abort();
  }

  @Override
  public final void close(Session session) {
    session.close();
  }

  @Override
  public final void close() {
    pool.close();
  }
}
