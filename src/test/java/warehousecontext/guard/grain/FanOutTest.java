package warehousecontext.guard.grain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.guard.Guards.table;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Guards;
import warehousecontext.guard.Warning;
import warehousecontext.sql.TableName;

class FanOutTest {
  private static final String CALLS = " FROM trips t JOIN stops s ON s.trip_id = t.id";
  private static final Guard GUARD = guard();

  private static Guard guard() {
    var trips = new TableName("main", "trips");
    List<Table> tables =
        List.of(
            table("ships", "id name tons")
                .column(Column.of("master", "VARCHAR").withPii(PiiKind.DECLARED))
                .key("id")
                .build(),
            table("trips", "id ship_id fare day")
                .rowCount(412L)
                .key("id")
                .metric(new Metric("fares", "sum(fare)", null))
                .metric(new Metric("paid", "sum(CASE WHEN fare > 0 THEN 1 ELSE 0 END)", null))
                .metric(new Metric("free", "sum(CASE WHEN fare IS NULL THEN 1 END)", null))
                .metric(new Metric("padded", "avg(coalesce(fare, 0))", null))
                .metric(new Metric("trips", "count(*)", null))
                .metric(new Metric("dear", "count(*) FILTER (WHERE fare > 9)", null))
                .metric(new Metric("fleet", "count(DISTINCT trips.ship_id)", null))
                .metric(new Metric("mean_fare", "MEASURE(fares) / MEASURE(trips)", null))
                .metric(new Metric("circle", "MEASURE(circle)", null))
                .metric(new Metric("broken", "sum(fair)", null))
                .build(),
            table("stops", "trip_id leg port hours").key("trip_id", "leg").build(),
            table("claims", "trip_id amount")
                .foreignKey(ForeignKey.of("trip_id", trips, "id"))
                .build(),
            table("flags", "version ship_id since until is_current").key("version").build(),
            table("crews", "id")
                .column(Column.of("cook", "VARCHAR").withPii(PiiKind.DECLARED))
                .build(),
            table("tolls", "trip_id toll").rowCount(412L).build(),
            table("notes", "trip_id topic body").rowCount(500L).build());
    return Guards.of("duckdb", tables);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(t.fare)" + CALLS,
        "SELECT avg(t.fare)" + CALLS,
        "SELECT sum(fare) FROM trips, stops WHERE hours BETWEEN 1 AND 2 AND trip_id = id",
        "SELECT sum(fare) FROM trips JOIN (SELECT abs(hours), trip_id FROM stops) ON trip_id = id",
        "SELECT sum(fare) FROM trips JOIN flags USING (ship_id)",
        "SELECT count(t.id)" + CALLS + " WHERE s.hours BETWEEN 1 AND 5",
        "SELECT s.port" + CALLS + " GROUP BY 1 HAVING sum(t.fare) > 5",
        "SELECT s.port" + CALLS + " GROUP BY 1 ORDER BY sum(t.fare)",
        "SELECT t.id, sum(t.fare)" + CALLS + " GROUP BY ALL",
        "SELECT sum(t.fare)" + CALLS + " GROUP BY ROLLUP (s.leg)",
        "SELECT sum(fare) FROM trips, stops WHERE (hours > 1 AND (trip_id = id)) AND fare > 0",
        "SELECT sum(fare) FROM trips LEFT JOIN claims ON trip_id = id",
        "SELECT sum(tons) FROM ships s JOIN trips t ON t.ship_id = s.id WHERE t.fare > 9",
        "WITH j AS (SELECT t.fare * 2 AS f, s.hours" + CALLS + ") SELECT sum(f) FROM j",
        "SELECT (SELECT sum(t.fare)" + CALLS + ")",
        "SELECT sum(hours) FROM stops JOIN claims USING (trip_id)",
        "SELECT count(*)" + CALLS + " JOIN claims c ON c.trip_id = t.id",
        "SELECT sum(n) FROM (SELECT trip_id, count(*) n FROM claims GROUP BY 1) JOIN stops USING"
            + " (trip_id)",
        "SELECT sum(fare) FROM trips JOIN (SELECT DISTINCT trip_id, port FROM stops) ON trip_id ="
            + " id"
      })
  void warnsWhereTheKeysShowThatRowsRepeat(String sql) {
    assertThat(GUARD.check(sql, 10).warnings()).extracting(Warning::code).containsOnly("fan_out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(s.hours), count(*), sum(s.hours * t.fare)" + CALLS,
        "SELECT count(DISTINCT t.id), max(t.fare), sum(t.fare) OVER ()" + CALLS,
        "SELECT sum(t.fare)" + CALLS + " AND s.leg = 1",
        "SELECT s.leg, sum(t.fare)" + CALLS + " GROUP BY 1",
        "SELECT t.id, avg(t.fare)" + CALLS + " GROUP BY t.id",
        "SELECT sum(t.fare)"
            + CALLS
            + " WHERE s.leg = (SELECT max(leg) FROM stops WHERE trip_id = t.id)",
        "SELECT sum(fare) FROM trips SEMI JOIN stops ON trip_id = id",
        "SELECT sum(fare) FROM trips, stops WHERE NOT trip_id = id",
        "SELECT sum(fare) FROM trips JOIN flags USING (ship_id) WHERE is_current",
        "SELECT sum(fare) FROM trips t JOIN flags f ON f.ship_id = t.ship_id AND day BETWEEN since"
            + " AND until",
        "SELECT sum(fare) FROM trips JOIN (SELECT trip_id, sum(hours) FROM stops GROUP BY 1) ON"
            + " trip_id = id",
        "SELECT sum(fare) FROM trips t JOIN (SELECT id, name FROM ships GROUP BY id, name) s ON"
            + " s.id = t.ship_id",
        "SELECT sum(fare) FROM trips JOIN (SELECT DISTINCT topic, body FROM notes) ON topic = id",
        "SELECT sum(fare) FROM trips JOIN (SELECT *, row_number() OVER (PARTITION BY trip_id) n"
            + " FROM stops) ON trip_id = id AND n = 1",
        "SELECT sum(fare) FROM trips JOIN tolls ON trip_id = id",
        "SELECT count(DISTINCT master) FROM ships s JOIN trips t ON t.ship_id = s.id"
      })
  void staysQuietWhereNoRepeatIsKnownToChangeTheAnswer(String sql) {
    assertThat(GUARD.check(sql, 10).warnings()).isEmpty();
  }

  @Test
  void onlyAWarningThatGoesByNamesIsWordedAsLikely() {
    String sql = "SELECT sum(fare) FROM trips JOIN %s ON trip_id = id";
    assertThat(GUARD.check(sql.formatted("notes"), 10).warnings().get(0).message())
        .startsWith("Likely");
    assertThat(GUARD.check(sql.formatted("claims"), 10).warnings())
        .singleElement()
        .satisfies(warning -> assertThat(warning.message()).startsWith("sum over trips"));
  }

  @Test
  void aKeyThatOnlyANameSuggestsOpensNeitherAMetricNorPersonalData() {
    assertThatThrownBy(
            () -> GUARD.check("SELECT MEASURE(fares) FROM trips t JOIN crews c ON c.id = t.id", 10))
        .hasMessageContaining("inflate MEASURE(");
    assertThatThrownBy(() -> GUARD.check("SELECT count(*) FROM crews GROUP BY id, cook", 10))
        .hasMessageContaining("no key of crews is known");
  }

  @Test
  void aQueryGetsAtMostThreeWarnings() {
    assertThat(
            GUARD
                .check("SELECT sum(fare), fsum(fare), avg(fare), count(id)" + CALLS, 10)
                .warnings())
        .hasSize(3);
  }

  @Test
  void theWarningNamesBothTables() {
    assertThat(GUARD.check("SELECT sum(fare)" + CALLS, 10).warnings().get(0).message())
        .startsWith("sum over trips")
        .contains("matching row of stops");
  }

  @Test
  void aMetricExpandsAgainstItsOwnTableWhateverElseIsJoined() {
    String sql =
        "SELECT MEASURE(mean_fare) AS m FROM trips t(a, fare) JOIN ships s ON s.id = t.fare";
    assertThat(GUARD.check(sql, 10).sql()).startsWith("SELECT (sum(t.fare)) / (count(*))");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT MEASURE(fleet)" + CALLS,
        "SELECT s.leg, MEASURE(fares)" + CALLS + " GROUP BY 1",
        "SELECT s.leg, MEASURE(fares)" + CALLS + " GROUP BY ALL",
        "SELECT MEASURE(trips) FROM trips t JOIN ships s ON s.id = -t.ship_id::INT + 1",
        "SELECT MEASURE(trips) FROM ships s JOIN trips t ON t.ship_id = s.id",
        "SELECT MEASURE(t.trips) FROM trips t JOIN trips u ON u.id = t.id",
        "SELECT MEASURE(trips) FROM trips, (SELECT max(hours) FROM stops)",
        "SELECT MEASURE(trips) FROM trips, (SELECT hours FROM stops LIMIT 1)",
        "SELECT MEASURE(trips) FROM trips t ASOF JOIN flags f ON f.ship_id = t.ship_id AND day >="
            + " since",
        "SELECT MEASURE(fares), MEASURE(paid), MEASURE(dear) FROM ships s LEFT JOIN trips t ON"
            + " t.ship_id = s.id"
      })
  void aMetricIsAnsweredWhereNoJoinCanInflateIt(String sql) {
    assertThat(GUARD.check(sql, 10).sql()).doesNotContainIgnoringCase("measure(");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT MEASURE(fares)" + CALLS,
        "SELECT MEASURE(trips)" + CALLS,
        "SELECT s.port" + CALLS + " GROUP BY 1 HAVING MEASURE(mean_fare) > 1",
        "SELECT MEASURE(fares) FROM trips JOIN notes ON trip_id = id",
        "SELECT MEASURE(fares) FROM trips, unnest([1, 2])",
        "SELECT MEASURE(fares) FROM trips t JOIN ships s ON s.tons > 1 OR true AND s.id ="
            + " t.ship_id",
        "SELECT MEASURE(fares) FROM trips t JOIN ships s ON s.id = t.ship_id IS NULL",
        "SELECT MEASURE(fares) FROM trips t JOIN ships s ON s.id = t.ship_id < true",
        "SELECT MEASURE(fares) FROM trips t JOIN ships s ON true BETWEEN false AND s.id ="
            + " t.ship_id",
        "SELECT MEASURE(fares) FROM trips JOIN (SELECT trip_id, unnest([1, 2]) FROM stops GROUP BY"
            + " 1) ON trip_id = id",
        "SELECT MEASURE(fares) FROM trips t JOIN ships s ON s.id = t.ship_id OR s.tons > 1",
        "SELECT MEASURE(trips) FROM ships s LEFT JOIN trips t ON t.ship_id + 0 = s.id",
        "WITH t AS (FROM trips WHERE fare > 1) SELECT MEASURE(fares) FROM t JOIN stops ON trip_id = t.id",
        "SELECT MEASURE(padded) FROM trips t FULL JOIN ships s ON t.ship_id = s.id"
      })
  void aMetricIsRefusedWhereAJoinCouldInflateIt(String sql) {
    assertThatThrownBy(() -> GUARD.check(sql, 10)).hasMessageContaining("inflate MEASURE(");
  }

  @Test
  void theQueryToWriteInsteadSaysThatItLacksTheFilter() {
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(fares)" + CALLS + " WHERE fare > 9", 10))
        .hasMessageEndingWith("with your WHERE added: SELECT MEASURE(fares) FROM metrics()");
  }

  @Test
  void aMetricThatCannotBeFoundOrExpandedSaysWhy() {
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(fair) FROM trips", 10))
        .hasMessageContaining("There are: fares, paid");
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(broken) FROM trips", 10))
        .hasMessageContaining("metric broken is broken: There is no column fair");
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(circle) FROM trips", 10))
        .hasMessageContaining("in terms of itself");
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(fares) FROM trips a, trips b", 10))
        .hasMessageContaining("Qualify it");
    assertThatThrownBy(() -> GUARD.check("SELECT MEASURE(fares) OVER () FROM trips", 10))
        .hasMessageContaining("no clauses");
  }
}
