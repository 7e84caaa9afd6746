package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.Knowledge;
import warehousecontext.context.Notes;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Unguarded;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.duckdb.Demo;

/**
 * What must hold on any warehouse once its script in demo/ has run. The scripts share tables,
 * columns and proportions, and not their random numbers. To run it, extend it and enable the
 * subclass by {@code WCM_LIVE}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class LiveDemo {
  private Warehouse warehouse;
  private WarehouseContext context;

  /** The warehouse, as the script's read-only role sees it. */
  protected abstract Warehouse open(WarehouseOptions options);

  /** Whether the script tags {@code dim_charterers.contact_email} as PII. */
  protected boolean hasTags() {
    return true;
  }

  @BeforeAll
  void connect() {
    warehouse = open(WarehouseOptions.DEFAULTS);
    Layer catalog = CatalogFile.parse("demo/catalog.yaml", Demo.catalog());
    context = context(List.of(() -> catalog));
  }

  @AfterAll
  void disconnect() {
    warehouse.close();
  }

  @Test
  void listsEveryTable() {
    assertThat(context.listTables(null, 50, 0).tables())
        .extracting(table -> lower(table.table()))
        .containsExactlyInAnyOrder(
            "dim_vessels",
            "dim_charterers",
            "dim_staff",
            "raw_fixture_messages",
            "stg_bunker_prices",
            "stg_voyages",
            "fct_fuel_stock",
            "fct_incidents",
            "fct_port_calls",
            "fct_voyage_economics",
            "legacy_voyage_pnl");
  }

  @Test
  void showsTheWarehousesOwnComments() {
    assertThat(describe(context(List.of()), "dim_vessels").columns())
        .filteredOn(column -> lower(column.name()).equals("flag"))
        .extracting(TableDescription.ColumnEntry::description)
        .containsExactly("ISO code of the country of registration.");
  }

  @Test
  void countsTheFleet() {
    assertThat(run("SELECT vessel_class, count(*) FROM dim_vessels GROUP BY 1 ORDER BY 1").rows())
        .containsExactly(
            List.of("Capesize", 20L),
            List.of("Handysize", 36L),
            List.of("Panamax", 28L),
            List.of("Supramax", 36L));
  }

  @Test
  void everyExampleOfTheCatalogGivesRows() {
    List<String> examples =
        Stream.of("fct_voyage_economics", "fct_port_calls")
            .flatMap(table -> describe(context, table).examples().stream())
            .map(TableDescription.ExampleEntry::sql)
            .toList();

    assertThat(examples).isNotEmpty().allSatisfy(sql -> assertThat(run(sql).rows()).isNotEmpty());
  }

  @Test
  void theLargestShipsEarnTheMost() {
    QueryResult best =
        run(
            "SELECT v.vessel_class, MEASURE(average_tce) AS tce FROM fct_voyage_economics f"
                + " JOIN dim_vessels v ON v.vessel_id = f.vessel_id GROUP BY 1 ORDER BY 2 DESC");

    assertThat(best.rows().get(0).get(0)).isEqualTo("Capesize");
  }

  @Test
  void masksAndCountsContacts() {
    assertThat(run("SELECT contact_email FROM dim_charterers LIMIT 1").rows())
        .containsExactly(List.of("***"));
    assertThat(run("SELECT count(DISTINCT contact_email) FROM dim_charterers").rows())
        .containsExactly(List.of(40L));
  }

  @Test
  void theTagAloneMasks() {
    QueryResult untold =
        context(List.of()).runQuery("SELECT contact_email FROM dim_charterers", 1, never());

    assertThat(untold.rows().get(0).get(0).equals("***")).isEqualTo(hasTags());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT upper(contact_email) FROM dim_charterers",
        "SELECT country FROM dim_charterers WHERE contact_name LIKE 'C%'"
      })
  void refusesOtherUsesOfContacts(String sql) {
    assertThat(catchThrowableOfType(Refusal.class, () -> run(sql)).code())
        .isEqualTo(Refusal.Code.PII);
  }

  @Test
  void warnsOfTheDecoyAndOfAFanOut() {
    // A query waits only briefly for a verdict on freshness.
    context.tableFreshness("legacy_voyage_pnl", new Cancellation());

    assertThat(run("SELECT avg(tce) FROM legacy_voyage_pnl").warnings())
        .extracting(Warning::code)
        .contains("deprecated", "stale");
    assertThat(
            run("SELECT sum(f.gross_freight_usd) FROM fct_voyage_economics f"
                    + " JOIN fct_port_calls p ON p.voyage_id = f.voyage_id")
                .warnings())
        .extracting(Warning::code)
        .contains("fan_out");
  }

  @Test
  void datesTheDecoyFortyFiveDaysBeforeTheRest() {
    Freshness decoy = context.tableFreshness("legacy_voyage_pnl", never());
    Freshness facts = context.tableFreshness("fct_voyage_economics", never());

    assertThat(decoy.status()).isEqualTo("stale");
    assertThat(decoy.ageHours().doubleValue() - facts.ageHours().doubleValue())
        .isBetween(45 * 24 - 2.0, 45 * 24 + 2.0);
  }

  @Test
  void findsTheStalePricesBeneathTheFuelStock() {
    assertThat(context.tableFreshness("fct_fuel_stock", never()).staleUpstream())
        .map(LiveDemo::lower)
        .containsExactly("stg_bunker_prices");
  }

  @Test
  void matchesEachIncidentToItsReporterWhoseDecadeOfBirthIsOpen() {
    QueryResult result =
        run(
            "SELECT count(*), count(DISTINCT s.birth_decade) FROM fct_incidents i"
                + " JOIN dim_staff s ON s.email = i.reporter_key");

    assertThat(result.rows()).containsExactly(List.of(1500L, 4L));
  }

  @Test
  void returnsExactValues() {
    QueryResult result =
        run(
            "SELECT CAST(9007199254740993 AS BIGINT), CAST(1 AS DOUBLE) / 3, DATE '2026-02-28',"
                + " 'Ångström', CAST(NULL AS DATE) IS NULL");

    assertThat(result.rows())
        .containsExactly(List.of("9007199254740993", 1.0 / 3, "2026-02-28", "Ångström", true));
  }

  @Test
  void cannotWriteEvenWithoutTheGuard() {
    var write = Unguarded.query("DELETE FROM dim_vessels WHERE vessel_id < 0");

    assertThat(catchThrowableOfType(Refusal.class, () -> warehouse.run(write, never())))
        .isNotNull();
  }

  /** Detection by name is off, so that what is masked is masked for the reason under test. */
  private WarehouseContext context(List<Supplier<Layer>> layers) {
    Knowledge knowledge = new Knowledge(layers, false, Notes.none());
    return new WarehouseContext(
        warehouse, WarehouseOptions.DEFAULTS, 1000, knowledge, Clock.systemUTC());
  }

  private QueryResult run(String sql) {
    return context.runQuery(sql, 100, never());
  }

  private static TableDescription describe(WarehouseContext context, String table) {
    return context.describeTable(table, null, 0, List.of(), never());
  }

  private static Cancellation never() {
    return new Cancellation();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
