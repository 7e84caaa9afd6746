package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.guard.Refusal.Code.UNAVAILABLE;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.StandIn.TAGS;
import static warehousecontext.warehouse.snowflake.StandIn.rows;
import static warehousecontext.warehouse.snowflake.StandIn.sqlError;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.QueryResult;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;

class SnowflakeMetadataTest extends OnAccount {
  private static final TableName PEOPLE = new TableName("SALES", "PEOPLE");
  private static final TableName LINES = new TableName("SALES", "it's \"lines\"");
  private static final TableName CONTACTS = new TableName("SALES", "CONTACTS");
  private static final TableName LATEST = new TableName("RAW", "LATEST");
  private static final String COLUMNS =
      "TABLE_SCHEMA TABLE_NAME COLUMN_NAME DATA_TYPE NUMERIC_PRECISION:fixed NUMERIC_SCALE:fixed"
          + " COMMENT COLUMN_DEFAULT EXPRESSION";
  private static final String KEYS =
      "schema_name table_name constraint_name column_name key_sequence:fixed";
  private static final String FOREIGN_KEYS =
      "pk_database_name pk_schema_name pk_table_name pk_column_name fk_schema_name fk_table_name"
          + " fk_column_name fk_name key_sequence:fixed";
  private static final String TAG =
      "N:fixed COLUMN_NAME TAG_DATABASE TAG_SCHEMA TAG_NAME TAG_VALUE LEVEL";
  private static final String VIEWS = "schema_name name text";
  private static final String TIMES = " CREATED:timestamp_ltz:9 LAST_DDL:timestamp_ltz:9";
  private static final String GRANTS = "privilege granted_on name";

  @BeforeEach
  void describeAShop() {
    SNOWFLAKE.on("SCHEMATA", rows("SCHEMA_NAME", "RAW", "SALES"));
    SNOWFLAKE.on(
        "INFORMATION_SCHEMA.TABLES",
        rows(
            "TABLE_SCHEMA TABLE_NAME TABLE_TYPE COMMENT ROW_COUNT:fixed IS_DYNAMIC CLUSTERING_KEY"
                + TIMES,
            "RAW|LATEST|BASE TABLE|~|5|YES|~|1.0|1.0",
            "SALES|CONTACTS|VIEW|~|~|NO|~|1.0|1.0",
            "SALES|PEOPLE|BASE TABLE|Who buys.|12|NO|~|1.0|1.0",
            "SALES|it's \"lines\"|BASE TABLE|~|0|NO|~|1.0|1.0"));
    SNOWFLAKE.on(
        "TABLE_NAME IN",
        rows(
            "N:fixed S T" + TIMES,
            "0|RAW|LATEST|1.0|1.0",
            "0|SALES|CONTACTS|1.0|1.0",
            "0|SALES|PEOPLE|1.0|1.0"));
    SNOWFLAKE.on(
        "INFORMATION_SCHEMA.COLUMNS",
        rows(
            COLUMNS,
            "RAW|LATEST|ID|NUMBER|38|0|~|~|~",
            "SALES|CONTACTS|REACH|TEXT|~|~|~|~|~",
            "SALES|PEOPLE|ID|NUMBER|38|0|The key.|~|~",
            "SALES|PEOPLE|REACH|TEXT|~|~|~|~|~",
            "SALES|PEOPLE|LOUD|TEXT|~|~|~|~|UPPER(REACH)",
            "SALES|it's \"lines\"|BUYER|NUMBER|38|0|~|~|~",
            "SALES|it's \"lines\"|N|NUMBER|10|2|~|~|~"));
    SNOWFLAKE.on(
        "SHOW VIEWS",
        rows(
            VIEWS,
            "SALES|CONTACTS|create or replace view shop.sales.contacts(reach comment 'as is') copy grants"
                + " comment = 'x' as (select reach from people);"));
    SNOWFLAKE.on("SHOW DYNAMIC TABLES", rows(VIEWS, "RAW|LATEST|"));

    SNOWFLAKE.on(
        "SHOW PRIMARY KEYS IN DATABASE",
        rows(KEYS, "SALES|it's \"lines\"|PK|N|2", "SALES|it's \"lines\"|PK|BUYER|1"));
    SNOWFLAKE.on("SHOW UNIQUE KEYS IN DATABASE", rows(KEYS, "SALES|PEOPLE|U|ID|1"));
    SNOWFLAKE.on(
        "SHOW IMPORTED KEYS IN DATABASE",
        rows(
            FOREIGN_KEYS,
            "SHOP|SALES|PEOPLE|ID|SALES|it's \"lines\"|BUYER|FK|1",
            "ELSEWHERE|SALES|PEOPLE|ID|SALES|it's \"lines\"|N|FAR|1"));
    SNOWFLAKE.on("INFORMATION_SCHEMA.FUNCTIONS", rows("FUNCTION_NAME", "UNMASK"));
    SNOWFLAKE.on(TAGS, rows(TAG));
    SNOWFLAKE.on(".TAG_REFERENCES(", rows("N:fixed"));
  }

  @Test
  void adoptsTheSessionsOwnDatabaseAndSchemaAndStillReadsTheOthers() {
    environment.put("SNOWFLAKE_DATABASE", "shop");

    Metadata metadata = warehouse().metadata();

    assertThat(metadata.database()).isEqualTo("SHOP");
    assertThat(metadata.ownSchemas()).containsExactly("SALES");
    assertThat(metadata.tables()).extracting(Table::name).contains(LATEST);
    assertThat(metadata.userFunctions()).containsExactly("unmask");
  }

  @Test
  void readsTablesCommentsCountsAndKeysWithoutTouchingData() {
    Metadata metadata = warehouse().metadata();

    Table people = table(metadata, PEOPLE);
    assertThat(people.meaning().description()).isEqualTo("Who buys.");
    assertThat(people.storage().rowCount()).isEqualTo(12);
    assertThat(people.keys()).containsExactly(List.of("ID"));
    assertThat(people.columns())
        .containsExactly(
            Column.of("ID", "NUMBER(38,0)").withDescription("The key."),
            Column.of("REACH", "TEXT"),
            Column.of("LOUD", "TEXT").withGeneratedAs("UPPER(REACH)"));
    assertThat(table(metadata, LINES).keys()).containsExactly(List.of("BUYER", "N"));
    assertThat(table(metadata, LINES).foreignKeys())
        .containsExactly(
            ForeignKey.of("BUYER", PEOPLE, "ID"),
            ForeignKey.of("N", new TableName("ELSEWHERE", "SALES", "PEOPLE"), "ID"));
    assertThat(SNOWFLAKE.sql(" FROM ")).allMatch(sql -> sql.contains("INFORMATION_SCHEMA."));
  }

  @Test
  void aViewHasItsSqlAndNoCountOfItsOwn() {
    Metadata metadata = warehouse().metadata();

    Table view = table(metadata, CONTACTS);
    assertThat(view.sources().viewSql()).contains("select reach from people");
    assertThat(view.storage().rowCount()).isNull();
    assertThat(table(metadata, LATEST).kind()).isEqualTo(Table.Kind.MATERIALIZED_VIEW);
    assertThat(table(metadata, LATEST).sources().viewSql()).isNull();
  }

  @Test
  void readsViewsPastOnePage() {
    String[] page =
        IntStream.range(0, 10_000).mapToObj(i -> "SALES|A" + i + "|").toArray(String[]::new);
    SNOWFLAKE.once("SHOW VIEWS IN DATABASE", rows(VIEWS, page));
    SNOWFLAKE.once("SHOW VIEWS IN SCHEMA", rows(VIEWS, page));

    assertThat(table(warehouse().metadata(), CONTACTS).sources().viewSql()).isNotNull();
    assertThat(SNOWFLAKE.sql("SHOW VIEWS").get(2)).endsWith("LIMIT 10000 FROM 'A9999'");
  }

  @Test
  void readsALargeDatabaseSchemaBySchema() {
    SNOWFLAKE.on("COLUMNS WHERE", sqlError(90030, "22000", "Query returned too much data."));
    SNOWFLAKE.on("COLUMNS WHERE TABLE_SCHEMA IN ('RAW')", rows(COLUMNS));
    SNOWFLAKE.on(
        "COLUMNS WHERE TABLE_SCHEMA IN ('SALES')", rows(COLUMNS, "SALES|PEOPLE|ID|TEXT|~|~|~|~|~"));

    assertThat(table(warehouse().metadata(), PEOPLE).columns())
        .containsExactly(Column.of("ID", "TEXT"));
  }

  @Test
  void servesTheSchemasAskedForInAnyCase() {
    serve(List.of("raw", "Sales"), List.of());

    assertThat(warehouse().metadata().ownSchemas()).containsExactly("RAW", "SALES");
  }

  @ParameterizedTest
  @CsvSource({
    "~|~, SNOWFLAKE_DATABASE",
    "SHOP|~, 'SNOWFLAKE_SCHEMA or --schema to one that the role may use in SHOP: [RAW'"
  })
  void saysWhichSettingGivesTheSessionADatabaseOrASchema(String place, String advice) {
    SNOWFLAKE.on(StandIn.ROLES, StandIn.roles("", false, place));

    assertThat(refused(UNAVAILABLE, warehouse()::metadata)).contains(advice);
  }

  @Test
  void asksForSeveralTablesTagsAtOnceByTheirExactNames() {
    warehouse().metadataFor(Set.of(PEOPLE, LINES));

    assertThat(SNOWFLAKE.sql(TAGS))
        .singleElement()
        .asString()
        .contains("('\"SHOP\".\"SALES\".\"it''s \"\"lines\"\"\"', 'table')");
  }

  @Test
  void readsTagsOnFirstUseAndAgainBeforeTheyAreTenMinutesOld() {
    warehouse().metadata();
    assertThat(SNOWFLAKE.sql(TAGS)).isEmpty();
    Metadata first = warehouse().metadataFor(Set.of(PEOPLE));
    SNOWFLAKE.on(TAGS, rows(TAG, "0|REACH|ADMIN|GOV|PII|yes|COLUMN"));

    nanoTime.addAndGet(Duration.ofMinutes(4).toNanos());
    assertThat(warehouse().metadataFor(Set.of(PEOPLE))).isSameAs(first);
    nanoTime.addAndGet(Duration.ofMinutes(1).toNanos());
    Metadata second = warehouse().metadataFor(Set.of(PEOPLE));

    assertThat(table(second, PEOPLE).sensitive()).isTrue();
    assertThat(warehouse().metadata()).isSameAs(second);
  }

  @Test
  void readsTagsAgainWhenATableGainsAColumn() {
    warehouse().metadataFor(Set.of(PEOPLE));
    SNOWFLAKE.on("INFORMATION_SCHEMA.COLUMNS", rows(COLUMNS, "SALES|PEOPLE|NEW|TEXT|~|~|~|~|~"));
    SNOWFLAKE.on(TAGS, rows(TAG, "0|NEW|ADMIN|GOV|PII|yes|COLUMN"));

    warehouse().nameWasMissing();

    assertThat(table(warehouse().metadataFor(Set.of(PEOPLE)), PEOPLE).sensitive()).isTrue();
  }

  @Test
  void unreadableTagsStopAQueryEvenIfOlderOnesAreKnown() {
    warehouse().metadataFor(Set.of(PEOPLE));
    nanoTime.addAndGet(Duration.ofMinutes(10).toNanos());
    SNOWFLAKE.on(TAGS, sqlError(3001, "42501", "Insufficient privileges"));

    assertThat(refused(UNAVAILABLE, () -> warehouse().metadataFor(Set.of(PEOPLE))))
        .contains("GRANT SELECT ON TABLE \"SHOP\".\"SALES\".\"PEOPLE\"", "Insufficient privileges");
    assertThat(warehouse().metadata().tables()).hasSize(4);
  }

  @Test
  void datesAChangeByItsCommitAndOtherwiseByLastAltered() {
    String function = "SYSTEM$LAST_CHANGE_COMMIT_TIME";
    SNOWFLAKE.on("LAST_ALTERED", rows("at:fixed", "1769904000000000000"));
    SNOWFLAKE.on(function, sqlError(2, "0A000", "Unsupported feature"));
    SNOWFLAKE.once(function, rows("token:fixed", "0"));
    SNOWFLAKE.once(function, rows("token:fixed", "1767225600123000000"));

    Freshness byCommit = context().tableFreshness("people", new Cancellation());

    assertThat(byCommit.lastUpdated()).startsWith("2026-01-01T00:00:00");
    assertThat(byCommit.basis()).contains(function);
    var altered =
        new Table.Change(
            Instant.parse("2026-02-01T00:00:00Z"),
            "LAST_ALTERED, which DDL and maintenance also move");
    assertThat(warehouse().lastChange(PEOPLE)).as("without a token").contains(altered);
    assertThat(warehouse().lastChange(PEOPLE)).as("after an error").contains(altered);
  }

  @Test
  void aTagOnATableMasksTheViewOverIt() {
    SNOWFLAKE.on(tagsOf(0, "PEOPLE"), rows(TAG, "0|REACH|ADMIN|GOV|PII|yes|COLUMN"));
    SNOWFLAKE.on(tagsOf(1, "PEOPLE"), rows(TAG, "1|REACH|ADMIN|GOV|PII|yes|COLUMN"));
    SNOWFLAKE.on("FROM SHOP.SALES.CONTACTS", rows("REACH", "***"));

    QueryResult result = context().runQuery("select reach from contacts", 5, new Cancellation());

    assertThat(result.masked()).containsExactly("REACH");
    assertThat(SNOWFLAKE.sql("FROM SHOP.SALES.CONTACTS"))
        .containsExactly("SELECT '***' AS REACH FROM SHOP.SALES.CONTACTS LIMIT 6");
  }

  @ParameterizedTest
  @CsvSource({
    "util.contact_of(n), true",
    "contact_of(n), true",
    "util.upper(n), true",
    "current_role(), false",
    "snowflake.cortex.sentiment(n), false"
  })
  void masksAViewThatCallsAFunctionWhichIsNeitherListedNorBuiltIn(String call, boolean masked) {
    SNOWFLAKE.on("SHOW VIEWS", rows(VIEWS, "SALES|CONTACTS|select " + call + " from raw.latest"));
    SNOWFLAKE.on("SHOW DYNAMIC TABLES", rows(VIEWS, "RAW|LATEST|select 1 as id"));
    SNOWFLAKE.on("SHOW FUNCTIONS", rows("name is_builtin", "CURRENT_ROLE|Y", "CONTACT_OF|N"));

    assertThat(maskedInContacts()).hasSize(masked ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "WITH ROW ACCESS POLICY #unknown_policy, 1",
    "COMMENT = 'Has no ROW ACCESS POLICY yet', 0"
  })
  void aViewWarnsOfARowAccessPolicyBeneathIt(String clause, int warnings) {
    SNOWFLAKE.on("GET_DDL", rows("i:fixed ddl", "1|create table T (ID NUMBER) " + clause));
    SNOWFLAKE.on("FROM SHOP.SALES.CONTACTS", rows("N:fixed", "1"));

    assertThat(
            context().runQuery("select count(*) from contacts", 5, new Cancellation()).warnings())
        .hasSize(warnings)
        .allMatch(warning -> warning.code().equals("row_security"));
    assertThat(SNOWFLAKE.sql("GET_DDL")).hasSize(1);
  }

  @Test
  void tracesThroughAKeyInASchemaThatIsNotServed() {
    SNOWFLAKE.on("SHOW VIEWS", rows(VIEWS, "SALES|CONTACTS|select id from raw.latest"));
    SNOWFLAKE.on(
        "SHOW IMPORTED KEYS IN DATABASE",
        rows(FOREIGN_KEYS, "SHOP|SALES|PEOPLE|REACH|RAW|LATEST|ID|FK|1"));
    SNOWFLAKE.on(tagsOf(2, "PEOPLE"), rows(TAG, "2|REACH|ADMIN|GOV|PII|yes|COLUMN"));

    assertThat(maskedInContacts()).containsExactly("REACH");
  }

  @Test
  void onlyTheLogNamesASourceWhoseTagsAreUnreadable() {
    SNOWFLAKE.on("SHOW VIEWS", rows(VIEWS, "SALES|CONTACTS|select id from raw.latest"));
    SNOWFLAKE.on(TAGS, sqlError(2003, "42S02", "Table SHOP.RAW.LATEST is not authorized."));

    String log =
        logOf(
            () ->
                assertThat(refused(UNAVAILABLE, () -> maskedInContacts()))
                    .contains("GRANT SELECT ON TABLE")
                    .doesNotContain("RAW", "LATEST"));

    assertThat(log).contains("GRANT SELECT ON TABLE", "SHOP.RAW.LATEST");
  }

  @Test
  void noDataIsReadWhileTagsAreUnreadable() {
    SNOWFLAKE.on(TAGS, sqlError(3001, "42501", "Insufficient privileges"));

    refused(UNAVAILABLE, () -> context().sampleRows("people", 5, new Cancellation()));

    assertThat(SNOWFLAKE.sql("FROM SHOP.SALES.PEOPLE")).isEmpty();
  }

  @Test
  void findsWritesThatTheRoleInherits() {
    SNOWFLAKE.on(
        "GRANTS TO ROLE \"ANALYST\"", rows(GRANTS, "SELECT|TABLE|SHOP.RAW.A", "USAGE|ROLE|LOADER"));
    SNOWFLAKE.on(
        "GRANTS TO ROLE \"PUBLIC\"",
        rows(GRANTS, "USAGE|DATABASE_ROLE|SNOWFLAKE.CORE_VIEWER", "CREATE TABLE|SCHEMA|SHOP.RAW"));
    SNOWFLAKE.on("GRANTS TO ROLE LOADER", rows(GRANTS, "INSERT|TABLE|SHOP.RAW.A"));

    assertThat(warehouse().excessPrivileges())
        .containsExactly(
            "ROLE \"PUBLIC\" has CREATE TABLE on SCHEMA SHOP.RAW.",
            "ROLE LOADER has INSERT on TABLE SHOP.RAW.A.");
  }

  @Test
  void writesARoleThatReadsOnlyTheServedSchemas() {

    assertThat(warehouse().readOnlyRoleSql().orElseThrow())
        .contains("GRANT USAGE ON WAREHOUSE \"SMALL\" TO ROLE CONTEXT_READER;")
        .contains("GRANT SELECT ON FUTURE VIEWS IN SCHEMA \"SHOP\".\"SALES\" TO")
        .contains("GRANT MONITOR ON ALL DYNAMIC TABLES IN SCHEMA \"SHOP\".\"SALES\" TO")
        .contains("GRANT MONITOR ON FUTURE DYNAMIC TABLES IN SCHEMA \"SHOP\".\"SALES\" TO")
        .doesNotContain("RAW");
  }

  private List<String> maskedInContacts() {
    SNOWFLAKE.on("FROM SHOP.SALES.CONTACTS", rows("REACH A"));
    return context()
        .runQuery("select reach, upper('a') as a from contacts", 5, new Cancellation())
        .masked();
  }

  private static String tagsOf(int number, String table) {
    return ("SELECT %s, COLUMN_NAME, TAG_DATABASE, TAG_SCHEMA, TAG_NAME, TAG_VALUE, \"LEVEL\" FROM"
            + " TABLE(\"SHOP\".INFORMATION_SCHEMA.%s('\"SHOP\".\"SALES\".\"%s\"'")
        .formatted(number, TAGS, table);
  }

  private static Table table(Metadata metadata, TableName name) {
    return metadata.tables().stream().filter(t -> t.name().equals(name)).findFirst().orElseThrow();
  }

  @Test
  void theTimeZoneIsTheAccounts() {
    SNOWFLAKE.on("'TIMEZONE' IN ACCOUNT", rows("key value", "TIMEZONE|America/Los_Angeles"));

    assertThat(warehouse().timeZone()).contains("America/Los_Angeles");
  }
}
