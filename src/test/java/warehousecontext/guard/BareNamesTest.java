package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.evidence.EachDialect;
import warehousecontext.evidence.GuardProperties.Finding;
import warehousecontext.evidence.GuardProperties.Outcome;
import warehousecontext.evidence.Keywords;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.SqlFunction;

/** Quotes and aliases are left out only where that changes nothing. */
class BareNamesTest {
  private static String printed(String dialect, String sql) {
    return Pool.guard(Dialect.named(dialect), Set.of()).check(sql, 9).sql();
  }

  @ParameterizedTest
  @CsvSource({
    "duckdb, Order_Id2, true",
    "duckdb, Order, false",
    "duckdb, id, true",
    "mysql, id, false",
    "duckdb, größe, false",
    "duckdb, ſelect, false",
    "duckdb, 1e5, false",
    "duckdb, a$b, false",
    "duckdb, '', false",
    "postgres, city, true",
    "postgres, City, false",
    "postgres, system_user, false",
    "snowflake, CITY, true",
    "snowflake, City, false",
    "snowflake, NEXTVAL, false",
    "oracle, ORA_ROWSCN, false",
    "oracle, _A, false",
    "mysql, _utf8, false",
    "mysql, qualify, false",
    "sqlite, rowid, false"
  })
  void aNameIsBareOnlyIfItIsPlainInItsCaseAndNoKeyword(String name, String stored, boolean bare) {
    Dialect dialect = Dialect.named(name);
    assertThat(dialect.printed(stored)).isEqualTo(bare ? stored : dialect.quote(stored));
  }

  @Test
  void duckDbsKeywordsAreQuoted() throws SQLException {
    try (Connection engine = DuckDbTwins.engine(1)) {
      Keywords.assertQuoted(Pool.DUCKDB, engine, "FROM duckdb_keywords()");
    }
  }

  @EachDialect
  void theWordsThatTheGuardReadsAsKeywordsAreQuoted(String name) {
    Dialect dialect = Dialect.named(name);
    List<String> words =
        Stream.concat(
                Stream.of(Words.RESERVED, Words.QUOTED, Words.SHADOWABLE)
                    .flatMap(list -> dialect.words(list).phrases().stream()),
                dialect.functions(SqlFunction.Kind.BARE).stream().map(SqlFunction::name))
            .toList();
    Keywords.assertQuoted(dialect, words);
  }

  @Test
  void aNameThatStandsAloneKeepsItsQuotes() {
    assertThat(printed("duckdb", "SELECT list_transform([1], lambda d: d) AS n ORDER BY n"))
        .isEqualTo("SELECT list_transform([1], lambda \"d\": \"d\") AS n ORDER BY \"n\" LIMIT 10");
  }

  @Test
  void aRelationWithAColumnListDoesNotLookLikeACall() {
    assertThat(printed("postgres", "SELECT a FROM (VALUES (1)) v(a)")).contains("AS \"v\"(a)");
  }

  @Test
  void trinoSortsByAnAliasAsItIsSpelled() {
    assertThat(printed("trino", "SELECT DISTINCT lanes + 1 AS n FROM clubs ORDER BY n"))
        .contains(" AS n FROM ", " ORDER BY n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "MEMORY"})
  void aTableKeepsItsAliasBesideARelationNamedLikeItsSchemaOrDatabase(String name)
      throws SQLException {
    String sql =
        "SELECT (%s.coaches).email AS e FROM coaches, (SELECT {'email': 'x'} AS coaches) AS %<s"
            .formatted(name);
    assertThat(printed("duckdb", sql)).contains("main.coaches AS coaches");
    try (DuckDbTwins twins = new DuckDbTwins(1)) {
      Finding finding = twins.judge(sql);
      assertThat(finding.outcome()).as(finding.detail()).isEqualTo(Outcome.ANSWERED_FROM_PII_TABLE);
    }
  }
}
