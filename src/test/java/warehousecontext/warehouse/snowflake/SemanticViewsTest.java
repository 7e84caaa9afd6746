package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.guard.Refusal.Code.UNAVAILABLE;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.DIMENSIONS;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.FACTS;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.METRICS;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.RELATIONSHIPS;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.TABLES;
import static warehousecontext.warehouse.snowflake.SemanticView.Kind.VIEWS;
import static warehousecontext.warehouse.snowflake.StandIn.rows;
import static warehousecontext.warehouse.snowflake.StandIn.sqlError;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.context.reply.TableDescription;
import warehousecontext.context.reply.TableList;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;

class SemanticViewsTest extends OnAccount {
  @BeforeEach
  void describeRevenueByCustomer() {
    account.table("SHOP.SALES.ORDERS", "BUYER PRICE PLACED NOTE");
    account.table("RAW.APP.USERS", "ID REGION C1").tag("C1", PII, "email");
    part(VIEWS, Map.of("COMMENT", "Revenue."));
    logicalTable("O", "SHOP.SALES.ORDERS");
    logicalTable("U", "RAW.APP.USERS");
    relate("O", "BUYER", "U", "ID");
    member(DIMENSIONS, "U.REGION", "region");
    member(DIMENSIONS, "O.MONTH", "DATE_TRUNC(month, o.placed)");
    member(FACTS, "O.NET", "price::float * 0.8 -- c1");
    part(
        METRICS,
        Map.of(
            "TABLE_NAME",
            "O",
            "NAME",
            "REVENUE",
            "EXPRESSION",
            "SUM(o.net)",
            "COMMENT",
            "Net.",
            "SYNONYMS",
            List.of("turnover")));
  }

  @Test
  void isListedAndDescribedWithItsMetrics() {
    TableList found = context().listTables("turnover", 10, 0);

    assertThat(found.metrics()).extracting(TableList.MetricHit::name).containsExactly("REVENUE");
    assertThat(context().listTables("kpis", 10, 0).tables().get(0).description())
        .isEqualTo("Revenue.");
    assertThat(context().describeTable("kpis", null, 0, List.of(), new Cancellation()).columns())
        .extracting(TableDescription.ColumnEntry::name)
        .containsExactly("MONTH", "REGION", "NET", "REVENUE");
    assertThat(masked("kpis")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MEASURE", "agg"})
  void isQueriedWithSnowflakesOwnAggregate(String function) {
    query(
        "select region, %1$s(revenue) r from kpis group by region having %1$s(revenue) > 1 order by r"
            .formatted(function),
        2);

    assertThat(SNOWFLAKE.sql("LIMIT 6"))
        .containsExactly(
            "SELECT KPIS.REGION, agg(KPIS.REVENUE) AS R FROM"
                + " SHOP.SALES.KPIS AS KPIS GROUP BY KPIS.REGION HAVING"
                + " agg(KPIS.REVENUE) > 1 ORDER BY \"R\" LIMIT 6");
  }

  @Test
  void itsMetricsAreAmongAllMetrics() {
    query("select kpis.region, MEASURE(revenue) from metrics() group by 1", 2);

    assertThat(SNOWFLAKE.sql("LIMIT 6").get(0)).contains("agg(").doesNotContain("measure");
  }

  @Test
  void itsSampleIsItsMetricsAlone() {
    SNOWFLAKE.on("agg(", rows("REVENUE", "1"));

    context().sampleRows("kpis", 5, new Cancellation());

    assertThat(SNOWFLAKE.sql("agg("))
        .singleElement()
        .asString()
        .doesNotContain("REGION", "GROUP BY");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "DIMENSIONS; U.X; lower(C1); true",
        "DIMENSIONS; U.X; u.\"C1\"; true",
        "DIMENSIONS; O.X; u.reach; true",
        "METRICS; U.X; listagg(reach, ','); true",
        "METRICS; .X; max(u.reach); true",
        "METRICS; U.X; count(distinct reach); false",
        "METRICS; .X; revenue / 2; false",
        "METRICS; O.X; AVG(revenue) OVER (PARTITION BY EXCLUDING o.month ORDER BY o.month); false",
        "FACTS; .X; SUM(o.net) FIXED DIMENSIONS (u.region); false",
        "DIMENSIONS; O.X; case when note = 'c1' then note:reach end; false"
      })
  void masksJustWhatShowsPersonalData(
      SemanticView.Kind kind, String name, String sql, boolean masked) {
    member(FACTS, "U.REACH", "c1");
    member(kind, name, sql);

    assertThat(masked("kpis"))
        .containsExactlyInAnyOrderElementsOf(masked ? List.of("X", "REACH") : List.of("REACH"));
  }

  @Test
  void neitherGroupsByAPersonalDimensionNorShowsAPersonalMetric() {
    member(DIMENSIONS, "U.REACH", "c1");
    member(METRICS, "U.LAST", "max(c1)");

    refused(Refusal.Code.PII, () -> query("select MEASURE(revenue) from kpis group by reach", 1));
    refused(
        Refusal.Code.PII, () -> query("select MEASURE(revenue) from kpis where reach > 'm'", 1));
    refused(
        Refusal.Code.PII,
        () -> query("select region from kpis group by 1 having agg(last) > 'm'", 1));
    refused(Refusal.Code.PII, () -> query("select MEASURE(last) from kpis", 1));
  }

  @Test
  void masksAllInDoubtIfAMemberUsesOneThatIsNotShown() {
    member(DIMENSIONS, "U.X", "upper(a_private_fact)");

    assertThat(masked("kpis")).contains("X", "REGION");
  }

  @Test
  void masksByTheNamesInATableThatTheRoleCannotSee() {
    logicalTable("L", "CRM.APP.LEADS");
    member(DIMENSIONS, "L.X", "lower(email)");
    member(DIMENSIONS, "L.Y", "case when region is null then 'none' end");

    assertThat(masked("kpis")).containsExactly("X");
    assertThat(query("select y from kpis group by y", 1).masked()).isEmpty();
    assertThat(SNOWFLAKE.sql("CRM")).isEmpty();
  }

  @Test
  void tracesALogicalTableThatAQueryDefines() {
    part(TABLES, Map.of("NAME", "Q", "DEFINITION", "select c1 as k from raw.app.users"));
    member(DIMENSIONS, "Q.X", "k");

    assertThat(masked("kpis")).containsExactly("X");
  }

  @Test
  void masksTheRowThatARelationshipLooksUpByPersonalData() {
    relate("O", "NOTE", "U", "C1");

    assertThat(masked("kpis")).contains("MONTH");
  }

  @Test
  void namesakesCarryTheirTablesNameAndTheirOwnTags() {
    member(DIMENSIONS, "O.REGION", "note");
    account.semanticDdl.put(
        "SHOP.SALES.KPIS",
        "create or replace semantic view KPIS tables (O as SHOP.SALES.ORDERS) facts (private O.NET as"
            + " price with tag (#UNKNOWN_TAG='#UNKNOWN_VALUE')) dimensions (O.REGION as note with tag"
            + " (ADMIN.GOV.PII='yes'), U.REGION as region with tag (ADMIN.GOV.TEAM='x'))");

    assertThat(masked("kpis")).contains("O.REGION", "NET").doesNotContain("U.REGION");
  }

  @Test
  void aTagOnALogicalTableMasksItsMembers() {
    account.semanticDdl.put(
        "SHOP.SALES.KPIS",
        "create semantic view KPIS tables (U as RAW.APP.USERS with tag (#UNKNOWN_TAG='#UNKNOWN_VALUE'))"
            + " dimensions (U.REGION as region, O.MONTH as placed)");

    assertThat(masked("kpis")).containsExactly("REGION");
  }

  @Test
  void aTagOnTheWholeViewCountsAsOnATable() {
    SNOWFLAKE.on(
        "'semantic view'",
        rows(
            "N:fixed C D S T V L",
            "0|~|ADMIN|GOV|PII|yes|SCHEMA",
            "0|~|SNOWFLAKE|TAGS|CERTIFICATION_STATUS|CERTIFIED|SEMANTIC VIEW"));

    assertThat(masked("kpis")).contains("REGION", "MONTH", "NET", "REVENUE");
    assertThat(context().listTables("kpis", 1, 0).tables().get(0).status()).isEqualTo("certified");
  }

  @ParameterizedTest
  @ValueSource(strings = {"#UNKNOWN_TAG='#UNKNOWN_VALUE'", "ADMIN.GOV.PII='yes'"})
  void aTagOnTheWholeViewIsTakenFromItsDdlIfNothingElseTellsOfIt(String tag) {
    SNOWFLAKE.on("'semantic view'", sqlError(2003, "02000", "Unknown domain"));
    account.semanticDdl.put(
        "SHOP.SALES.KPIS",
        "create semantic view KPIS dimensions (U.REGION as region) with tag (" + tag + ")");

    assertThat(masked("kpis")).contains("REGION", "MONTH", "NET", "REVENUE");
  }

  @Test
  void asksForTheGrantThatShowsItsTags() {
    SNOWFLAKE.on("GET_DDL('SEMANTIC_VIEW'", sqlError(3001, "42501", "Insufficient privileges"));

    assertThat(refused(UNAVAILABLE, () -> query("select MEASURE(revenue) from kpis", 1)))
        .contains("GRANT REFERENCES ON SEMANTIC VIEW");
  }

  @Test
  void aQueryIsDroppedIfTheViewWasAltered() {
    GuardedQuery query =
        new Guard(Catalog.of(warehouse().metadata(), warehouse().dialect()))
            .check("SELECT region FROM kpis GROUP BY 1", 5);
    SNOWFLAKE.on("LIMIT 6", rows("REGION", "north"));
    assertThat(warehouse().run(query, new Cancellation()).values()).hasSize(1);

    account.semanticRows.replaceAll(row -> row.replace("\"region\"", "\"c1\""));

    assertThatThrownBy(() -> warehouse().run(query, new Cancellation()))
        .isSameAs(Warehouse.REDEFINED);
  }

  private void logicalTable(String name, String base) {
    String[] parts = base.split("\\.", -1);
    part(
        TABLES,
        Map.of(
            "NAME",
            name,
            "BASE_TABLE_CATALOG",
            parts[0],
            "BASE_TABLE_SCHEMA",
            parts[1],
            "BASE_TABLE_NAME",
            parts[2]));
  }

  private void relate(String table, String key, String target, String targetKey) {
    part(
        RELATIONSHIPS,
        Map.of(
            "TABLE_NAME",
            table,
            "FOREIGN_KEYS",
            List.of(key),
            "REF_TABLE_NAME",
            target,
            "REF_KEYS",
            List.of(targetKey)));
  }

  private void member(SemanticView.Kind kind, String name, String sql) {
    String[] parts = name.split("\\.", -1);
    part(
        kind,
        Map.of(
            "TABLE_NAME", parts[0], "NAME", parts[1], "DATA_TYPE", "VARCHAR", "EXPRESSION", sql));
  }

  private void part(SemanticView.Kind kind, Map<String, Object> row) {
    account.semanticRows.add(kind.ordinal() + "|SALES|KPIS|" + new JsonMapper().valueToTree(row));
  }
}
