package warehousecontext.warehouse;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import warehousecontext.guard.Guard;

/**
 * Times queries on a table with indexes on PII, in the engine alone and served. The arguments are
 * the number of users and then the dialects; by default a million, in all three.
 */
final class RowOrderBenchmark {
  private static final int ROW_LIMIT = 100;
  private static final long NANOS_FOR_EACH = 1_500_000_000L;

  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM users LIMIT 10",
          "SELECT id FROM users LIMIT 10",
          "SELECT * FROM users WHERE id = 77",
          "SELECT * FROM users WHERE account = 77",
          "SELECT * FROM users WHERE created > 5000 LIMIT 10",
          "SELECT max(created) FROM users",
          "SELECT * FROM users ORDER BY created DESC LIMIT 10",
          "SELECT count(DISTINCT email) FROM users",
          "SELECT count(u.id) FROM orders o LEFT JOIN users u ON u.account = o.account",
          "SELECT u.town, sum(o.total) FROM orders o LEFT JOIN users u ON u.account = o.account"
              + " GROUP BY u.town",
          "SELECT o.id, u.town FROM orders o JOIN users u ON u.account = o.account LIMIT 100",
          "SELECT * FROM user_view LIMIT 10",
          "SELECT * FROM user_view WHERE id = 77",
          "SELECT team, count(*) FROM users GROUP BY team ORDER BY 2 DESC LIMIT 10",
          "SELECT * FROM users WHERE team = 7 ORDER BY created DESC LIMIT 10",
          "SELECT * FROM users WHERE team = 7 LIMIT 10");

  private RowOrderBenchmark() {}

  public static void main(String[] args) throws Exception {
    int users = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
    List<String> dialects =
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : List.of("sqlite", "postgres", "mysql");
    for (String dialect : dialects) {
      try (ScratchDatabase full = ScratchDatabase.create(dialect, "row_order_full");
          ScratchDatabase tiny = ScratchDatabase.create(dialect, "row_order_tiny")) {
        fill(full, dialect, users, 5_000);
        fill(tiny, dialect, 10, 10);
        print(
            "%n%s%n%10s %10s %10s %10s%n",
            dialect, "engine ms", "served ms", "fixed ms", "allowed ms");
        measure(full, tiny);
      }
    }
  }

  /** The fixed cost of a query is what serving adds to it on tables of ten rows. */
  private static void measure(ScratchDatabase full, ScratchDatabase tiny) throws Exception {
    Guard guard = Served.guard(full.warehouse());
    Guard tinyGuard = Served.guard(tiny.warehouse());
    for (int i = 0; i < 2_000; i++) {
      serve(tiny, tinyGuard, QUERIES.get(i % QUERIES.size()));
      serve(full, guard, QUERIES.get(0));
    }
    for (String sql : QUERIES) {
      double fixed = millis(() -> serve(tiny, tinyGuard, sql)) - millis(() -> tiny.direct(sql));
      double engine = millis(() -> full.direct(sql));
      double served = millis(() -> serve(full, guard, sql));
      print("%10.2f %10.2f %10.2f %10.2f  %s%n", engine, served, fixed, fixed + 1.5 * engine, sql);
    }
  }

  private static Rows serve(ScratchDatabase database, Guard guard, String sql) {
    return database.warehouse().run(guard.check(sql, ROW_LIMIT), new Cancellation());
  }

  /** The median of at least three runs. */
  private static double millis(Callable<?> work) throws Exception {
    long[] nanos = new long[201];
    int runs = 0;
    long end = System.nanoTime() + NANOS_FOR_EACH;
    while (runs < 3 || (runs < nanos.length && System.nanoTime() < end)) {
      long start = System.nanoTime();
      work.call();
      nanos[runs++] = System.nanoTime() - start;
    }
    Arrays.sort(nanos, 0, runs);
    return nanos[runs / 2] / 1e6;
  }

  private static void fill(ScratchDatabase database, String dialect, int users, int orders)
      throws SQLException {
    String email =
        dialect.equals("mysql")
            ? "concat(n * 7919 % 1000003, '@one.example')"
            : "(CAST(n AS BIGINT) * 7919 % 1000003) || '@one.example'";
    String numbers = "(SELECT a.n * 1000 + b.n AS n FROM thousand a, thousand b) numbers";
    database.execute(
        "CREATE TABLE thousand (n INTEGER)",
        "INSERT INTO thousand WITH RECURSIVE r (n) AS"
            + " (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 999) SELECT n FROM r",
        "CREATE TABLE users (id INTEGER PRIMARY KEY, email VARCHAR(40), team INTEGER,"
            + " account INTEGER, created INTEGER, town VARCHAR(9))",
        "INSERT INTO users SELECT n, %s, n %% 1000, n, n - n %% 3, CASE n %% 2 WHEN 0 THEN 'Ayr' ELSE 'Ely' END FROM %s WHERE n < %d ORDER BY n"
            .formatted(email, numbers, users),
        "CREATE UNIQUE INDEX by_email ON users (email)",
        "CREATE INDEX by_team ON users (team, email)",
        "CREATE INDEX by_account ON users (account)",
        "CREATE INDEX by_created ON users (created)",
        "CREATE VIEW user_view AS SELECT id, email, town FROM users",
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, account INTEGER, total DOUBLE PRECISION)",
        "INSERT INTO orders SELECT n, n * 37, n * 0.1 FROM " + numbers + " WHERE n < " + orders,
        switch (dialect) {
          case "postgres" -> "VACUUM ANALYZE";
          case "mysql" -> "ANALYZE TABLE users, orders";
          default -> "ANALYZE";
        });
  }

  private static void print(String format, Object... values) {
    System.out.print(String.format(Locale.ROOT, format, values));
  }
}
