package warehousecontext.catalog.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.catalog.Shop.main;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.CatalogException;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;

class DbtManifestTest {
  private static final String RESULTS =
      """
      {"metadata": {"generated_at": "2025-03-01T10:00:00.5Z"}, "results": [
        {"unique_id": "model.shop.orders.v2", "status": "error", "message": "bad ann@shop.example"},
        {"unique_id": "test.shop.pair", "status": "fail"},
        {"unique_id": "test.shop.codes", "status": "pass"},
        {"unique_id": "model.shop.signups", "status": "success",
         "timing": [{"completed_at": "2025-03-01T09:00:00Z"}]}
      ], "args": {"which": "COMMAND"}}
      """;

  @TempDir Path folder;
  private Path manifest;
  private String yaml = "tables: {}";
  private final List<Table> warehouse =
      new ArrayList<>(
          List.of(
              table("main", "customers", "id", "email", "created_at"),
              table("main", "orders", "id", "customer_id", "buyer", "nickname", "status", "amount"),
              table("main", "orders_v1", "id", "customer_id"),
              table("main", "signups", "a", "b", "c", "d", "e")));

  @BeforeEach
  void copyManifest() throws IOException {
    manifest = folder.resolve("manifest.json");
    try (InputStream in = getClass().getResourceAsStream("manifest.json")) {
      Files.copy(in, manifest);
    }
  }

  @Test
  void aSourceGivesItsDescriptionsOwnerAndFreshness() {
    Table customers = get("customers");

    assertThat(customers)
        .extracting(
            table -> table.meaning().description(),
            table -> table.meaning().owner(),
            table -> table.recency().freshnessSql(),
            table -> table.recency().expectedFreshnessHours())
        .containsExactly("People.", "crm", "created_at::timestamp", 48.0);
    assertThat(customers.columns().get(1).description()).isEqualTo("Where receipts go.");
  }

  @Test
  void aModelFromAnotherTargetMatchesByNameAndWinsOverASourceOfThatName() {
    assertThat(get("orders"))
        .extracting(
            table -> table.meaning().description(), table -> table.meaning().owner(), Table::grain)
        .containsExactly("Orders.", "finance", List.of("id"));
    assertThat(get("signups").meaning().description()).isEqualTo("Comment.");
    assertThat(get("signups").sources().dbt().relations())
        .isEqualTo(Map.of(new TableName("dev", "orders"), main("orders")));
  }

  @Test
  void anAmbiguousNameDescribesNothingButItsFlagsStillMask() {
    warehouse.add(table("sales", "orders", "id"));

    assertThat(get("orders").meaning().description()).isEqualTo("Comment.");
    assertThat(masked("orders")).containsExactly("buyer");
    assertThat(merge().unmatched()).anyMatch(line -> line.contains("may be sales.orders"));
  }

  @Test
  void theCatalogFileWinsOverDbt() {
    yaml = "tables: { orders: { owner: sales, grain: buyer, upstream: [signups] } }";
    Table orders = get("orders");

    assertThat(orders)
        .extracting(
            table -> table.meaning().description(),
            table -> table.meaning().owner(),
            table -> table.sources().upstream())
        .containsExactly("Orders.", "sales", List.of(main("signups")));
    assertThat(orders.uniqueOn(List.of("id"))).isFalse();
  }

  @Test
  void everyWayToFlagAColumnMasksItForGood() {
    yaml = "tables: { signups: { pii: false } }";

    assertThat(masked("signups")).containsExactly("a", "b", "c", "d");
  }

  @Test
  void aFlagOnAMissingColumnIsReportedAndWithholdsNothing() {
    assertThat(merge().unmatched()).singleElement().asString().contains("'dropped'");
    assertThat(get("signups").restrictions().withheld()).isNull();
  }

  @Test
  void lineageAndPiiPassThroughAncestorsThatHaveNoTable() {
    Table orders = get("orders");

    assertThat(orders.sources().upstream()).containsExactly(main("customers"));
    assertThat(masked("orders")).containsExactly("buyer", "nickname");
    assertThat(orders.restrictions().piiTags()).containsExactly("dbt model.shop.orders.v2");
    assertThat(orders.sources().dbt().compiledSql()).isEqualTo("select 1");
    assertThat(orders.sources().dbt().ephemerals())
        .containsExactly(
            new DbtModel.Ephemeral(
                "__dbt__cte__between", "select * from main.customers", Set.of("nickname")));
    assertThat(orders.sources().dbt().absent())
        .isEqualTo(Map.of(new TableName("erp", "orders"), Set.of("buyer")));
  }

  @Test
  void testsOfWholeColumnsGiveKeysJoinsAndCodes() {
    Table orders = get("orders");

    assertThat(orders.keys()).containsExactlyInAnyOrder(List.of("id"), List.of("buyer", "status"));
    assertThat(orders.foreignKeys())
        .containsExactly(ForeignKey.of("customer_id", main("customers"), "id"));
    assertThat(orders.column("status").orElseThrow().values().keySet())
        .containsExactly("open", "7");
  }

  @Test
  void constraintsGiveKeysAndJoins() {
    assertThat(get("orders_v1").grain()).containsExactly("id");
    assertThat(get("orders_v1").foreignKeys())
        .containsExactly(ForeignKey.of("customer_id", main("customers"), "id"));
    assertThat(get("signups").foreignKeys())
        .containsExactly(ForeignKey.of("e", main("orders_v1"), "id"));
  }

  @Test
  void aPastDeprecationPointsToTheLatestVersionAndAFutureOneIsANote() {
    assertThat(get("orders_v1"))
        .extracting(
            table -> table.meaning().status(),
            table -> table.meaning().useInstead(),
            table -> table.meaning().owner())
        .containsExactly(Status.DEPRECATED, "orders", "sales@shop.example");
    assertThat(get("orders").meaning().status()).isNull();
    assertThat(get("orders").meaning().notes())
        .containsExactly("dbt deprecates this table on 2999-01-01.");
  }

  @Test
  void onlyPlainAggregatesBecomeMetrics() {
    assertThat(get("orders").meaning().metrics())
        .containsExactlyInAnyOrder(
            new Metric("amount", "sum(amount)", "Gross."),
            new Metric("customers", "count(DISTINCT customer_id)", null),
            new Metric("largest", "max(amount)", null));
  }

  @Test
  void aFailedBuildOrTestShowsWithoutItsMessageAndABrokenKeyIsDropped() throws IOException {
    Files.writeString(folder.resolve("run_results.json"), RESULTS.replace("COMMAND", "build"));
    Table orders = get("orders");

    assertThat(orders.meaning().notes())
        .endsWith(
            "The last dbt build failed with an error at 2025-03-01T10:00:00Z.",
            "The dbt test unique_orders_buyer_status failed at 2025-03-01T10:00:00Z.");
    assertThat(orders.keys()).containsExactly(List.of("id"));
    assertThat(get("signups").recency().lastChanged().at())
        .isEqualTo(Instant.parse("2025-03-01T09:00:00Z"));
  }

  @Test
  void aFailedTestNeverNamesAHiddenColumn() throws IOException {
    Files.writeString(folder.resolve("run_results.json"), RESULTS.replace("COMMAND", "test"));
    yaml = "tables: { orders: { columns: { buyer: { hidden: true } } } }";

    assertThat(get("orders").meaning().notes())
        .endsWith("A dbt test failed at 2025-03-01T10:00:00Z.");
  }

  @Test
  void generatingDocsSaysNothingAboutBuilds() throws IOException {
    Files.writeString(folder.resolve("run_results.json"), RESULTS.replace("COMMAND", "generate"));

    assertThat(get("orders").meaning().notes()).hasSize(1);
    assertThat(get("signups").recency().lastChanged()).isNull();
  }

  @Test
  void aFreshnessCheckDatesItsSource() throws IOException {
    Files.writeString(
        folder.resolve("sources.json"),
        """
        \uFEFF{"results": [{"unique_id": "source.shop.crm.people", "status": "warn",
          "max_loaded_at": "2025-02-01T12:00:00+02:00", "max_loaded_at_time_ago_in_s": NaN}]}
        """);
    Table customers = get("customers");

    assertThat(customers.recency().lastChanged().at())
        .isEqualTo(Instant.parse("2025-02-01T10:00:00Z"));
    assertThat(customers.meaning().notes())
        .containsExactly("The last dbt freshness check failed with a warning.");
  }

  @Test
  void aManifestThatMatchesNothingIsReported() {
    warehouse.clear();

    assertThat(merge().unmatched()).singleElement().asString().contains("no model or source");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | is empty
          {"nodes": {"a": | line 1: not valid JSON
          {"macros": [ | line 1: not valid JSON
          {"nodes": null} | is not a dbt manifest
          {"metadata": {"dbt_schema_version": "x/dbt/catalog/v1.json"}} | is not a dbt manifest
          {"metadata": {"dbt_schema_version": "x/dbt/manifest/v6.json"}} | v7 (dbt 1.3) or later
          """)
  void aBadManifestIsRefusedWithItsCause(String json, String cause) throws IOException {
    Files.writeString(manifest, json);

    assertThatThrownBy(() -> DbtManifest.read(manifest))
        .isInstanceOf(CatalogException.class)
        .hasMessageContainingAll("manifest.json", cause);
  }

  @Test
  void aFolderIsToldWhichFileToName() {
    assertThatThrownBy(() -> DbtManifest.read(folder))
        .hasMessageContainingAll("is a folder", folder.resolve("manifest.json").toString());
  }

  private Catalog merge() {
    return Catalog.merge(
        new Metadata("shop", List.of("main", "sales"), warehouse, Set.of()),
        Dialect.named("duckdb"),
        List.of(DbtManifest.read(manifest), CatalogFile.parse("catalog.yaml", yaml)),
        false);
  }

  private Table get(String name) {
    return Shop.get(merge(), name);
  }

  private List<String> masked(String name) {
    return Shop.masked(merge(), name);
  }

  private static Table table(String schema, String name, String... columns) {
    return Shop.table(schema, name, columns).description("Comment.").build();
  }
}
