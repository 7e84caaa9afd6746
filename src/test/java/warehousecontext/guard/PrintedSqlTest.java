package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import warehousecontext.guard.GuardedQuery.Output;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.Query;
import warehousecontext.sql.TableName;

/** What the guard hands to the warehouse. No engine runs here. */
class PrintedSqlTest {
  private static final Guard GUARD = Pool.guard();

  @Test
  void eachCaseIsPrintedAsItsLineSays() {
    Cases.checkEach(Cases.of("printed.txt"), line -> assertPrinted(GUARD, line));
  }

  /** A pivot is left out: each printing wraps it in one more subquery. */
  @Test
  void whatIsPrintedParsesToTheSameTree() {
    Cases.checkEach(
        Cases.answered().stream().filter(sql -> !sql.contains("PIVOT")).toList(),
        sql -> assertStable(GUARD.check(sql, 100).sql()));
  }

  @Test
  void everyNameIsQualified() {
    assertThat(GUARD.check("select CITY, email from Coaches -- all", 5).sql())
        .isEqualTo("SELECT coaches.city, '***' AS email FROM memory.main.coaches LIMIT 6");
  }

  @Test
  void theResultKeepsTheAgentsNamesAndSaysWhatIsMasked() {
    GuardedQuery query =
        GUARD.check(
            "SELECT ID, id AS \"a b\", \"A B\", email AS id, count(pin) OVER (), m.club + 1"
                + " FROM members m, clubs a, clubs b",
            7);
    assertThat(query.outputs())
        .containsExactly(
            new Output("id", false, false),
            new Output("a b", false, false),
            new Output("A B", false, false),
            new Output("id", true, false),
            new Output("count(pin) OVER ()", false, false),
            new Output("m.club + 1", false, false));
    assertThat(query.maxRows()).isEqualTo(7);
    assertThat(query.tables())
        .containsExactly(new TableName("main", "members"), new TableName("main", "clubs"));
  }

  @Test
  void aLongLabelIsCutAtACharacter() {
    String name = GUARD.check("SELECT '" + "🏊".repeat(90) + "'", 1).outputs().get(0).name();
    assertThat(name).isEqualTo("'" + "🏊".repeat(79) + "…");
  }

  @Test
  void aQueryKnowsWhetherAnErrorCouldQuotePii() {
    assertThat(GUARD.check("SELECT 1 FROM clubs", 1).readsPiiTable()).isFalse();
    assertThat(GUARD.check("SELECT (SELECT count(*) FROM coaches)", 1).readsPiiTable()).isTrue();
  }

  @Test
  void parametersBecomeLiterals() {
    Map<String, Object> values =
        Map.of(
            "s",
            "'; --",
            "n",
            -2,
            "z",
            0,
            "d",
            LocalDate.of(2025, 1, 31),
            "b",
            true,
            "long",
            new BigDecimal("1e100"),
            "huge",
            new BigDecimal("1e101"));
    assertThat(
            GUARD.check("SELECT [:s, 1-:n, :z, :d, :b, ':s', :long, :huge] AS a", values, 1).sql())
        .isEqualTo(
            "SELECT ['''; --', 1 - (-2), 0, DATE '2025-01-31', TRUE, ':s', 1%s, 1E+101] AS a"
                + " LIMIT 2",
            "0".repeat(100));
  }

  @Test
  void aUsersFunctionDoesNotStopOtherCalls() {
    assertThat(Pool.guard(Pool.DUCKDB, Set.of("upper")).check("SELECT lower('A') a", 1).sql())
        .isEqualTo("SELECT lower('A') AS a LIMIT 2");
  }

  /** Without what every case has: quotes around plain names, the schema, and the usual limit. */
  private static String brief(String sql) {
    return sql.replaceAll("([\"`])(\\w+)\\1", "$2")
        .replaceAll("(?<![\\w.])(memory\\.)?main\\.", "")
        .replaceFirst(" LIMIT 101$", "");
  }

  /** For a line {@code query ⇒ what is sent}. */
  static void assertPrinted(Guard guard, String line) {
    String[] parts = line.split(" ⇒ ");
    assertThat(brief(guard.check(parts[0], 100).sql())).isEqualTo(parts[1]);
  }

  static void assertStable(String printed) {
    // The guard adds these each time: a slice under unnest, a count beside a distinct one, a limit,
    // and a subquery around a pivot.
    if (!printed.matches("(?s).*(unnest\\(|\\+ 0 \\* count\\(|LIMIT least\\(|PIVOT ).*")) {
      assertThat(parse(GUARD.check(printed, 100).sql())).as(printed).isEqualTo(parse(printed));
    }
  }

  /** Without the numbers that keep names apart, which each copy of a subquery gets anew. */
  private static Query parse(String sql) {
    return new Parser(Pool.DUCKDB).parse(sql.replaceAll("(_\\d+)+\\b", ""), Map.of());
  }
}
