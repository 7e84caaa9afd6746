package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.TableList;
import warehousecontext.context.snapshot.NothingServed;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Assumption;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** A view in the catalog main, over a table in the catalog raw. */
class DatabricksCatalogsTest extends ScriptedWarehouse {
  private static final String SCHEMAS = "SELECT catalog_name, schema_name FROM";
  private static final TableName LEADS = new TableName("raw", "crm", "leads");
  private static final Answer DENIED = Answer.failed("42501", "[INSUFFICIENT_PERMISSIONS]");

  @BeforeEach
  void twoCatalogs() {
    when(Answer.of("hive_metastore", "main", "raw", "system"), "SHOW CATALOGS");
    inBoth(SCHEMAS, "main|shop", "raw|crm");
    inBoth(TABLES, "main|shop|recent|VIEW||v1", "raw|crm|leads|MANAGED||v1");
    inBoth(VERSIONS, "main|shop|recent|v1", "raw|crm|leads|v1");
    inBoth(
        COLUMNS,
        "main|shop|recent|n|int|\nmain|shop|recent|who|string|",
        "raw|crm|leads|id|int|\nraw|crm|leads|c1|string|");
    when(Answer.of("raw|crm|leads|c1|pii|"), TAGS, "'raw'");
    define("main.shop.recent", "SELECT l.id AS n, l.c1 AS who FROM RAW.crm.leads l");
  }

  @Test
  void servesTwoCatalogsTogether() {
    reopen(StandIn.TOKEN, TestOptions.serving("shop", "raw.*"));

    assertThat(context().listTables(null, 10, 0).tables())
        .extracting(TableList.Entry::table)
        .containsExactlyInAnyOrder("recent", "raw.crm.leads");
    assertThat(masked("SELECT c1, n FROM raw.crm.leads JOIN recent ON n = id"))
        .containsExactly("c1");
    assertThat(context().tableLineage("recent", 1, null).toString()).contains("raw.crm.leads");
    assertThat(warehouse.readOnlyRoleSql().orElseThrow())
        .contains(
            "USE CATALOG ON CATALOG raw", "SELECT ON SCHEMA raw.crm", "SELECT ON SCHEMA main.shop");
  }

  @Test
  void anEmptySchemaIsToldWhichCatalogHasTables() {
    when(Answer.of(), TABLES);
    when(Answer.of("raw|crm"), "SELECT DISTINCT table_catalog", "`system`.");

    assertThat(NothingServed.advice(warehouse, warehouse.metadata()).orElseThrow())
        .contains("There are tables in raw.crm.", "--schema '*.*'");
  }

  @Test
  void withoutTheSystemCatalogItIsToldOfItsOwn() {
    when(Answer.of(), TABLES);
    when(DENIED, "`system`.");
    when(Answer.of("main|crm"), "SELECT DISTINCT table_catalog", "`main`.");

    assertThat(NothingServed.advice(warehouse, warehouse.metadata()).orElseThrow())
        .contains("There are tables in crm.", "--schema '*'");
  }

  @Test
  void datesATableAndJudgesItsGrantsInItsOwnCatalog() {
    reopen(StandIn.TOKEN, TestOptions.serving("shop", "raw.crm"));
    when(Answer.of("1767225600000|MERGE"), "DESCRIBE HISTORY `raw`.`crm`.`leads`");
    when(Answer.of("table|MODIFY|1|leads"), "`raw`.information_schema.table_privileges");

    assertThat(warehouse.lastChange(LEADS)).isPresent();
    assertThat(warehouse.excessPrivileges()).hasSize(1);
  }

  @Test
  void tracesAViewIntoACatalogThatIsNotServed() {
    assertThat(masked("SELECT n, who FROM recent")).containsExactly("who");
    assertThat(refusal("SELECT id FROM raw.crm.leads").code())
        .isEqualTo(Refusal.Code.UNKNOWN_TABLE);
    assertThat(warehouse.readOnlyRoleSql().orElseThrow())
        .contains("USE CATALOG, BROWSE ON CATALOG raw")
        .doesNotContain("raw.crm");
  }

  @ParameterizedTest
  @ValueSource(strings = {"leads", "crm.leads", "leads VERSION AS OF 3"})
  void aViewsNamesAreCompletedFromTheSessionThatCreatedIt(String source) {
    String sql = "SELECT id AS n, c1 AS who FROM " + source;
    inBoth(
        TABLES,
        "main|shop|leads|MANAGED||v1\nmain|shop|recent|VIEW||v1",
        "raw|crm|leads|MANAGED||v1");
    inBoth(
        COLUMNS,
        "main|shop|leads|id|int|\nmain|shop|leads|c1|string|\n"
            + "main|shop|recent|n|int|\nmain|shop|recent|who|string|",
        "raw|crm|leads|id|int|\nraw|crm|leads|c1|string|");
    when(Answer.of("main|shop|recent|" + sql), "view_definition", "'shop'");
    when(
        Answer.of(Json.write(Map.of("view_text", sql, "view_catalog_and_namespace", "RAW.`crm`"))),
        "`recent` AS JSON");

    assertThat(masked("SELECT who FROM recent")).containsExactly("who");
    assertThat(masked("SELECT c1 FROM leads")).isEmpty();
  }

  @Test
  void aViewThatWasCreatedFromHiveMetastoreIsTracedByItsFullNames() {
    String sql = "SELECT id AS n, c1 AS who FROM raw.crm.leads";
    when(
        Answer.of(
            Json.write(
                Map.of("view_text", sql, "view_catalog_and_namespace", "hive_metastore.default"))),
        "`recent` AS JSON");

    assertThat(masked("SELECT n, who FROM recent")).containsExactly("who");
    assertThat(sent("hive_metastore")).isEmpty();
  }

  @Test
  void aQueryIsDroppedIfItsSourceInAnotherCatalogWasReplaced() {
    masked("SELECT n FROM recent");
    assertThat(run("SELECT n FROM recent")).hasSize(1);

    inBoth(VERSIONS, "main|shop|recent|v1", "raw|crm|leads|v2");

    assertThat(refusal("SELECT n FROM recent")).isSameAs(Warehouse.REDEFINED);
  }

  @Test
  void aSourceThatIsOnlyBrowsedMasksOnlyItsTaggedColumns() {
    when(DENIED, "`raw`.");

    assertThat(masked("SELECT n, who FROM recent")).containsExactly("who");
    assertThat(run("SELECT n FROM recent")).hasSize(1);
    assertThat(sent("`system`.information_schema.column_tags")).hasSize(1);
  }

  @Test
  void aPatternPassesOverACatalogThatIsOnlyBrowsed() {
    when(DENIED, "`raw`.");
    reopen(StandIn.TOKEN, TestOptions.serving("*.*"));

    assertThat(warehouse.metadata().schemas()).containsExactly(SchemaName.own("shop"));
    assertThat(sent("hive_metastore")).isEmpty();
  }

  @Test
  void theAccountsReportCountsWhatItCannotSeeAndNamesNothing() {
    reopen(StandIn.TOKEN, TestOptions.serving(List.of(), List.of("secret", "unused")));
    define("main.shop.recent", "SELECT 1 AS n, 2 AS who FROM raw.crm.leads JOIN vault.hr.staff");
    when(Answer.of("secret"), "SELECT DISTINCT lower(tag_name)");
    masked("SELECT n FROM recent");

    List<Assumption.Finding> findings = warehouse.testAssumptions(new Cancellation());

    assertThat(findings)
        .filteredOn(finding -> finding.claim().startsWith("The principal sees each"))
        .extracting(Assumption.Finding::verdict)
        .containsExactly(Assumption.Verdict.failed("1 of 2"), Assumption.Verdict.failed("1 of 2"));
    assertThat(findings.toString()).doesNotContain("secret", "vault", "leads", "shop");
  }

  @Test
  void readsTheSourcesThatTheCatalogFileNames() {
    Layer upstream =
        CatalogFile.parse("catalog.yaml", "tables: {recent: {upstream: [raw.crm.leads]}}");

    context(upstream).listTables(null, 10, 0);

    assertThat(warehouse.metadata().tables())
        .anyMatch(table -> table.name().equals(LEADS) && table.sensitive());
  }

  /** Answers for each catalog alone, and for both at once. */
  private void inBoth(String statement, String inMain, String inRaw) {
    when(Answer.of(inMain.split("\n")), statement, "'main'");
    when(Answer.of(inRaw.split("\n")), statement, "'raw'");
    when(Answer.of((inMain + "\n" + inRaw).split("\n")), statement, "'main'", "'raw'");
  }
}
