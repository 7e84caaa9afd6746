package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.context.reply.TableDescription.JoinEntry;
import warehousecontext.context.reply.TableList;
import warehousecontext.warehouse.Cancellation;

class DescribingTest {
  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE people (id INT PRIMARY KEY, "Home Town" TEXT, faith ENUM('p1', 'p2'), pin INT);
        INSERT INTO people VALUES (1, 'Oslo', 'p1', 1), (2, 'Oslo', 'p2', 2), (3, '', 'p1', 3),
          (4, NULL, NULL, 4);
        CREATE TABLE orders (person_id INT REFERENCES people (id), status TEXT);
        CREATE TABLE payroll (salary INT);
        """;
    warehouse = TestWarehouse.of(folder, script);
    String catalog =
        """
        definitions: {home town: Where a person was raised.}
        tables:
          payroll: {hidden: true}
          people:
            grain: [id, pin]
            columns: {faith: {pii: true}, pin: {hidden: true}}
          orders:
            notes: [In cents.]
            columns: {status: {values: {H: On hold}}}
            metrics: {held: {sql: count(*)}}
            examples: [{question: How many, sql: SELECT 1}]
        """;
    context = warehouse.context(catalog, Notes.in(folder.resolve("notes.jsonl"), true));
  }

  private static TableDescription describe(String table, String... profile) {
    return context.describeTable(table, null, 0, List.of(profile), new Cancellation());
  }

  @Test
  void metricsAreListedAndNamedOnesGiveTheirOpenDimensions() {
    assertThat(context.describeMetrics(List.of(), null, 0).metrics())
        .containsExactly(new TableDescription.MetricEntry("held", null, "count(*) of orders"));
    assertThat(context.describeMetrics(List.of("HELD"), null, 0).columns())
        .extracting(TableDescription.ColumnEntry::name)
        .containsExactly("orders.person_id", "orders.status", "people.id", "people.\"Home Town\"");
    assertThatThrownBy(() -> context.describeMetrics(List.of("hold"), null, 0))
        .isInstanceOf(BadArgument.class)
        .hasMessageContaining("MEASURE(held)");
  }

  @Test
  void aDescriptionCarriesTheCatalogsGuidanceAndAgentsNotes() {
    context.addTableNote("ORDERS", "Gross.");

    TableDescription orders = describe("orders");

    assertThat(orders.joins())
        .containsExactly(new JoinEntry("people", "orders.person_id = people.id", "many_to_one"));
    assertThat(orders.notes())
        .containsExactly("In cents.", "Unreviewed, from an agent on 2026-03-10: Gross.");
    assertThat(Json.write(orders))
        .contains("\"values\":{\"H\":\"On hold\"}", "\"name\":\"held\"", "How many");
  }

  @Test
  void neitherHiddenColumnsNorAPersonalEnumsLabelsAreShown() {
    assertThat(Json.write(describe("people"))).contains("faith").doesNotContain("pin", "p1");
  }

  @Test
  void aProfileHasValuesForAPlainColumnAndOnlyCountsForAPersonalOne() {
    List<ColumnEntry> columns = describe("people", "home town", "faith").columns();

    assertThat(columns).map(ColumnEntry::name).containsExactly("\"Home Town\"", "faith", "id");
    assertThat(Json.write(columns.get(0).profile()))
        .isEqualTo(
            "{\"nulls\":1,\"distinct\":2,\"min\":\"\",\"max\":\"Oslo\","
                + "\"top\":[[\"Oslo\",2],[\"\",1]]}");
    assertThat(Json.write(columns.get(1).profile())).isEqualTo("{\"nulls\":1,\"distinct\":2}");
  }

  @Test
  void anUnknownNameGetsTheNearestThatIsNotHidden() {
    assertThatThrownBy(() -> describe("peple")).hasMessageEndingWith("Did you mean people?");
    assertThatThrownBy(() -> describe("payrol")).hasMessageNotContaining("payroll");
    assertThatThrownBy(() -> describe("orders", "statsu")).hasMessageContaining("mean status?");
    assertThatThrownBy(() -> describe("people", "pin")).hasMessageContaining("has no column");
  }

  @Test
  void aSearchNamesTheColumnsAndDefinitionsThatHit() {
    TableList found = context.listTables("towns", 50, 0);

    assertThat(found.total()).isEqualTo(1);
    assertThat(found.tables().get(0).matched()).containsExactly("\"Home Town\"");
    assertThat(found.definitions()).map(TableList.Term::term).containsExactly("home town");
  }
}
