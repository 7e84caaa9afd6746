package warehousecontext.guard;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Cases.assertRefused;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimitTest {
  private static final Guard GUARD = Pool.guard();

  /**
   * A query that grows, with a size that is allowed and one that passes the limit on {@code unit}.
   */
  record Shape(String name, String unit, int allowed, int refused, IntFunction<String> sql) {
    Shape(String name, String unit, int most, IntFunction<String> sql) {
      this(name, unit, most, most + 1, sql);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Shape> written() {
    return List.of(
        new Shape("length", "100000 characters", 100_000, n -> "SELECT 1" + " ".repeat(n - 8)),
        new Shape("parentheses", "100 levels", 99, n -> "SELECT " + nest("(", "1", ")", n)),
        new Shape("subqueries", "100 levels", 100, n -> nest("FROM (", "SELECT 1", ")", n)),
        new Shape(
            "CASE", "100 levels", 99, n -> "SELECT " + nest("CASE WHEN 1 THEN ", "1", " END", n)),
        new Shape("NOT", "100 levels", 99, n -> "SELECT " + "NOT ".repeat(n) + "true"),
        new Shape(
            "fields", "100 levels", 99, n -> "SELECT gear" + ".a".repeat(n) + " FROM lessons"),
        new Shape("methods", "100 levels", 99, n -> "SELECT 'a'" + ".upper()".repeat(n)),
        new Shape("sums", "500 operators", 500, n -> "SELECT 1 OR 1" + " + 1".repeat(n)),
        new Shape("casts", "500 operators", 500, n -> "SELECT 1" + "::INT".repeat(n)),
        new Shape("conditions", "3000 conditions", 3000, n -> "SELECT 1" + " OR 1 = 1".repeat(n)),
        new Shape("branches", "500 branches", 499, n -> "SELECT 1" + " UNION SELECT 1".repeat(n)),
        new Shape("joins", "200 joins", 200, n -> "SELECT 1 FROM clubs" + ", clubs".repeat(n)),
        new Shape("tables", "1000 tables", 1000, n -> "SELECT " + "EXISTS (FROM clubs),".repeat(n)),
        new Shape("items", "20000 columns", 20_000, n -> "SELECT " + "1,".repeat(n)));
  }

  static List<Shape> expanded() {
    return List.of(
        new Shape("doubling aliases", "200000 terms", 12, 17, n -> aliases("1", "a%d + a%<d", n)),
        new Shape("deepening aliases", "100 levels", 100, 200, n -> aliases("1", "-a%d", n)),
        new Shape("doubling stars", "20000 columns", 13, 15, n -> ctes("SELECT *, * FROM t%d", n)),
        new Shape("doubling CTEs", "1000 tables", 8, n -> ctes("SELECT 1 FROM t%d a, t%<d b", n)),
        new Shape(
            "wide joins",
            "20000 columns",
            1,
            n ->
                ctes("SELECT *, * FROM t%d", 13)
                    .replaceFirst("FROM t13$", "SELECT 1 FROM t13" + ", t13".repeat(n))),
        new Shape(
            "equal aliases",
            "200000 terms",
            400,
            500,
            n -> "SELECT " + "1 x,".repeat(n) + "x,".repeat(n)),
        new Shape(
            "equal sort keys",
            "200000 terms",
            400,
            500,
            n -> "SELECT " + "1 x,".repeat(n) + " ORDER BY " + "x,".repeat(n)),
        new Shape(
            "copied names",
            "200000 terms",
            90,
            110,
            n -> "SELECT " + "*,".repeat(n) + " FROM (SELECT 1 " + "x".repeat(32_000) + ")"));
  }

  static List<Shape> copied() {
    return List.of(
        copies("copied text", "'" + "x".repeat(32_000) + "'"),
        copies("copied digits", "1".repeat(32_000)),
        copies("copied types", "1::ENUM('" + "x".repeat(32_000) + "')"),
        copies("copied bytes", "X'" + "a".repeat(32_000) + "'"),
        copies("copied fields", "(1)." + "x".repeat(32_000)),
        copies("copied lists", "[" + "1,".repeat(2000) + "]"),
        copies("copied subqueries", "(SELECT [" + "1,".repeat(2000) + "])"),
        new Shape(
            "copied windows",
            "200000 terms",
            90,
            110,
            n ->
                "SELECT "
                    + "rank() OVER w,".repeat(n)
                    + " FROM clubs WINDOW w AS (ORDER BY ["
                    + "1,".repeat(2000)
                    + "])"),
        new Shape(
            "copied group keys",
            "200000 terms",
            90,
            110,
            n ->
                "SELECT ["
                    + "1,".repeat(2000)
                    + "club] a FROM clubs GROUP BY CUBE ("
                    + "a,".repeat(n)
                    + ")"),
        new Shape(
            "copied replacements",
            "200000 terms",
            90,
            110,
            n ->
                "SELECT * REPLACE ((SELECT ["
                    + "1,".repeat(2000)
                    + "]) AS a) FROM (SELECT 1 a) HAVING a"
                    + " OR a".repeat(n)),
        new Shape(
            "chained windows",
            "100 levels",
            100,
            n ->
                "SELECT rank() OVER w"
                    + n
                    + " WINDOW w0 AS ()"
                    + each(n, i -> ", w%d AS (w%d)".formatted(i + 1, i))));
  }

  @ParameterizedTest
  @MethodSource({"written", "expanded", "copied"})
  void aQueryIsAllowedUpToTheLimitAndNoFurther(Shape shape) {
    assertThat(GUARD.check(shape.sql().apply(shape.allowed()), 1).sql()).contains("SELECT");
    assertRefused(GUARD, "too_large", shape.unit(), shape.sql().apply(shape.refused()));
  }

  private static Shape copies(String name, String large) {
    return new Shape(
        name, "200000 terms", 90, 110, n -> "SELECT " + large + " AS a" + ", a".repeat(n));
  }

  private static String aliases(String first, String next, int count) {
    return "SELECT "
        + first
        + " AS a0"
        + each(count, i -> ", " + next.formatted(i) + " AS a" + (i + 1));
  }

  private static String ctes(String next, int count) {
    return "WITH t0 AS (SELECT club FROM clubs)"
        + each(count, i -> ", t" + (i + 1) + " AS (" + next.formatted(i) + ")")
        + (" FROM t" + count);
  }

  static String nest(String open, String core, String close, int depth) {
    return open.repeat(depth) + core + close.repeat(depth);
  }

  static String each(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining());
  }
}
