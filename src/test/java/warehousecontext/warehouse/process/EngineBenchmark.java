package warehousecontext.warehouse.process;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import warehousecontext.warehouse.Answers;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.duckdb.DuckDbEngine;
import warehousecontext.warehouse.duckdb.DuckDbFiles;
import warehousecontext.warehouse.sqlite.SqliteEngine;

/** Times each engine in a child process, beside the same engine called directly. */
final class EngineBenchmark {
  private static final int STARTS = 9;
  private static final int QUERIES = 3000;
  private static final MemoryBudget BUDGET = MemoryBudget.parse(MemoryBudget.DEFAULT);
  private static final String TABLE =
      """
      CREATE TABLE orders AS
      WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 100)
      SELECT i, i * 7 AS a, i % 3 AS b, i * 1.5 AS c, 'ref-' || i AS d, 'open' AS e,
        '2026-01-31' AS f, 'Left with a neighbour' AS g FROM r""";

  private EngineBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path duckdb = DuckDbFiles.write(Scratch.folder().resolve("shop.duckdb"), TABLE);
    Path sqlite = Scratch.folder().resolve("shop.db");
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + sqlite)) {
      Statements.execute(writer, TABLE);
    }
    measure(new DuckDbEngine(), duckdb.toString());
    measure(new SqliteEngine(), sqlite.toUri().toString());
  }

  private static void measure(Engine engine, String location) throws Exception {
    String name = engine.getClass().getName();
    Target target =
        new Target(name, location, List.of(), "", ZoneOffset.UTC, BUDGET.share(4), false);
    double start = medianMillis(STARTS, () -> firstAnswer(target));
    print(engine, "start of a process to its first answer", start);
    ProcessPool pool = new ProcessPool(name, BUDGET);
    for (String sql : new String[] {"SELECT 1", "SELECT * FROM orders"}) {
      double direct = medianMillis(QUERIES, () -> directly(engine, target, sql));
      double child = medianMillis(QUERIES, () -> inChild(new Session(pool, target), sql));
      print(engine, sql + ", directly", direct);
      print(engine, sql + ", added by the process", child - direct);
    }
    pool.close();
    Launcher.take(name, Launcher.SERVERS_FOLDER).end();
    engine.release();
  }

  private static Object firstAnswer(Target target) throws Exception {
    ProcessPool pool = new ProcessPool(target.engine(), BUDGET);
    Rows rows = inChild(new Session(pool, target), "SELECT 1");
    pool.close();
    Launcher.take(target.engine(), Launcher.SERVERS_FOLDER).kill(EngineProcess.Fate.STOPPED);
    return rows;
  }

  private static Rows directly(Engine engine, Target target, String sql) throws Exception {
    try (Connection connection = engine.open(target)) {
      return Answers.of(bounds -> engine.fetch(connection, sql, 100, bounds));
    }
  }

  private static Rows inChild(Session session, String sql) throws Exception {
    try (session) {
      session.open();
      return Answers.of(bounds -> session.fetch(sql, 100, bounds));
    }
  }

  private static double medianMillis(int times, Callable<?> work) throws Exception {
    long[] nanos = new long[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      work.call();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[times / 2] / 1e6;
  }

  private static void print(Engine engine, String what, double millis) {
    String name = engine.getClass().getSimpleName();
    System.out.printf(Locale.ROOT, "%s, %s: %.2f ms%n", name, what, millis);
  }
}
