package warehousecontext.guard;

import static warehousecontext.guard.LimitTest.each;
import static warehousecontext.guard.LimitTest.nest;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.evidence.Reply;

/**
 * Measures the guard's CPU time on hostile queries and, given a TPC-DS folder with {@code
 * queries.jsonl} and {@code data/TABLE.parquet}, on ever more copies of its longest query.
 */
public final class GuardBenchmark {
  private static final String JOINS =
      each(199, i -> " JOIN t t%d ON t%<d.b = t%d.a".formatted(i + 1, i));

  private GuardBenchmark() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    hostile();
    if (arguments.length > 0) {
      growth(Path.of(arguments[0]));
    }
  }

  private static void hostile() {
    TableBuilder wide = Table.builder("main", "wide").key("c0");
    for (int i = 0; i < 2000; i++) {
      wide.column("c" + i, "INTEGER");
    }
    Table narrow =
        Table.builder("main", "t").column("a", "INTEGER").column("b", "INTEGER").key("a").build();
    Guard guard = Guards.of("duckdb", List.of(wide.build(), narrow));
    broadShapes().forEach((name, sql) -> report(name, guard, sql));
    longShapes().forEach((name, sql) -> report(name, guard, sql));
    for (LimitTest.Shape shape :
        Stream.of(LimitTest.written(), LimitTest.expanded(), LimitTest.copied())
            .flatMap(List::stream)
            .toList()) {
      report(shape.name(), Pool.guard(), shape.sql().apply(shape.allowed()));
    }
  }

  private static Map<String, String> broadShapes() {
    String sum = "[" + each(2000, i -> "c" + i + ",") + "]";
    String wideJoins =
        " FROM wide w" + each(190, i -> " FULL JOIN (SELECT a AS c0 FROM t) USING (c0)");
    Map<String, String> shapes = new LinkedHashMap<>();
    shapes.put("nested wide stars", nest("SELECT * FROM (", "FROM wide", ")", 98));
    shapes.put(
        "nested joins",
        nest(
            "SELECT t0.a FROM (",
            "FROM t",
            ") t0" + each(9, i -> " JOIN t t" + (i + 1) + " USING (a)"),
            98));
    shapes.put("deep joins", nest("SELECT (", "SELECT 1", ") FROM t t0" + JOINS, 4));
    shapes.put(
        "joins over subqueries", nest("SELECT 1 FROM (", "SELECT 1", ")" + ",t".repeat(199), 98));
    shapes.put("wide natural joins", "SELECT * FROM wide" + " NATURAL FULL JOIN wide".repeat(200));
    shapes.put("merged columns", "SELECT " + "c0,".repeat(9000) + wideJoins);
    shapes.put(
        "sums over joins",
        "SELECT " + each(5000, i -> "sum(t%d.b),".formatted(i % 200)) + " FROM t t0" + JOINS);
    shapes.put(
        "equalities",
        "SELECT sum(t0.b) FROM t t0"
            + each(199, i -> ",t t" + (i + 1))
            + " WHERE true"
            + each(2900, i -> " AND t%d.a=t%d.b".formatted(i % 200, i * 7 % 199)));
    shapes.put(
        "broad provenance",
        "SELECT " + "x+1,".repeat(19_000) + " FROM (SELECT " + sum + " x FROM wide)");
    shapes.put(
        "broad provenance, nested",
        nest(
            "SELECT " + each(120, i -> "x x" + i + ",") + "x+x x FROM (",
            "SELECT " + sum + " x FROM wide",
            ")",
            90));
    shapes.put(
        "broad unions",
        "WITH u AS (SELECT "
            + sum
            + " x FROM wide)"
            + ("SELECT " + "x,".repeat(80) + "FROM u UNION ").repeat(450)
            + "SELECT "
            + "1,".repeat(80));
    return shapes;
  }

  private static Map<String, String> longShapes() {
    Map<String, String> shapes = new LinkedHashMap<>();
    shapes.put(
        "deep outer names",
        "SELECT "
            + nest("(SELECT ", "[" + "c1,".repeat(25_000) + "]", " FROM t)", 95)
            + " FROM wide");
    shapes.put(
        "deep calls",
        "SELECT " + nest("abs(", "[" + "a,".repeat(45_000) + "]", ")", 95) + " FROM t");
    shapes.put(
        "deep windows", "SELECT " + nest("rank() OVER (ORDER BY (SELECT ", "1", " FROM t))", 45));
    shapes.put(
        "deep comprehensions",
        "SELECT " + nest("[", "[" + "1,".repeat(40_000) + "]", " FOR x IN [1] IF x > 0]", 45));
    shapes.put(
        "deep unions",
        nest(
            "(SELECT a FROM t UNION ALL ",
            "SELECT " + "a+".repeat(400) + "a FROM t",
            " ORDER BY 1)",
            98));
    shapes.put(
        "many sort keys",
        "SELECT " + "a,".repeat(19_000) + " FROM t ORDER BY " + "a,".repeat(29_000) + "a");
    shapes.put(
        "many union sort keys",
        "FROM wide" + " UNION FROM wide".repeat(20) + " ORDER BY " + "c1999,".repeat(15_000) + "1");
    shapes.put(
        "many ALL keys",
        "SELECT *,*,*,*,*,*,*,*,* FROM wide ORDER BY " + "ALL,".repeat(24_000) + "1");
    shapes.put(
        "many equal aliases", "SELECT " + "1 x,".repeat(11_000) + "[" + "x,".repeat(25_000) + "]");
    shapes.put(
        "many CTEs",
        "WITH "
            + each(2500, i -> "c%d AS (FROM t),".formatted(i))
            + "z AS (SELECT 1) SELECT "
            + "(FROM z),".repeat(900));
    shapes.put(
        "chained CTEs",
        "WITH c0 AS (FROM t)"
            + each(900, i -> ",c%d AS (SELECT a, sum(b) b FROM c%d GROUP BY a)".formatted(i + 1, i))
            + " SELECT sum(t.b) FROM c900 JOIN t USING (a)");
    shapes.put(
        "many stars",
        "SELECT "
            + "* EXCLUDE (a),".repeat(6000)
            + " FROM t t0"
            + each(199, i -> " JOIN t t" + (i + 1) + " USING (a, b)"));
    shapes.put(
        "many exclusions", "SELECT * EXCLUDE (" + "t0.a,".repeat(18_000) + ") FROM t t0" + JOINS);
    shapes.put(
        "many windows",
        "SELECT "
            + "rank() OVER w,".repeat(3000)
            + " FROM t WINDOW w AS ()"
            + each(3000, i -> ",w%d AS (w)".formatted(i)));
    shapes.put("many FROMs", "FROM t ".repeat(14_000));
    shapes.put(
        "long names",
        "SELECT " + "x".repeat(45_000) + " FROM (SELECT 1 AS " + "y".repeat(45_000) + ")");
    shapes.put(
        "long aliases",
        nest("FROM (", "SELECT 1 AS \"" + "x-".repeat(45_000) + "\"", ")", 5)
            .replaceFirst("FROM", "SELECT " + "*,".repeat(4000) + " FROM"));
    shapes.put("long numbers", "SELECT 1 LIMIT " + "9".repeat(99_000));
    shapes.put("dollar signs", "SELECT " + "$a".repeat(45_000));
    return shapes;
  }

  private static void growth(Path folder) throws IOException, SQLException {
    String longest = "";
    for (String line : Files.readAllLines(folder.resolve("queries.jsonl"))) {
      String sql =
          new ObjectMapper().readTree(line).get("sql").asText().strip().replaceFirst(";$", "");
      // With its indentation, ten copies of one would pass the limit on length.
      sql = sql.replaceAll("\\s*\n\\s*", "\n");
      longest = sql.length() > longest.length() ? sql : longest;
    }
    Guard guard = Guards.of("duckdb", tables(folder.resolve("data")));
    // The first round only warms the JVM up.
    for (int copies : new int[] {10, 1, 2, 5, 10, 20}) {
      String sql =
          ("(" + longest + "\n) UNION ALL ").repeat(copies).replaceFirst(" UNION ALL $", "");
      int runs = 400 / copies;
      long start = cpuNanos();
      for (int i = 0; i < runs; i++) {
        guard.check(sql, 100);
      }
      System.out.printf(
          Locale.ROOT,
          "%2d copies, %6d characters: %.1f ms%n",
          copies,
          sql.length(),
          (cpuNanos() - start) / 1e6 / runs);
    }
  }

  private static List<Table> tables(Path data) throws IOException, SQLException {
    List<Table> tables = new ArrayList<>();
    try (Stream<Path> files = Files.list(data);
        Connection engine = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Path file : files.toList()) {
        TableBuilder table =
            Table.builder("main", file.getFileName().toString().replace(".parquet", ""));
        Reply.of(engine, "DESCRIBE FROM " + Pool.DUCKDB.string(file.toString()))
            .rows()
            .forEach(column -> table.column(column.get(0), column.get(1)));
        tables.add(table.build());
      }
    }
    return tables;
  }

  private static void report(String name, Guard guard, String sql) {
    long start = cpuNanos();
    String outcome;
    try {
      outcome = guard.check(sql, 100).sql().length() + " characters printed";
    } catch (Refusal refusal) {
      outcome = refusal.getMessage().substring(0, Math.min(60, refusal.getMessage().length()));
    } catch (StackOverflowError | OutOfMemoryError e) {
      outcome = "FAILED: " + e;
    }
    System.out.printf(
        Locale.ROOT, "%5d ms  %-26s %s%n", (cpuNanos() - start) / 1_000_000, name, outcome);
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
