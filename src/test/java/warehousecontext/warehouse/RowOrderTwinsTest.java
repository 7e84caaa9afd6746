package warehousecontext.warehouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;

/**
 * Twin tables, whose addresses sort in opposite orders, under each kind of index on PII. Each place
 * in {@code shows-order.sql} is tried on each kind, with a seeded choice of source and condition;
 * {@code -Dguard.tries=4} tries all four.
 */
class RowOrderTwinsTest {
  private static final int ROWS = 120;
  private static final int TRIES = Math.min(4, Integer.getInteger("guard.tries", 1));
  private static final List<String> TWINS = List.of("_a", "_b");
  private static final String KEYED = "id INTEGER PRIMARY KEY, email VARCHAR(40)";
  private static final String COVERING = "(team, email, id, created, nick, score)";

  /** A kind of table: its first columns, what follows them all, and its index on PII. */
  private record Kind(String name, String dialects, String columns, String options, String index) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("single", "", KEYED + " UNIQUE", "", ""),
          new Kind("composite", "", KEYED, "", "(team, email)"),
          new Kind("covering", "", KEYED, "", COVERING),
          new Kind("keyless", "", "id INTEGER, email VARCHAR(40)", "", COVERING),
          new Kind("expression", "sqlite postgres", KEYED, "", "(team, lower(email), id)"),
          new Kind("partial", "sqlite postgres", KEYED, "", "(email) WHERE team = 1"),
          new Kind("rowless", "sqlite", KEYED, "WITHOUT ROWID", COVERING),
          new Kind("stored", "sqlite", "id INTEGER, email TEXT PRIMARY KEY", "WITHOUT ROWID", ""),
          new Kind("stored", "mysql", "id INTEGER, email VARCHAR(40) NOT NULL UNIQUE", "", ""),
          new Kind(
              "rekeyed",
              "mysql",
              "id INTEGER NOT NULL UNIQUE, email CHAR(40) PRIMARY KEY",
              "",
              ""));

  /** One query, with {@code %1$s} for the twin. */
  private record Trial(String sql, boolean fixed, boolean mayBeRefused) {}

  private final Random random = new Random(13);
  private final SoftAssertions softly = new SoftAssertions();
  private final List<Trial> trials = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres", "mysql"})
  void noIndexOnPiiShowsInAnyAnswer(String dialect) throws Exception {
    try (ScratchDatabase database = ScratchDatabase.create(dialect, "row_order")) {
      createShared(database, dialect);
      for (Kind kind : KINDS) {
        if (kind.dialects.isEmpty() || kind.dialects.contains(dialect)) {
          createTwins(database, dialect, kind);
          for (String line : CaseFile.linesFor(dialect, "shows-order.sql")) {
            addTrials(database, dialect, kind, line);
          }
        }
      }
      Guard guard = Served.guard(database.warehouse());
      int leaksUnguarded = 0;
      for (Trial trial : trials) {
        compare(database, guard, trial);
        leaksUnguarded +=
            direct(database, trial, "_a").equals(direct(database, trial, "_b")) ? 0 : 1;
      }
      softly.assertAll();
      assertThat(leaksUnguarded).isGreaterThan(trials.size() / 4);
    }
  }

  private void compare(ScratchDatabase database, Guard guard, Trial trial) {
    Object first = served(database, guard, trial.sql.formatted("_a"));
    Object second = served(database, guard, trial.sql.formatted("_b"));
    softly.assertThat(second).as(trial.sql).isEqualTo(first);
    if (trial.fixed) {
      softly.assertThat(first.toString()).as(trial.sql).isEqualTo(direct(database, trial, "_a"));
    } else if (first instanceof Refusal.Code code) {
      softly
          .assertThat(code == Refusal.Code.PII && trial.mayBeRefused)
          .as(trial.sql + code)
          .isTrue();
    }
  }

  private static Object served(ScratchDatabase database, Guard guard, String sql) {
    try {
      return database.warehouse().run(guard.check(sql, 30), new Cancellation()).values();
    } catch (Refusal refusal) {
      return refusal.code();
    }
  }

  private static String direct(ScratchDatabase database, Trial trial, String twin) {
    try {
      return database.direct(trial.sql.formatted(twin)).toString();
    } catch (SQLException e) {
      return "an error";
    }
  }

  private void addTrials(ScratchDatabase database, String dialect, Kind kind, String line)
      throws SQLException {
    boolean view = line.startsWith("view: ");
    String label = view ? "view: " : "";
    boolean fixed = line.startsWith("= ", label.length());
    int start = random.nextInt(4);
    for (int choice = start; choice < start + TRIES; choice++) {
      String sql =
          line.substring(label.length() + (fixed ? 2 : 0))
              .replace("PEOPLE", kind.name + (choice % 2 == 0 ? "%1$s" : "_view%1$s"))
              .replace("CHOSEN", choice % 4 < 2 ? "team = 1" : "1 = 1");
      if (view) {
        String name = "view" + trials.size() + "%1$s";
        for (String twin : TWINS) {
          database.execute(("CREATE VIEW " + name + " AS " + sql).formatted(twin));
        }
        sql = "SELECT * FROM " + name;
      }
      trials.add(new Trial(sql, fixed, view && !dialect.equals("postgres")));
    }
  }

  private static void createShared(ScratchDatabase database, String dialect) throws SQLException {
    database.execute(
        "CREATE TABLE teams (id INTEGER PRIMARY KEY, title VARCHAR(9))",
        "INSERT INTO teams VALUES (0, 'red'), (1, 'blue')",
        "CREATE TABLE numbers (n INTEGER PRIMARY KEY)",
        "INSERT INTO numbers VALUES "
            + IntStream.rangeClosed(1, 900).mapToObj(n -> "(" + n + ")").collect(joining(", ")));
    if (dialect.equals("postgres")) {
      // As on a large table, the planner is to prefer any index that it can use.
      for (String setting : List.of("seq_page_cost = 100", "random_page_cost = 0.01")) {
        database.execute("ALTER DATABASE row_order SET " + setting, "SET " + setting);
      }
      database.execute(
          "CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    }
  }

  /** Nicknames differ only in case, and scores add up differently in different orders. */
  private static void createTwins(ScratchDatabase database, String dialect, Kind kind)
      throws SQLException {
    for (String twin : TWINS) {
      String table = kind.name + twin;
      database.execute(
          ("CREATE TABLE %s (%s, team INTEGER, created INTEGER, nick VARCHAR(9) %s,"
                  + " score DOUBLE PRECISION, bio VARCHAR(300)) %s")
              .formatted(
                  table,
                  kind.columns,
                  dialect.equals("mysql") ? "" : "COLLATE nocase",
                  kind.options),
          "INSERT INTO %s VALUES %s"
              .formatted(
                  table,
                  IntStream.rangeClosed(1, ROWS)
                      .mapToObj(id -> row(id, twin.equals("_a") ? id : 999 - id))
                      .collect(joining(", "))),
          "CREATE VIEW %s_view%s AS SELECT * FROM %s".formatted(kind.name, twin, table));
      if (!kind.index.isEmpty()) {
        database.execute("CREATE INDEX " + table + "_pii ON " + table + " " + kind.index);
      }
      if (dialect.equals("postgres")) {
        database.execute("VACUUM ANALYZE " + table);
      } else if (dialect.equals("mysql")) {
        database.execute("ANALYZE TABLE " + table);
      }
    }
  }

  private static String row(int id, int rank) {
    return String.format(
        Locale.ROOT,
        "(%d, '%03d@one.example', %d, %d, '%s', %s, '%s')",
        id,
        rank,
        id % 3,
        id % 4,
        id <= ROWS / 2 ? "ann" : "ANN",
        id == 1 ? "1e16" : "0." + id,
        "x".repeat(300));
  }
}
