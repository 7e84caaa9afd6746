package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Cases.assertRefused;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.evidence.EachDialect;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.SqlFunction;

/** A word that is printed without quotes must never be taken for a column. */
class BareWordsTest {
  private static final String BORN = "1999-01-01 00:00:00";

  private static Guard guard(String dialectName, Column extra) {
    Table table =
        Table.builder("main", "T")
            .column("ID", "INTEGER")
            .column(Column.of("BORN", "TIMESTAMP").withPii(PiiKind.DECLARED))
            .column(extra)
            .build();
    return Guards.of(dialectName, List.of(table));
  }

  private static Column hidden(String name) {
    return Column.of(name, "TIMESTAMP").asHidden();
  }

  private static String answer(Connection engine, String extra, String sql) throws SQLException {
    try (engine;
        Statement statement = engine.createStatement()) {
      statement.execute("CREATE TABLE T(ID INT, BORN TIMESTAMP, \"" + extra + "\" TIMESTAMP)");
      statement.execute("INSERT INTO T VALUES (1, '%s', '%<s')".formatted(BORN));
      try (ResultSet rows = statement.executeQuery(sql)) {
        return rows.next() ? rows.getString(1) : "no row";
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "current_date, DATE",
    "current_time, TIME WITH TIME ZONE",
    "current_timestamp, TIMESTAMP WITH TIME ZONE",
    "localtime, TIME",
    "localtimestamp, TIMESTAMP"
  })
  void duckDbAnswersWithTheClockWhateverTheColumnsAreCalled(String word, String type)
      throws SQLException {
    Guard guard = guard("duckdb", hidden(word));
    String renamed = "(SELECT born AS \"" + word + "!\" FROM t)";
    for (String from : List.of("t", renamed)) {
      String sql =
          "SELECT typeof(%s) FROM %s WHERE %1$s::TEXT NOT LIKE '1999%%'".formatted(word, from);
      assertThat(answer(DuckDbTwins.engine(1), word, guard.check(sql, 9).sql())).isEqualTo(type);
    }
  }

  @Test
  void aMacroThatReadsTheClockIsNotGivenAColumnForIt() throws SQLException {
    String sql =
        "SELECT year(ago(INTERVAL 0 DAY)) > 1999 FROM (SELECT born AS \"current timestamp\" FROM"
            + " t)";
    String guarded = guard("duckdb", hidden("x")).check(sql, 9).sql();
    assertThat(answer(DuckDbTwins.engine(1), "x", guarded)).isEqualTo("true");
    assertRefused(
        guard("duckdb", hidden("current_timestamp")),
        "ambiguous",
        "could take CURRENT_TIMESTAMP",
        "SELECT ago(INTERVAL 0 DAY) FROM t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM (SELECT id, born AS \"true!\" FROM t WHERE TRUE = 1)",
        "SELECT id FROM (SELECT id, born AS \"false!\" FROM t WHERE 0 IS FALSE)",
        "SELECT * FROM (SELECT TRUE)",
        "SELECT current_date > '2000' FROM t"
      })
  void sqliteReadsItsWordsAsWords(String sql) throws SQLException {
    String guarded = guard("sqlite", Column.of("current_date", "TEXT")).check(sql, 9).sql();
    assertThat(answer(DriverManager.getConnection("jdbc:sqlite::memory:"), "current_date", guarded))
        .isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({
    "sqlite, true, SELECT TRUE FROM t",
    "sqlite, false, SELECT id IS NOT FALSE FROM t",
    "oracle, SYSTIMESTAMP, SELECT (SELECT systimestamp FROM dual) FROM t",
    "trino, trailing, SELECT trim(LEADING TRAILING FROM id) FROM t",
    "databricks, all, SELECT id FROM t ORDER BY ALL"
  })
  void aWordThatAStoredColumnWouldShadowIsRefused(String dialect, String column, String sql) {
    assertRefused(guard(dialect, hidden(column)), "ambiguous", "for a column of T", sql);
    assertThat(guard(dialect, hidden("other")).check(sql, 9).outputs()).hasSize(1);
  }

  @Test
  void noOutputIsPrintedUnderTheNameOfABareWord() {
    String sql = "SELECT current_date FROM (SELECT born AS \"CURRENT DATE\" FROM t)";
    assertThat(guard("oracle", hidden("x")).check(sql, 9).sql()).contains("BORN AS CURRENT_DATE_1");
  }

  @EachDialect
  void everyBareFunctionIsProtectedInSomeWay(String name) {
    Dialect dialect = Dialect.named(name);
    assertThat(dialect.functions(SqlFunction.Kind.BARE))
        .allMatch(
            function -> {
              String word = function.name().toUpperCase(Locale.ROOT);
              return function.printedAs().isPresent()
                  || dialect.words(Words.RESERVED).contains(word)
                  || dialect.words(Words.SHADOWABLE).contains(word);
            });
  }
}
