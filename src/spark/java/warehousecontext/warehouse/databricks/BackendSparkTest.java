package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.evidence.Reply;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** The dialect's cases and the backend's own statements, on Spark. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BackendSparkTest {
  private static final String TABLES =
      """
      CREATE TABLE IF NOT EXISTS events AS SELECT id, kind, qty, date(day) AS day, tags, attrs,
        named_struct('city', city, 'zips', zips) AS place, parse_json(doc) AS doc
      FROM VALUES
        (1, 'click', 10, '2026-01-31', array('a', 'b'), map('a', 1, 'b', 2), 'Oslo', array(1, 2), '{"a":{"b":[1,2]}}'),
        (2, 'view', 2, '2026-02-01', array('view'), map('c', 3), 'Lima', array(3), '{"c":true}'),
        (3, 'click', 7, NULL, NULL, NULL, NULL, NULL, NULL)
        AS t(id, kind, qty, day, tags, attrs, city, zips, doc);
      CREATE TABLE IF NOT EXISTS people AS SELECT 1 AS id, 'ann@example.test' AS mail;
      CREATE VIEW IF NOT EXISTS contacts AS SELECT id, upper(mail) AS address FROM people;
      CREATE VIEW IF NOT EXISTS sales WITH METRICS LANGUAGE YAML AS $$
        {version: '0.1', source: cases.events, dimensions: [{name: sort, expr: kind}],
         measures: [{name: total, expr: sum(qty)}]} $$\
      """;

  private final LocalSpark spark = new LocalSpark("cases");
  private Connection unguarded;
  private Warehouse warehouse;
  private WarehouseContext context;

  @BeforeAll
  void load() throws SQLException {
    Arrays.stream(TABLES.split(";")).forEach(spark.session::sql);
    unguarded = spark.connect();
    warehouse = spark.open(WarehouseOptions.DEFAULTS, "people", "mail");
    Knowledge none = new Knowledge(List.of(), false, Notes.none());
    context =
        new WarehouseContext(warehouse, WarehouseOptions.DEFAULTS, 1000, none, Clock.systemUTC());
  }

  @AfterAll
  void stop() throws SQLException {
    unguarded.close();
    warehouse.close();
    spark.close();
  }

  @ParameterizedTest
  @MethodSource("warehousecontext.warehouse.databricks.DialectCases#accepted")
  void theAnswerIsSparksOwn(String sql) {
    Reply own = Reply.of(unguarded, sql);

    assertThat(own.error()).isEmpty();
    assertThat(Reply.of(unguarded, run(sql).sqlExecuted())).as(sql).isEqualTo(own);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          9007199254740993, 1.50, 1e-10BD, 0.1F, 1e23, double('nan'), float('-inf') => ["9007199254740993",1.5,1E-10,0.1,1.0E23,"NaN","-Infinity"]
          12345678901234567890.123, NULL, true, X'00FF', '[1]', '', concat('$', '{x}') = '${x}' => ["12345678901234567890.123",null,true,"AP8=","[1]","",true]
          DATE '1500-03-01', DATE '1582-10-10', DATE '-0044-03-15', TIMESTAMP_NTZ '2026-03-08 02:30:00' => ["1500-03-01","1582-10-10","-0044-03-15","2026-03-08T02:30:00"]
          TIMESTAMP '2026-11-01 01:30:00.000001-05:00', array(TIMESTAMP '2026-01-01') => ["2026-11-01T06:30:00.000001Z",["2026-01-01T00:00:00Z"]]
          INTERVAL '-1 02:03:04.5' DAY TO SECOND, INTERVAL '1-2' YEAR TO MONTH, INTERVAL 0 DAY, make_interval(1, 0, 0, -2) => ["P-1DT-2H-3M-4.5S","P1Y2M","PT0S","P1Y-2D"]
          struct(NULL AS a, 1.0 AS `b c`, INTERVAL 90 MINUTES AS d, 'INTERVAL' AS e) => [{"a":null,"b c":1,"d":"PT90M","e":"INTERVAL"}]
          map(DATE '2026-01-01', array(1L, NULL)), map(TIMESTAMP '2026-01-01', 1) => [{"2026-01-01":[1,null]},{"2026-01-01T00:00:00Z":1}]
          parse_json('{"a":[9007199254740993,"x"]}'), CAST('a' AS VARCHAR(3)) => [{"a":["9007199254740993","x"]},"a"]
          """)
  void valuesAreExact(String items, String json) throws JsonProcessingException {
    ObjectMapper mapper = new ObjectMapper();
    String row = mapper.writeValueAsString(run("SELECT " + items).rows().get(0));

    assertThat(mapper.readTree(row)).isEqualTo(mapper.readTree(json));
  }

  @Test
  void longCellsAreCut() {
    List<Object> row = run("SELECT repeat('é', 99999), sequence(1, 99999)").rows().get(0);

    assertThat(row.get(0)).isEqualTo("é".repeat(2000) + "…[cut]");
    assertThat(row.get(1)).asString().startsWith("[1,2,3,").endsWith("…[cut]");
  }

  @Test
  void theProjectionKeepsTheOrderOfRowsFromManyPartitions() {
    spark.session.conf().set("spark.sql.shuffle.partitions", 5);
    try {
      for (int rows : List.of(50, 5000)) {
        assertThat(run("SELECT id FROM range(0, " + rows + ", 1, 7) ORDER BY -id").rows())
            .startsWith(List.of(rows - 1L))
            .containsSequence(
                LongStream.rangeClosed(1, 50).mapToObj(n -> List.<Object>of(rows - n)).toList());
      }
    } finally {
      spark.session.conf().set("spark.sql.shuffle.partitions", 1);
    }
  }

  @Test
  void aMetricViewComputesItsOwnMeasures() {
    assertThat(run("SELECT sort, MEASURE(total) FROM sales GROUP BY ALL ORDER BY 1").rows())
        .containsExactly(List.of("click", 17L), List.of("view", 2L));
    assertThat(context.sampleRows("sales", 5, new Cancellation()).rows())
        .containsExactlyInAnyOrder(List.of("click", 17L), List.of("view", 2L));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AS n FROM sales GROUP BY sort HAVING n > 2",
        "AS total FROM sales GROUP BY sort HAVING MEASURE(total) > 2",
        "FROM sales GROUP BY ALL ORDER BY MEASURE(total) DESC LIMIT 1",
        "AS total FROM sales GROUP BY ALL ORDER BY -MEASURE(total) LIMIT 1"
      })
  void aMeasureFiltersAndSortsGroups(String rest) {
    assertThat(run("SELECT sort, MEASURE(total) " + rest).rows())
        .containsExactly(List.of("click", 17L));
  }

  @Test
  void aLiteralIsNotChangedOnItsWay() {
    String text = "x ESCAPE \"\" {fn y} ${env:HOME}";

    assertThat(run("SELECT '" + text + "'").rows()).containsExactly(List.of(text));
  }

  @Test
  void saysHowToExplodeAMap() {
    assertThatThrownBy(() -> run("SELECT explode(attrs) FROM events"))
        .hasMessageContaining("LATERAL VIEW");
  }

  @Test
  void readsAViewsDefinition() {
    assertThat(warehouse.metadataFor(Set.of(new TableName("cases", "contacts"))).tables())
        .anyMatch(
            view ->
                "SELECT id, upper(mail) AS address FROM people".equals(view.sources().viewSql()));
  }

  @Test
  void findsTheGrantsOfThePrincipalsGroupsThatGoBeyondReading() {
    assertThat(warehouse.excessPrivileges())
        .containsExactly("The principal has APPLY_TAG on the table people.");
  }

  @Test
  void theAccountsReportHoldsForWhatSparkHasToo() {
    assertThat(warehouse.testAssumptions(new Cancellation()))
        .filteredOn(finding -> finding.verdict().outcome() == Assumption.Outcome.HELD)
        .extracting(Assumption.Finding::claim)
        .anyMatch(claim -> claim.contains("side by side"))
        .anyMatch(claim -> claim.contains("tagged as personal"))
        .anyMatch(claim -> claim.startsWith("SHOW SYSTEM FUNCTIONS"))
        .anyMatch(claim -> claim.startsWith("SHOW CREATE TABLE"));
  }

  private QueryResult run(String sql) {
    return context.runQuery(sql, 100, new Cancellation());
  }
}
