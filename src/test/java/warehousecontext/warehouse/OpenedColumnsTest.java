package warehousecontext.warehouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.lineage.Tracer;

/**
 * The twin property for what is still allowed on a masked column, and for what the catalog opens.
 * The twins' personal values are equal in the same rows, and sort in opposite orders.
 */
class OpenedColumnsTest {
  private static final int ROWS = 40;
  private static final List<String> TWINS = List.of("people_a", "people_b");
  private static final String ENTRY =
      """
        %s:
          columns:
            email: { match: true }
            phone: { match: true }
            born: { pii: true }
            host: { sql: "coalesce(substr(email, 5), 'none')", pii: false }
            head: { sql: "substr(email, 1, 3)" }
            mail_key: { sql: "lower(email)", match: true }
      """;

  /** Each gives {@code id} and {@code email}, in an order that the addresses may decide. */
  private static final List<String> MATCHES =
      List.of(
          "SELECT min(id) AS id, email FROM PEOPLE GROUP BY email",
          "SELECT DISTINCT email, id FROM PEOPLE",
          "SELECT email, id FROM PEOPLE UNION SELECT phone, id FROM PEOPLE",
          "SELECT a.id, b.email FROM PEOPLE a JOIN PEOPLE b ON a.email = b.email",
          "SELECT id + 0 * count(*) OVER (PARTITION BY email) AS id, email FROM PEOPLE",
          "SELECT id, email FROM PEOPLE WHERE email IN (SELECT phone FROM PEOPLE)",
          "SELECT min(id) AS id, mail_key AS email FROM PEOPLE GROUP BY mail_key");

  /** Each could show the order of the rows of {@code m}. */
  private static final List<String> READERS =
      List.of(
          "SELECT * FROM m",
          "SELECT id FROM m ORDER BY id % 2 LIMIT 3",
          "SELECT sum(id) FROM (SELECT id FROM m LIMIT 3) t",
          "SELECT p.id FROM (SELECT email FROM m LIMIT 1) t JOIN PEOPLE p USING (email)",
          "SELECT id, row_number() OVER () FROM m",
          "SELECT id, lag(id) OVER (ORDER BY id % 2) FROM m",
          "SELECT id, sum(id) OVER (ROWS 1 PRECEDING) FROM m",
          "SELECT p.id FROM (SELECT email, row_number() OVER () AS n FROM m) t JOIN PEOPLE p USING (email) WHERE n = 1",
          "SELECT count(born) FROM (SELECT born FROM (SELECT born, count(*) OVER (PARTITION BY m.email) AS n FROM m JOIN PEOPLE p ON p.id = m.id) u WHERE n > 0 LIMIT 9) t",
          "SELECT count(*) OVER (PARTITION BY email), row_number() OVER () FROM m",
          "SELECT (SELECT id FROM m)",
          "SELECT id, count(*) FROM m",
          "SELECT group_concat(id) FROM m",
          "SELECT array_agg(id) FROM m",
          "SELECT DISTINCT ON (id % 2) id FROM m",
          "SELECT id FROM m UNION ALL SELECT 0");

  private final SoftAssertions softly = new SoftAssertions();
  private ScratchDatabase database;
  private Guard guard;

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "sqlite", "postgres", "mysql"})
  void nothingThatIsOpenedTellsTheTwinsApart(String dialect, @TempDir Path folder)
      throws Exception {
    try (ScratchDatabase opened =
        ScratchDatabase.holding(dialect, "opened_columns", folder, script())) {
      database = opened;
      guard = guard();
      for (String line : CaseFile.linesFor(dialect, "opened.sql")) {
        judge(line.charAt(0), line.substring(2));
      }
      int answered = 0;
      for (String match : MATCHES) {
        for (String reader : READERS) {
          answered += judge('~', "WITH m AS (" + match + ") " + reader) ? 1 : 0;
        }
      }
      softly.assertAll();
      assertThat(answered).isGreaterThan(MATCHES.size() * READERS.size() / 3);
      assertThat(
              served(
                  "SELECT t.id, host FROM teams t LEFT JOIN PEOPLE p ON p.id = t.id * 10 ORDER BY 1",
                  "people_a"))
          .as("a computed column is null in a row that an outer join made up")
          .hasToString("[[0, null], [1, none], [2, none]]");
    }
  }

  /** Returns whether the query was answered. */
  private boolean judge(char expected, String sql) throws SQLException {
    Object first = served(sql, TWINS.get(0));
    Object second = served(sql, TWINS.get(1));
    // On a busy machine DuckDB's threads give groups in any order. A leak differs every time.
    for (int again = 0; again < 3 && !second.equals(first); again++) {
      first = served(sql, TWINS.get(0));
      second = served(sql, TWINS.get(1));
    }
    softly.assertThat(second).as("the twins, for %s", sql).isEqualTo(first);
    if (expected == '!') {
      softly.assertThat(first).as(sql).isEqualTo(Refusal.Code.PII);
    } else if (expected == '=' && first instanceof List<?> rows) {
      softly.assertThat(sorted(rows)).as(sql).isEqualTo(ownRows(sql));
    } else if (expected != '~' && !(first instanceof List)) {
      softly.fail("%s: %s", first, sql);
    }
    return first instanceof List;
  }

  private Object served(String sql, String twin) {
    try {
      return database
          .warehouse()
          .run(guard.check(filled(sql, twin), 500), new Cancellation())
          .values();
    } catch (Refusal refusal) {
      return refusal.code();
    }
  }

  private List<String> ownRows(String sql) throws SQLException {
    String text = filled(sql, TWINS.get(0));
    List<GuardedQuery.Output> outputs = guard.check(text, 1).outputs();
    List<List<String>> rows = database.direct(text);
    for (List<String> row : rows) {
      IntStream.range(0, row.size())
          .filter(i -> outputs.get(i).masked())
          .forEach(i -> row.set(i, "***"));
      row.replaceAll(cell -> cell.equals("f") ? "false" : cell);
    }
    return sorted(rows);
  }

  private static List<String> sorted(List<?> rows) {
    return rows.stream().map(Object::toString).sorted().toList();
  }

  private static String filled(String sql, String twin) {
    return sql.replace("PEOPLE", twin).replace("GUESS", address(TWINS.get(0), 3));
  }

  private Guard guard() {
    Layer file =
        CatalogFile.parse(
            "catalog.yaml", "tables:\n" + TWINS.stream().map(ENTRY::formatted).collect(joining()));
    Warehouse warehouse = database.warehouse();
    return new Guard(
        Tracer.of(Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(file), false))
            .catalog());
  }

  private static List<String> script() {
    List<String> script = new ArrayList<>();
    script.add("CREATE TABLE teams (id INTEGER PRIMARY KEY, title VARCHAR(40))");
    script.add("INSERT INTO teams VALUES (0, 'red'), (1, 'blue'), (2, 'green')");
    for (String twin : TWINS) {
      script.add(
          "CREATE TABLE %s (id INTEGER PRIMARY KEY, team INTEGER, email VARCHAR(40), phone VARCHAR(40), born INTEGER)"
              .formatted(twin));
      script.add(
          IntStream.rangeClosed(1, ROWS)
              .mapToObj(id -> row(twin, id))
              .collect(joining(", ", "INSERT INTO " + twin + " VALUES ", "")));
      script.add("CREATE INDEX %s_by_email ON %<s (email, id)".formatted(twin));
    }
    return script;
  }

  private static String row(String twin, int id) {
    return "(%d, %d, %s, %s, %s)"
        .formatted(
            id,
            id % 3,
            id % 10 == 0 ? "NULL" : address(twin, id * 7 % 31),
            address(twin, id + 20),
            id % 7 == 0 ? "NULL" : rank(twin, id % 5));
  }

  private static String address(String twin, int number) {
    return "'" + rank(twin, number) + "-one'";
  }

  private static int rank(String twin, int number) {
    return twin.equals(TWINS.get(0)) ? 100 + number : 999 - number;
  }
}
