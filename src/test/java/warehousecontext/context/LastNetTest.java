package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.WarehouseOptions;

class LastNetTest {
  private static final String SCRIPT =
      """
      CREATE TABLE tickets AS SELECT 'From secret@one.example' AS wording, 'help@shop.example' AS desk,
        '{"secret@one.example": [{"by": "secret@two.example"}], "secret@two.example": 2}'::JSON AS doc,
        'secret@one.example'::ENUM('secret@one.example', 'nobody') AS queue;
      COMMENT ON TABLE tickets IS 'Ask secret@one.example';
      CREATE TABLE people AS SELECT 1 AS id, 'a' AS email, 'b' AS door, 'c' AS cost;
      COMMENT ON COLUMN people.email IS 'Such as secret@one.example';
      CREATE TABLE hotels AS SELECT '***' AS rating;
      COMMENT ON TABLE hotels IS '***Draft***';
      CREATE TABLE memos AS SELECT 'To secret@one.example' AS wording;
      CREATE VIEW priced AS SELECT upper(cost) AS label FROM people;
      """;

  private static final String CATALOG =
      """
      tables:
        tickets: { columns: { desk: { pii: false } } }
        people:
          description: Ask data@shop.example
          columns: { door: { pii: true }, cost: { hidden: true } }
      """;

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException {
    warehouse = TestWarehouse.of(folder, SCRIPT);
    context = warehouse.context(CATALOG);
  }

  private static QueryResult run(String sql) {
    return context.runQuery(sql, 10, new Cancellation());
  }

  private static TableDescription describe(String table, String... profile) {
    return context.describeTable(table, null, 0, List.of(profile), new Cancellation());
  }

  @Test
  void textIsRedactedAtAnyDepthAndNoEntryIsLost() {
    QueryResult result = run("SELECT wording, doc, {'a': [wording]} FROM tickets");

    assertThat(Json.write(result.rows().get(0)))
        .isEqualTo(
            "[\"From ***\",{\"***\":[{\"by\":\"***\"}],\"*** (2)\":2},{\"a\":[\"From ***\"]}]");
    assertThat(result.warnings()).extracting(Warning::code).containsExactly("redacted");
  }

  @Test
  void aCardThatJsonHoldsAsANumberIsRedacted() {
    QueryResult result =
        run(
            "SELECT json_object('card', 4111111111111111, 'at', 1767225600000000, 'text', wording) FROM tickets");

    assertThat(Json.write(result.rows().get(0)))
        .contains("\"card\":\"***\",\"at\":1767225600000000");
  }

  @Test
  void aListThatTheEngineCutsShowsNoPartOfAnAddress() {
    QueryResult result =
        run("SELECT [repeat('x', 1980), wording, repeat('y', 20000)] FROM tickets");

    assertThat((String) result.rows().get(0).get(0)).endsWith("x\",\"From ***…[cut]");
  }

  @Test
  void onlyWhatComesFromClearedColumnsAloneIsSpared() {
    assertThat(run("SELECT upper(desk) FROM tickets").warnings()).isEmpty();
    assertThat(run("SELECT upper(desk), desk || ' ' || wording FROM tickets").rows())
        .containsExactly(List.of("HELP@SHOP.EXAMPLE", "*** From ***"));
  }

  @Test
  void nothingIsRedactedWhenDetectionIsOff() {
    Knowledge undetected = new Knowledge(List.of(), false, Notes.none());
    WarehouseContext open =
        new WarehouseContext(
            warehouse, WarehouseOptions.DEFAULTS, 10, undetected, Clock.systemUTC());

    assertThat(open.runQuery("SELECT wording FROM tickets", 1, new Cancellation()).rows())
        .containsExactly(List.of("From secret@one.example"));
  }

  @Test
  void profilesLabelsAndCommentsAreRedacted() {
    TableDescription tickets = describe("tickets", "wording", "doc", "queue");

    assertThat(Json.write(tickets)).contains("From ***", "nobody").doesNotContain("secret");
    assertThat(tickets.warnings()).extracting(Warning::code).containsExactly("redacted");
    assertThat(describe("priced").warnings()).isEmpty();
  }

  @Test
  void aProfileWarnsOfItsOwnRedaction() {
    assertThat(describe("memos", "wording").warnings()).containsExactly(Queries.REDACTED);
  }

  @Test
  void starsThatAreStoredAreNoRedaction() {
    assertThat(describe("hotels", "rating").warnings()).isEmpty();
    assertThat(
            context
                .describeTable("hotels", null, 0, List.of(), "***", new Cancellation())
                .matches())
        .containsExactly(new TableDescription.Match("rating", "***", 1L));
  }

  @Test
  void aCommentsAddressIsNotSearchedButTheCatalogsOwnStays() {
    assertThat(Json.write(describe("people"))).contains("Such as ***", "data@shop.example");
    assertThat(context.listTables("secret", 10, 0).tables()).isEmpty();
  }

  @Test
  void aRedactedLabelIsNotTakenForAMissingOne() {
    String sql = "SELECT count(*) FROM tickets WHERE queue IN ('secret@one.example', 'nobody')";

    assertThat(run(sql).warnings()).isEmpty();
  }

  @Test
  void anErrorIsRedacted() {
    assertThatThrownBy(() -> run("SELECT wording::INTEGER FROM tickets"))
        .hasMessageContaining("From ***")
        .hasMessageNotContaining("secret");
  }

  @Test
  void eachMaskedColumnHasAReasonThatNamesNothingHidden() {
    assertThat(describe("people").columns())
        .extracting(ColumnEntry::piiReason)
        .containsExactly(null, "named like an email address", "flagged as PII");
    assertThat(describe("priced").columns())
        .extracting(ColumnEntry::piiReason)
        .containsExactly("comes from PII");
  }
}
