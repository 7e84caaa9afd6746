package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.RowSecurity;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** Metadata, through the real driver. */
class DatabricksMetadataTest extends ScriptedWarehouse {
  private static final TableName ORDERS = new TableName("shop", "orders");
  private static final TableName PEOPLE = new TableName("shop", "people");
  private static final TableName RECENT = new TableName("shop", "recent");

  @Test
  void readsTablesCommentsKeysAndFunctions() {
    when(Answer.of("main|shop|orders|pk|id"), ".table_constraints");
    when(Answer.of("main|shop|orders|fk|buyer|main|shop|people|id"), ".referential_constraints");
    when(Answer.of("Time_Bucket"), ".routines");

    Table orders = find(warehouse.metadata(), ORDERS);

    assertThat(orders.meaning().description()).isEqualTo("One row an order.");
    assertThat(orders.columns().get(0))
        .isEqualTo(Column.of("id", "bigint").withDescription("The key."));
    assertThat(orders.keys()).containsExactly(List.of("id"));
    assertThat(orders.foreignKeys()).containsExactly(ForeignKey.of("buyer", PEOPLE, "id"));
    assertThat(refusal("SELECT time_bucket(id) FROM orders").code())
        .isEqualTo(Refusal.Code.FUNCTION);
  }

  @Test
  void aRowFilterIsRowSecurity() {
    when(Answer.of("main|shop|orders|by_region"), ".row_filters");

    assertThat(find(warehouse.metadata(), ORDERS).restrictions().rowSecurity())
        .isEqualTo(RowSecurity.THROUGH_VIEWS);
    assertThat(find(warehouse.metadata(), PEOPLE).restrictions().rowSecurity())
        .isEqualTo(RowSecurity.NONE);
  }

  @Test
  void aColumnMaskIsNotedUnlessItsColumnIsHidden() {
    when(Answer.of("main|shop|orders|ID|hash", "main|shop|orders|buyer|hash"), ".column_masks");
    Layer hiding =
        CatalogFile.parse("catalog.yaml", "tables: {orders: {columns: {buyer: {hidden: true}}}}");

    assertThat(
            context(hiding).describeTable("orders", null, 0, List.of(), new Cancellation()).notes())
        .singleElement()
        .asString()
        .contains("own mask on id,")
        .doesNotContain("buyer");
  }

  @Test
  void aTagWhoseValueDeniesItMasksNothing() {
    when(
        Answer.of(
            "main|shop|orders|id|pii|False",
            "main|shop|orders|buyer|pii|email",
            "main|shop|people||pii|no"),
        TAGS);

    assertThat(masked("SELECT id, buyer FROM orders")).containsExactly("buyer");
    assertThat(find(warehouse.metadata(), PEOPLE).restrictions().piiTags()).isEmpty();
  }

  @Test
  void aTablesCertificationIsItsStatusOrElseItsSchemas() {
    when(
        Answer.of(
            "main|shop|||system.certification_status|certified",
            "main|shop|people||system.certification_status|deprecated"),
        TAGS);

    assertThat(warehouse.metadata().tables())
        .extracting(table -> table.meaning().status())
        .containsExactly(Status.CERTIFIED, Status.DEPRECATED);
    assertThat(find(warehouse.metadata(), ORDERS).restrictions().piiTags()).isEmpty();
  }

  @Test
  void rowFiltersThatCannotBeReadCostNoAnswer() {
    when(Answer.failed("42501", "[INSUFFICIENT_PERMISSIONS]"), ".row_filters");

    assertThat(run("SELECT id FROM orders")).hasSize(1);
  }

  @Test
  void aQueryIsDroppedIfItsTableHasAnotherVersion() {

    assertThat(run("SELECT id FROM orders")).hasSize(1);

    when(Answer.of("main|shop|orders|v2", "main|shop|people|v1"), VERSIONS);
    when(Answer.of("main|shop|orders|MANAGED||v2", "main|shop|people|MANAGED||v1"), TABLES);
    assertThat(run("SELECT id FROM people")).hasSize(1);
    assertThat(refusal("SELECT id FROM orders")).isSameAs(Warehouse.REDEFINED);
    assertThat(run("SELECT id FROM orders")).hasSize(1);
  }

  @Test
  void aQueryForAGiantValueIsNeverSent() {
    assertThat(refusal("SELECT repeat('x', 1000000000)").code()).isEqualTo(Refusal.Code.TOO_LARGE);
    assertThat(sent(QUERY)).isEmpty();
  }

  @Test
  void servesTheSchemasOfTheOptionsBeforeThatOfTheSettings() {
    Map<String, String> settings = Map.of("DATABRICKS_TOKEN", "dapi1", "DATABRICKS_SCHEMA", "CRM");

    reopen(settings, WarehouseOptions.DEFAULTS);
    assertThat(warehouse.metadata().ownSchemas()).containsExactly("crm");
    reopen(settings, TestOptions.serving("shop", "crm"));
    assertThat(warehouse.metadata().ownSchemas()).containsExactly("shop", "crm");
    reopen(settings, TestOptions.serving("shops"));
    assertThatThrownBy(warehouse::metadata).hasMessageContaining("one of: shop, crm");
  }

  @Test
  void masksByColumnTagsAndOnlyNotesTheOthers() {
    when(
        Answer.of(
            "main|shop|people|contact|secret|",
            "main|shop|people|id|class.us_ssn|",
            "main|shop|orders||pii|",
            "main|shop|||secret|",
            "main||||class.name|"),
        TAGS,
        "IN ('pii', 'secret')");
    reopen(StandIn.TOKEN, TestOptions.serving(List.of(), List.of("Secret")));

    Metadata metadata = warehouse.metadata();

    assertThat(find(metadata, PEOPLE).columns())
        .extracting(Column::piiEvidence)
        .containsExactly(Set.of(PiiKind.CLASSIFIED), Set.of(PiiKind.DECLARED));
    assertThat(find(metadata, ORDERS).restrictions().piiTags())
        .containsExactly("pii", "secret", "class.name");
    assertThat(find(metadata, ORDERS).sensitive()).isFalse();
  }

  @Test
  void unreadableTagsStopQueriesButNotListing() {
    when(Answer.failed("42501", "[INSUFFICIENT_PERMISSIONS]"), TAGS);

    assertThat(unavailable("SELECT id FROM orders"))
        .contains("GRANT USE SCHEMA, SELECT ON SCHEMA `main`.information_schema");
    assertThat(warehouse.metadata().tables()).hasSize(2);
  }

  @Test
  void queriesRunOnceTheGrantForTagsIsMade() {
    when(Answer.failed("42501", "[INSUFFICIENT_PERMISSIONS]"), TAGS);
    warehouse.metadata();

    when(Answer.of(), TAGS);

    assertThat(masked("SELECT id FROM orders")).isEmpty();
  }

  @Test
  void aRefusalNamesNoSourceOfAView() {
    viewOf("SELECT mail FROM crm.leads");
    when(Answer.of("main|crm|leads|MANAGED||v1"), TABLES, "'crm'");
    when(Answer.failed("42501", "No SELECT on crm.leads"), TAGS, "'crm'");
    assertThat(unavailable("SELECT * FROM recent")).contains("GRANT").doesNotContain("crm");

    when(Answer.of(), TAGS, "'crm'");
    when(Answer.failed("58030", "Cannot read crm.leads"), "SHOW CREATE TABLE");
    assertThat(unavailable("SELECT * FROM recent")).contains("58030").doesNotContain("crm");
  }

  @ParameterizedTest
  @CsvSource({
    "util.contact_of(1), true",
    "contact_of(1), true",
    "util.upper(1), true",
    "current_user(), false",
    "system.builtin.abs(1), false"
  })
  void masksAViewThatCallsAFunctionWhichIsNeitherListedNorBuiltIn(String call, boolean masked) {
    viewOf("SELECT " + call + " AS who");
    when(Answer.of("abs", "current_user", "upper"), "SHOW SYSTEM FUNCTIONS");

    assertThat(masked("SELECT who, upper('a') FROM recent")).hasSize(masked ? 1 : 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"42501", "22023", "XX000"})
  void withoutItsDefinitionAnyColumnOfATableMayComeFromItsPersonalOne(String sqlState) {
    when(Answer.failed(sqlState, "No."), "SHOW CREATE TABLE");
    when(Answer.of("0"), "WHERE false");

    assertThat(masked("SELECT id FROM people")).containsExactly("id");
    assertThat(masked("SELECT id FROM orders")).isEmpty();
  }

  @Test
  void aKindOfTableThatHasNoDefinitionHasNoGeneratedColumns() {
    when(Answer.failed("0A000", "[UNSUPPORTED_FEATURE]"), "SHOW CREATE TABLE");

    assertThat(masked("SELECT id FROM people")).isEmpty();
  }

  @Test
  void asksForNoDefinitionOfAForeignTable() {
    when(Answer.of("main|shop|orders|MANAGED||v1", "main|shop|people|FOREIGN||v1"), TABLES);

    warehouse.metadataFor(Set.of(PEOPLE, ORDERS));

    assertThat(sent("SHOW CREATE")).containsExactly("SHOW CREATE TABLE `main`.`shop`.`orders`");
  }

  @Test
  void aPassingFaultInReadingTagsIsUnavailable() {
    when(Answer.failed("XX000", "[INTERNAL_ERROR]"), TAGS);

    assertThat(refusal("SELECT id FROM orders").code()).isEqualTo(Refusal.Code.UNAVAILABLE);
  }

  @Test
  void readsTheColumnsOfALargeSchemaInParts() {
    String[] tables =
        IntStream.range(0, 2001)
            .mapToObj(i -> "main|shop|t" + i + "|MANAGED||v1")
            .toArray(String[]::new);
    when(Answer.of(tables), TABLES);

    assertThat(warehouse.metadata().tables()).hasSize(2001);
    assertThat(sent(COLUMNS)).hasSize(3).allMatch(sql -> sql.contains("table_name), 3)"));
  }

  @Test
  void addsARowCountAndGeneratedColumnsOnceWithoutAScan() {
    when(Answer.of("{\"statistics\":{\"num_rows\":42}}"), "SHOW STATISTICS `main`.`shop`.`people`");
    when(
        Answer.of(
            """
            CREATE TABLE main.shop.people (
              id BIGINT GENERATED ALWAYS AS ( instr(Contact, ')') ) COMMENT 'Where (if at all)',
              Contact STRING COMMENT 'Not GENERATED ALWAYS AS (id)')
            USING delta\
            """),
        "SHOW CREATE TABLE");

    Metadata metadata = warehouse.metadataFor(Set.of(PEOPLE));

    assertThat(find(metadata, PEOPLE).storage().rowCount()).isEqualTo(42);
    assertThat(find(metadata, PEOPLE).columns())
        .extracting(Column::generatedAs)
        .containsExactly("instr(Contact, ')')", null);
    assertThat(warehouse.metadataFor(Set.of(PEOPLE)))
        .isSameAs(metadata)
        .isSameAs(warehouse.metadata());
    assertThat(sent("`people`")).hasSize(2).allMatch(sql -> sql.startsWith("SHOW"));
  }

  @Test
  void anOlderRuntimeGivesNoRowCount() {
    when(Answer.failed("42601", "[PARSE_SYNTAX_ERROR]"), "SHOW STATISTICS");

    assertThat(find(warehouse.metadataFor(Set.of(PEOPLE)), PEOPLE).storage().rowCount()).isNull();
  }

  @Test
  void followsAViewIntoSchemasThatAreNotServed() {
    viewOf("SELECT l.mail FROM main.`crm`.latest l");
    when(Answer.of("main|crm|latest|VIEW||v1", "main|crm|leads|MANAGED||v1"), TABLES, "'crm'");
    when(
        Answer.of("main|crm|latest|mail|string||", "main|crm|leads|mail|string||"),
        COLUMNS,
        "'crm'");
    when(Answer.of("main|crm|leads|mail|pii|"), TAGS, "'crm'");
    when(Answer.of("{\"view_text\":\"SELECT * FROM leads\"}"), "EXTENDED `main`.`crm`.`latest`");

    Metadata metadata = warehouse.metadataFor(Set.of(RECENT));

    assertThat(metadata.ownSchemas()).containsExactly("shop");
    assertThat(find(metadata, new TableName("crm", "latest")).sources().viewSql())
        .endsWith("FROM leads");
    assertThat(find(metadata, new TableName("crm", "leads")).sensitive()).isTrue();
  }

  @Test
  void readsADefinitionAgainOnceItHasAged() {
    viewOf("SELECT 1");
    warehouse.metadataFor(Set.of(RECENT));
    viewOf("SELECT 2");

    standIn.nanoTime.addAndGet(DatabricksBackend.METADATA_AGE.toNanos());

    assertThat(find(warehouse.metadataFor(Set.of(RECENT)), RECENT).sources().viewSql())
        .isEqualTo("SELECT 2");
  }

  @Test
  void aDefinitionMayBeKeptBackButNotLostToAFault() {
    viewOf("SELECT 1");
    when(Answer.failed("XX000", "[INTERNAL_ERROR]"), "DESCRIBE TABLE");
    assertThatThrownBy(() -> warehouse.metadataFor(Set.of(RECENT))).isInstanceOf(Refusal.class);

    when(Answer.failed("42501", "[INSUFFICIENT_PERMISSIONS]"), "DESCRIBE TABLE");
    assertThat(find(warehouse.metadataFor(Set.of(RECENT)), RECENT).sources().viewSql()).isNull();
  }

  @Test
  void datesATableByItsLastWrite() {
    when(Answer.of("1767225600000|MERGE"), "DESCRIBE HISTORY `main`.`shop`.`orders`");
    when(
        Answer.failed("42809", "[DELTA_ONLY_OPERATION]"),
        "DESCRIBE HISTORY `main`.`shop`.`people`");

    assertThat(warehouse.lastChange(ORDERS))
        .contains(
            new Table.Change(
                Instant.parse("2026-01-01T00:00:00Z"),
                "the last write in the table's Delta history (MERGE)"));
    assertThat(warehouse.lastChange(PEOPLE)).isEmpty();
  }

  @Test
  void tellsOfGrantsBeyondReading() {
    when(Answer.of("table|MODIFY|3|orders"), ".table_privileges");

    assertThat(warehouse.excessPrivileges())
        .containsExactly("The principal has MODIFY on the table orders and 2 more.");
    assertThat(warehouse.readOnlyRoleSql().orElseThrow())
        .contains("GRANT USE SCHEMA, SELECT ON SCHEMA main.shop TO");
  }

  private String unavailable(String sql) {
    return refused(Refusal.Code.UNAVAILABLE, () -> masked(sql));
  }

  private void viewOf(String sql) {
    when(Answer.of("main|shop|recent|who|string||"), COLUMNS, "'shop'");
    when(Answer.of("main|shop|recent|VIEW||v1"), TABLES, "'shop'");
    define("main.shop.recent", sql);
  }

  private static Table find(Metadata metadata, TableName name) {
    return metadata.tables().stream().filter(t -> t.name().equals(name)).findFirst().orElseThrow();
  }
}
