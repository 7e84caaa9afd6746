package warehousecontext.warehouse.postgres;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseContract;
import warehousecontext.warehouse.WarehouseOptions;

class PostgresWarehouseTest extends WarehouseContract {
  private TestServer server;

  @Override
  protected void startEngine() throws Exception {
    server = TestServer.shared();
    server
        .create(
            "league",
            "CREATE ROLE writer LOGIN",
            "GRANT ALL ON SCHEMA public TO writer",
            "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO writer",
            "CREATE SEQUENCE tickets; GRANT ALL ON tickets TO writer",
            "CREATE FUNCTION wipe() RETURNS int LANGUAGE plpgsql AS 'BEGIN DELETE FROM"
                + " public.numbers; RETURN 1; END'",
            "CREATE EXTENSION hstore",
            "CREATE TYPE size AS ENUM ('s', 'l'); CREATE DOMAIN day AS date",
            "CREATE TYPE parcel AS (label text, sent day, sizes size[])",
            // None of these may reach a query.
            "ALTER ROLE writer SET standard_conforming_strings = off",
            "ALTER ROLE writer SET bytea_output = escape",
            "ALTER ROLE writer SET IntervalStyle = sql_standard",
            "ALTER ROLE writer SET extra_float_digits = -5",
            "ALTER ROLE writer SET DateStyle = German",
            "ALTER ROLE writer SET enable_seqscan = off")
        .close();
  }

  @Override
  protected void restartEngine() throws Exception {
    server.stop();
    server.start();
  }

  @Override
  protected Connection admin() throws SQLException {
    return server.admin("league");
  }

  @Override
  protected Warehouse open(WarehouseOptions options) {
    return TestServer.open(server.url("writer", "league"), options);
  }

  @Override
  protected int runningQueries() throws SQLException {
    try (Connection admin = admin()) {
      String sql =
          "SELECT pid FROM pg_stat_activity WHERE usename = 'writer' AND state <> 'idle' AND"
              + " backend_type = 'client backend'";
      return Statements.texts(admin, sql).size();
    }
  }

  @Override
  protected List<String> analyze(String table) {
    return List.of("VACUUM ANALYZE " + table);
  }

  @Override
  protected List<String> otherWrites() {
    return List.of(
        "DELETE FROM public.numbers",
        "SELECT set_config('transaction_read_only', 'off', true), public.wipe()",
        "SELECT 1); COMMIT; DELETE FROM public.numbers; COMMIT; (SELECT 1",
        "SELECT '\\'); COMMIT; DELETE FROM public.numbers; COMMIT; (SELECT 1 --'",
        "SELECT 1 AS n INTO public.planted",
        "SELECT pg_read_file('pg_hba.conf')",
        "COPY public.numbers TO STDOUT");
  }

  @Override
  protected Map<String, String> exactValues() {
    return Map.ofEntries(
        entry("9007199254740993", "\"9007199254740993\""),
        entry("12345678901234567.89", "\"12345678901234567.89\""),
        entry("1.50", "1.5"),
        entry("0.1::float8 + 0.2", "0.30000000000000004"),
        entry("0.1::real", "0.1"),
        entry("ARRAY['NaN'::float8, '-inf']", "[\"NaN\",\"-Infinity\"]"),
        entry("'NaN'::numeric", "\"NaN\""),
        entry("(-1234.5)::money", "-1234.5"),
        entry("1 < 2", "true"),
        entry("NULL", "null"),
        entry("'\\x00ff'::bytea", "\"AP8=\""),
        entry("DATE '1500-03-01'", "\"1500-03-01\""),
        entry("DATE '0044-03-15 BC'", "\"-0043-03-15\""),
        entry("DATE 'infinity'", "\"infinity\""),
        // New York's clocks skip this hour.
        entry("TIMESTAMP '2026-03-08 02:30'", "\"2026-03-08T02:30:00\""),
        entry("TIMESTAMPTZ '2026-01-01 00:00:00.000120+09'", "\"2025-12-31T15:00:00.00012Z\""),
        entry("TIME '24:00'", "\"24:00:00\""),
        entry("TIMETZ '09:05+02'", "\"09:05:00+02:00\""),
        entry("INTERVAL '14 months -3 days 00:00:01.5'", "\"P1Y2M-3DT1.5S\""),
        entry("'{\"n\": [9007199254740993, 1.5]}'::jsonb", "{\"n\":[\"9007199254740993\",1.5]}"),
        entry("ARRAY[['a,b', NULL], ['NULL', '\"\\']]", "[[\"a,b\",null],[\"NULL\",\"\\\"\\\\\"]]"),
        entry("'[0:1]={1,2}'::int[]", "[1,2]"),
        entry("'{}'::int[]", "[]"),
        entry("ARRAY['']", "[\"\"]"),
        entry("ARRAY[box '(1,1),(0,0)', box '(2,2),(0,0)']", "[\"(1,1),(0,0)\",\"(2,2),(0,0)\"]"),
        entry("'a=>1, b=>NULL'::public.hstore", "{\"a\":\"1\",\"b\":null}"),
        entry(
            "ARRAY[ROW('\"x\", y', '2026-01-31', '{s,l}')::public.parcel]",
            "[{\"label\":\"\\\"x\\\", y\",\"sent\":\"2026-01-31\",\"sizes\":[\"s\",\"l\"]}]"),
        entry("ROW('a', NULL, '')", "[\"a\",null,\"\"]"),
        entry("int4range(1, 3)", "\"[1,3)\""));
  }

  @Test
  void twinsAgreeEvenWhereThePlannerPrefersIndexes() throws Exception {
    assertTwinsAgreeOnGeneratedQueries(200);
  }

  @Test
  void aConditionOnOnePartOfAnIndexDoesNotGiveTheOrderOfAnother() throws SQLException {
    execute(
        "CREATE TABLE fans AS SELECT id, 1 AS team, (9 - id)::text AS email FROM generate_series(1,"
            + " 3) id",
        "CREATE INDEX ON fans (team, email)");
    warehouse.nameWasMissing();
    assertThat(ask("SELECT array_agg(id) FROM fans WHERE team = 1"))
        .containsExactly(List.of(List.of(1L, 2L, 3L)));
  }

  /** From version 16 the planner sorts the rows once, for every aggregate of the query. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT (array_agg(id))[1], count(DISTINCT email) FROM people_b",
        "SELECT ids[1], addresses FROM summary"
      })
  void countingDistinctPiiDoesNotOrderAnotherAggregate(String sql) throws SQLException {
    execute(
        "CREATE OR REPLACE VIEW summary AS"
            + " SELECT array_agg(id) AS ids, count(DISTINCT email) AS addresses FROM people_b");
    warehouse.nameWasMissing();
    assertThat(ask(sql)).containsExactly(List.of(1L, 400L));
  }

  /** Other statements already fail to parse. These are queries, and the role may run them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT public.wipe()",
        "SELECT nextval('public.tickets')",
        "SELECT n FROM public.numbers FOR UPDATE",
        "WITH gone AS (DELETE FROM public.numbers RETURNING n) SELECT count(*) FROM gone"
      })
  void theTransactionItselfStopsAQueryThatWrites(String sql) {
    assertThat(refusal(warehouse, sql)).hasMessageContaining("read-only transaction");
  }

  @Test
  void whatAQuerySetsIsGoneForTheNext() {
    assertThat(refusal(warehouse, "SELECT set_config('work_mem', '77MB', false)")).isNull();
    assertThat(value(warehouse, "current_setting('work_mem')")).isEqualTo("4MB");
  }

  @Test
  void theServerHasATimeoutOfItsOwn() {
    assertThat(value(warehouse, "current_setting('statement_timeout')")).isEqualTo("30100ms");
  }

  @Test
  void anErrorLeavesNoTransactionOpen() throws SQLException {
    assertThat(refusal(warehouse, "SELECT 1 / 0")).hasMessageContaining("division by zero");
    assertThat(runningQueries()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"+05:30, 8", "-03:00, 23", "Asia/Tokyo, 11"})
  void theSessionsZoneMovesDatesButNotInstants(String zone, long hour) {
    try (Warehouse zoned = open(TestOptions.inZone(zone))) {
      String instant = "TIMESTAMPTZ '2026-03-08 02:30Z'";
      assertThat(value(zoned, instant)).isEqualTo("2026-03-08T02:30:00Z");
      assertThat(value(zoned, "extract(hour FROM " + instant + ")::int")).isEqualTo(hour);
    }
  }

  @Test
  void cellsTooLargeToFetchAreCutInTheServer() {
    List<List<Object>> rows =
        ask(
            "SELECT n, repeat('é', 9000000), NULL::date FROM numbers WHERE n > 998 ORDER BY n"
                + " DESC");
    assertThat(rows).extracting(row -> row.get(0)).containsExactly(1000L, 999L);
    assertThat(rows.get(0).get(1)).asString().startsWith("ééé").hasSizeLessThan(2100);
    assertThat(rows.get(0).get(2)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat('x', n * 1000000)",
        "lpad('x', n * 100000)",
        "repeat(repeat('x', n * 30), n * 30)"
      })
  void aGiantValueIsRefusedBeforeItIsMade(String value) {
    refused(
        Refusal.Code.TOO_LARGE,
        () -> ask("SELECT length(" + value + ") FROM numbers WHERE n = 1000"));
  }

  @Test
  void smallRepeatsAndPaddingsAreLeftAsTheyAre() {
    assertThat(
            ask(
                "SELECT repeat('(,', n), rpad('repeat(', '9', '.'), repeat('x', NULL), repeat('*', count(*)::int) FROM numbers WHERE n = 2 GROUP BY 1"))
        .hasToString("[[(,(,, repeat(.., null, *]]");
  }

  @Test
  void aMessageThatQuotesAValueIsWithheldAndOneAboutTheTextIsNot() {
    assertThatThrownBy(() -> ask("SELECT bio::int FROM people_a"))
        .hasMessageContaining("withheld")
        .hasMessageNotContaining("xxx");
    assertThatThrownBy(() -> ask("SELECT id, count(*) FROM people_a"))
        .hasMessageContaining("GROUP BY");
  }

  @Test
  void aStoppedServerIsUnavailableUntilItIsBack() throws Exception {
    server.stop();
    Refusal refusal = refusal(warehouse, "SELECT 1");
    server.start();
    assertThat(refusal.code()).isEqualTo(Refusal.Code.UNAVAILABLE);
    assertThat(refusal).hasMessageContaining("127.0.0.1:" + server.port());
    assertThat(value(warehouse, "1")).isEqualTo(1L);
  }

  private static Object value(Warehouse warehouse, String expression) {
    var query = Unguarded.query("SELECT " + expression);
    return warehouse.run(query, new Cancellation()).values().get(0).get(0);
  }
}
