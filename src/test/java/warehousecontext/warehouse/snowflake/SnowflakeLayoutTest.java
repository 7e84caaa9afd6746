package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.guard.Refusal.Code.UNAVAILABLE;
import static warehousecontext.guard.Refusal.Code.UNKNOWN_TABLE;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.StandIn.rows;
import static warehousecontext.warehouse.snowflake.StandIn.sqlError;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Warehouse;

/** Many schemas, and several databases. */
class SnowflakeLayoutTest extends OnAccount {
  private static final TableName USERS = new TableName("RAW", "APP", "USERS");

  private Account.Relation users;

  @BeforeEach
  void describeAViewOfAnotherDatabase() {
    users = account.table("RAW.APP.USERS", "ID C1").tag("C1", PII, "email");
    account.table("SHOP.SALES.ORDERS", "ID");
    account.table("PLAY.APP.USERS", "ID");
    account.view("SHOP.SALES.BUYERS", "ID REACH", "select id, c1 from raw . app.users");
  }

  @Test
  void listsTwoThousandTablesInTwoHundredSchemasAfterAtMostTwentyStatements() {
    account.view("SHOP.SALES.BUYERS", "ID", "select current_role() from orders");
    for (int schema = 0; schema < 200; schema++) {
      account.view("SHOP.S" + schema + ".V", "ID", "select id from t0");
      for (int table = 0; table < 9; table++) {
        account.table("SHOP.S" + schema + ".T" + table, "ID").dynamic = table == 8;
      }
    }
    serve(List.of("*"), List.of());

    assertThat(context().listTables(null, 10, 0).total()).isEqualTo(2002);
    assertThat(SNOWFLAKE.sql(""))
        .hasSizeLessThanOrEqualTo(20)
        .noneMatch(sql -> sql.contains("SELECT *"));
    assertThat(SNOWFLAKE.sql("SHOW DYNAMIC TABLES IN DATABASE")).hasSize(1);
  }

  @Test
  void aSchemaThatFailsCostsOnlyTheViewsOverIt() {
    account.table("SHOP.OLD.PEOPLE", "C1");
    account.view("SHOP.OLD.RECENT", "C1", "select c1 from people");
    account.view("SHOP.SALES.FORMER", "C1", "select c1 from old.recent");
    account.brokenSchema = "OLD";

    assertThat(logOf(() -> query("select id from orders", 1))).contains("\"SHOP\".\"OLD\"");
    assertThat(masked("buyers")).containsExactly("REACH");
    assertThat(refused(UNAVAILABLE, () -> query("select c1 from former", 1))).doesNotContain("OLD");
    assertThat(warehouse().missingPrivileges()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SCHEMATA", "TABLES", "COLUMNS"})
  void aDatabaseThatFailsCostsOnlyTheViewsOverIt(String view) {
    SNOWFLAKE.on("\"RAW\".INFORMATION_SCHEMA." + view, sqlError(3030, "02000", "Share withdrawn"));

    assertThat(query("select id from orders", 1).masked()).isEmpty();
    refused(UNAVAILABLE, () -> query("select reach from buyers", 1));
  }

  @Test
  void aStatementThatAlwaysFailsIsNotSentForEachSchema() {
    IntStream.range(0, 200).forEach(schema -> account.table("SHOP.S" + schema + ".T", "ID"));
    SNOWFLAKE.on(".TABLES WHERE", sqlError(1003, "42000", "No such thing"));

    assertThat(refused(UNAVAILABLE, warehouse()::metadata)).contains("No such thing");
    assertThat(SNOWFLAKE.sql(".TABLES WHERE")).hasSizeLessThan(30);
  }

  @Test
  void readsAnAccountWhoseColumnsHaveNoExpressionYet() {
    SNOWFLAKE.on(", EXPRESSION FROM", sqlError(904, "42000", "invalid identifier 'EXPRESSION'"));

    assertThat(masked("buyers")).containsExactly("REACH");
  }

  @Test
  void tracesAViewIntoADatabaseThatIsNotServedAndReadsNoOther() {
    assertThat(query("select id, reach from buyers", 2).masked()).containsExactly("REACH");
    refused(UNKNOWN_TABLE, () -> query("select id from raw.app.users", 1));
    assertThat(SNOWFLAKE.sql("PLAY")).isEmpty();
  }

  @Test
  void aNameWithoutItsSchemaIsNotTakenForANamesakeBesideTheView() {
    account.table("RAW.PUBLIC.ORDERS", "ID C1").tag("C1", PII, "email");
    account.view("SHOP.SALES.BUYERS", "REACH", "select c1 from raw..orders");

    assertThat(masked("buyers")).containsExactly("REACH");
  }

  @Test
  void followsViewsFromDatabaseToDatabase() {
    account.table("LAKE.APP.EVENTS", "C2").tag("C2", PII, "email");
    account.view("RAW.APP.USERS", "ID C1", "select 1, c2 from \"LAKE\".app.events");

    assertThat(masked("buyers")).containsExactly("REACH");
  }

  @Test
  void readsADatabaseThatOnlyDbtNames() {
    warehouse().metadata();
    warehouse().alsoRead(Set.of("play", "app", "users"));

    assertThat(warehouse().metadata().tables())
        .extracting(Table::name)
        .contains(new TableName("PLAY", "APP", "USERS"));
  }

  @Test
  void saysWhichSchemasOfAnyDatabaseHoldTables() {
    SNOWFLAKE.on(
        "SHOW TERSE OBJECTS IN ACCOUNT",
        rows(
            "database_name schema_name",
            "PLAY|APP",
            "PLAY|INFORMATION_SCHEMA",
            "SHOP|SALES",
            "SNOWFLAKE|ACCOUNT_USAGE"));

    assertThat(warehouse().schemasWithTables())
        .map(SchemaName::toString)
        .containsExactly("SALES", "RAW.APP", "PLAY.APP");
  }

  @Test
  void knowsTheFunctionsOfEachDatabaseThatItReads() {
    SNOWFLAKE.on("\"RAW\".INFORMATION_SCHEMA.FUNCTIONS", rows("FUNCTION_NAME", "REACH_OF"));

    assertThat(warehouse().metadata().userFunctions()).containsExactly("reach_of");
  }

  @Test
  void servesTwoDatabasesTogether() {
    serve(List.of("sales", "raw.*"), List.of());

    assertThat(query("select u.c1 from raw.app.users u join orders using (id)", 1).masked())
        .containsExactly("C1");
    assertThat(SNOWFLAKE.sql("LIMIT 6").get(0))
        .contains("\"RAW\".APP.\"USERS\"", "SHOP.SALES.ORDERS");
  }

  @Test
  void aQueryIsDroppedIfItsSourceInAnotherDatabaseHasHadDdl() {
    GuardedQuery query =
        new Guard(Catalog.of(warehouse().metadata(), warehouse().dialect()))
            .check("SELECT id FROM buyers", 5);
    SNOWFLAKE.on("LIMIT 6", rows("ID", "1"));
    assertThat(warehouse().run(query, new Cancellation()).values()).hasSize(1);

    users.lastDdl = "101.0";

    assertThatThrownBy(() -> warehouse().run(query, new Cancellation()))
        .isSameAs(Warehouse.REDEFINED);
  }

  @Test
  void datesATableInItsOwnDatabase() {
    SNOWFLAKE.on("COMMIT_TIME('\"RAW\".\"APP\".\"USERS\"')", rows("token:fixed", "0"));
    SNOWFLAKE.on("LAST_ALTERED) FROM \"RAW\"", rows("at:fixed", "1769904000000000000"));

    assertThat(warehouse().lastChange(USERS).orElseThrow().at())
        .hasToString("2026-02-01T00:00:00Z");
  }

  @Test
  void theRoleReadsWhatIsServedAndOnlySeesItsSourcesAndTags() {
    assertThat(warehouse().readOnlyRoleSql().orElseThrow())
        .contains(
            "GRANT SELECT ON FUTURE EXTERNAL TABLES IN SCHEMA \"SHOP\".\"SALES\" TO",
            "GRANT SELECT, REFERENCES ON ALL SEMANTIC VIEWS IN SCHEMA \"SHOP\".\"SALES\" TO",
            "GRANT USAGE ON DATABASE \"RAW\" TO",
            "GRANT REFERENCES ON ALL TABLES IN SCHEMA \"RAW\".\"APP\" TO",
            "GRANT USAGE ON DATABASE \"ADMIN\" TO",
            "GRANT USAGE ON SCHEMA \"ADMIN\".\"GOV\" TO")
        .doesNotContain("PLAY", "SELECT ON ALL TABLES IN SCHEMA \"RAW\"");
  }
}
