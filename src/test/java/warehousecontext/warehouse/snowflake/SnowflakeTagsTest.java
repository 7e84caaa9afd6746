package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static warehousecontext.guard.Refusal.Code.UNAVAILABLE;
import static warehousecontext.warehouse.Expect.refused;
import static warehousecontext.warehouse.snowflake.StandIn.TAGS;
import static warehousecontext.warehouse.snowflake.StandIn.rows;
import static warehousecontext.warehouse.snowflake.StandIn.sqlError;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.reply.TableList;
import warehousecontext.sql.TableName;

class SnowflakeTagsTest extends OnAccount {
  private static final TableName PEOPLE = new TableName("SALES", "PEOPLE");
  private static final String UNKNOWN = "#UNKNOWN_TAG='#UNKNOWN_VALUE'";
  private static final String CERTIFICATION = "SNOWFLAKE.TAGS.CERTIFICATION_STATUS";

  private Account.Relation people;

  @BeforeEach
  void describePeople() {
    people = account.table("SHOP.SALES.PEOPLE", "A B C EMAIL");
  }

  @Test
  void tellsDeclaredTagsFromTheClassifiersAndFromOthers() {
    serve(List.of(), List.of("gov.secret"));
    account.visibleTags.add("ADMIN|GOV|SECRET");
    people
        .tag("A", "ADMIN.GOV.Pii", "")
        .tag("B", "SNOWFLAKE.CORE.SEMANTIC_CATEGORY", "EMAIL")
        .tag("C", "ADMIN.GOV.SECRET", "very")
        .tag("EMAIL", "ADMIN.GOV.NOT_PII", "yes")
        .tag("EMAIL", "ADMIN.OTHER.SECRET", "yes");

    assertThat(warehouse().metadataFor(Set.of(PEOPLE)).tables().get(0).columns())
        .map(Column::piiEvidence)
        .containsExactly(
            Set.of(PiiKind.DECLARED),
            Set.of(PiiKind.CLASSIFIED),
            Set.of(PiiKind.DECLARED),
            Set.of());
  }

  @Test
  void aTagThatDeniesMasksNothingAndClearsNothing() {
    people.tag("A", PII, "False").tag("B", PII, "high").tag("EMAIL", PII, "false");

    assertThat(masked("people")).containsExactly("B", "EMAIL");
  }

  @Test
  void masksAColumnWithATagThatTheRoleCannotRead() {
    people.tag("A", "ADMIN.GOV.TEAM", "x").tag("B", "ADMIN.GOV.TEAM", "x");
    people.ddl =
        ("create or replace TABLE PEOPLE cluster by (C)(A NUMBER(9,2) WITH TAG (%1$s), \"B\" VARCHAR WITH"
                + " TAG (%1$s, %1$s), C VARCHAR COMMENT 'WITH TAG (a=b)');")
            .formatted(UNKNOWN);

    assertThat(masked("people")).containsExactly("B", "EMAIL");
  }

  @ParameterizedTest
  @CsvSource({"TABLE, EMAIL", "SCHEMA, A B C EMAIL", "DATABASE, A B C EMAIL"})
  void aTagOnTheWholeTableMasksAllOfItUnlessTheRoleCanReadIt(String levelOfSeenTag, String masked) {
    people.tag("ADMIN.GOV.TEAM", "x").tags.replaceAll(tag -> tag.replace("TABLE", levelOfSeenTag));
    people.ddl = "create table PEOPLE (A TEXT) WITH TAG (" + UNKNOWN + ")";

    assertThat(masked("people")).containsExactly(masked.split(" "));
  }

  @Test
  void aViewOrDynamicTableWhoseSqlIsKeptBackIsMaskedWhole() {
    account.view("SHOP.SALES.SECURE", "CONTACT N", "~");
    account.view("SHOP.SALES.ABOVE", "X ONE", "select contact, 1 from secure");
    account.table("SHOP.SALES.LATEST", "CONTACT").dynamic = true;

    assertThat(query("select contact, n from secure", 2).masked()).containsExactly("CONTACT", "N");
    assertThat(masked("above")).containsExactly("X");
    assertThat(masked("latest")).containsExactly("CONTACT");
    assertThat(masked("people")).containsExactly("EMAIL");
  }

  @Test
  void theCatalogOpensASecureViewByItsParentsOrByAFlag() {
    account.view("SHOP.SALES.SECURE", "A EMAIL CONTACT", "~");
    account.view("SHOP.SALES.CLEARED", "A", "~");
    Layer catalog =
        CatalogFile.parse(
            "catalog.yaml", "tables: {secure: {upstream: [people]}, cleared: {pii: false}}");
    layers.add(() -> catalog);

    assertThat(masked("secure")).containsExactly("EMAIL", "CONTACT");
    assertThat(masked("cleared")).isEmpty();
  }

  @Test
  void aViewWhoseDdlIsRefusedCostsItsSourceNothing() {
    account.view("SHOP.SALES.V", "A", "select a from people");
    people.ddl = "create table PEOPLE (A VARCHAR WITH TAG (" + UNKNOWN + "))";
    SNOWFLAKE.on("GET_DDL('TABLE', '\"SHOP\".\"SALES\".\"V\"", sqlError(2003, "02000", "No"));

    assertThat(masked("v")).containsExactly("A");
  }

  @Test
  void aTagOnAViewThatWasNeverUsedMasksItsOriginalAndTheOtherCopies() {
    account.view("SHOP.SALES.LOUD", "X Y", "select upper(a), upper(b) from people");
    account.view("SHOP.STAGE.V1", "K", "select a from sales.people");
    account.view("SHOP.STAGE.V2", "L", "select k from v1").tag("L", PII, "email");
    account.view("SHOP.STAGE.TOTAL", "N", "select count(a) from sales.people");

    assertThat(query("select x, y from loud", 2).masked()).containsExactly("X");
    assertThat(query("select a, b from people", 2).masked()).containsExactly("A");
    assertThat(SNOWFLAKE.sql(TAGS)).noneMatch(sql -> sql.contains("TOTAL"));
  }

  @Test
  void aBrokenCopyStopsOnlyItsOwnQueries() {
    account.view("SHOP.SALES.BROKEN", "K", "select b from people");
    account.view("SHOP.SALES.TAGGED", "K", "select a from people").tag("K", PII, "email");
    SNOWFLAKE.on(
        TAGS + "('\"SHOP\".\"SALES\".\"BROKEN",
        sqlError(2037, "42601", "Failure during expansion"));

    assertThat(logOf(() -> assertThat(masked("people")).containsExactly("A", "EMAIL")))
        .contains("BROKEN");
    refused(UNAVAILABLE, () -> query("select k from broken", 1));
  }

  @Test
  void notesAColumnWithAMaskingPolicy() {
    people.ddl = "create table PEOPLE (A TEXT, B TEXT WITH MASKING POLICY #UNKNOWN_POLICY)";

    assertThat(
            warehouse()
                .metadataFor(Set.of(PEOPLE))
                .tables()
                .get(0)
                .restrictions()
                .maskedByWarehouse())
        .containsExactly("B");
  }

  @Test
  void aNamedTagThatTheRoleCannotSeeStopsQueriesUntilItIsGranted() {
    serve(List.of(), List.of("gov.secret"));

    assertThat(context().listTables(null, 10, 0).total()).isOne();
    assertThat(refused(UNAVAILABLE, () -> query("select a from people", 1)))
        .contains("--pii-tag gov.secret", "GRANT USAGE ON DATABASE");
    assertThat(warehouse().missingPrivileges()).singleElement().asString().contains("gov.secret");
    assertThat(SNOWFLAKE.sql("LIMIT 6")).isEmpty();

    account.visibleTags.add("ADMIN|GOV|SECRET");
    people.tag("A", "ADMIN.GOV.SECRET", "yes");
    nanoTime.addAndGet(Duration.ofSeconds(61).toNanos());

    assertThat(query("select a from people", 1).masked()).containsExactly("A");
  }

  @Test
  void saysOnceThatNoPiiTagIsSeen() {
    account.visibleTags.clear();

    assertThat(logOf(warehouse()::metadata)).contains("sees no tag named pii", "GRANT USAGE");
    assertThat(logOf(warehouse()::nameWasMissing)).isEmpty();
    assertThat(warehouse().readOnlyRoleSql().orElseThrow())
        .contains("-- GRANT USAGE ON SCHEMA <the tag's");
  }

  @Test
  void listsTheStatusThatSnowflakesOwnTagGives() {
    people.tag(CERTIFICATION, "CERTIFIED").tag("SNOWFLAKE.CORE.CERTIFICATION_STATUS", "DEPRECATED");
    account.table("SHOP.SALES.OLD", "A").tag("SNOWFLAKE.CORE.CERTIFICATION_STATUS", "DEPRECATED");
    account.table("SHOP.SALES.NEW", "A").tag(CERTIFICATION, "DRAFT");
    account.table("SHOP.SALES.OURS", "A").tag("ADMIN.GOV.CERTIFICATION_STATUS", "CERTIFIED");

    assertThat(context().listTables(null, 10, 0).tables())
        .extracting(TableList.Entry::table, TableList.Entry::status)
        .containsExactlyInAnyOrder(
            tuple("PEOPLE", "certified"),
            tuple("OLD", "deprecated"),
            tuple("NEW", null),
            tuple("OURS", null));
  }

  @Test
  void aLargeListTakesItsStatusFromTheAccountAndAQueryFromItsTable() {
    IntStream.range(0, 50).forEach(table -> account.table("SHOP.SALES.T" + table, "A"));
    people.tag(CERTIFICATION, "DEPRECATED");
    SNOWFLAKE.on(
        "ACCOUNT_USAGE",
        rows("D S N TD TS T V", "SHOP|SALES|PEOPLE|SNOWFLAKE|TAGS|CERTIFICATION_STATUS|CERTIFIED"));

    assertThat(context().listTables("people", 1, 0).tables().get(0).status())
        .isEqualTo("certified");
    assertThat(SNOWFLAKE.sql(TAGS)).isEmpty();
    assertThat(query("select a from people", 1).warnings())
        .anyMatch(w -> w.code().equals("deprecated"));
  }
}
