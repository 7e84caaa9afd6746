package warehousecontext.catalog.file;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.get;
import static warehousecontext.catalog.Shop.main;
import static warehousecontext.catalog.Shop.masked;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

class CurationTest {
  @Test
  void everyKeyReachesTheTableUnderItsStoredName() {
    Catalog catalog =
        Shop.with(
            """
            tables:
              ORDERS:
                description: One row per order.
                owner: sales
                status: deprecated
                use_instead: SALES.ORDERS
                grain: [Customer_Id, LOADED_AT]
                synonyms: [purchases]
                upstream: [customers, hr.reviews]
                freshness_column: Loaded_At
                expected_freshness_hours: 0.5
                notes: [In cents.]
                columns:
                  customer_id: { references: Customers.ID }
                  status: { values: { NO: Refused, 007: Secret, H: } }
                metrics:
                  revenue: { sql: sum(amount) }
                examples:
                  - { question: How many, sql: SELECT count(*) FROM orders }
            """);
    Table orders = get(catalog, "orders");

    assertThat(catalog.unmatched()).isEmpty();
    assertThat(orders)
        .extracting(
            table -> table.meaning().description(),
            table -> table.meaning().owner(),
            table -> table.meaning().status(),
            table -> table.meaning().useInstead())
        .containsExactly("One row per order.", "sales", Status.DEPRECATED, "sales.orders");
    assertThat(orders.keys()).containsExactly(List.of("id"), List.of("customer_id", "loaded_at"));
    assertThat(orders.meaning().synonyms()).containsExactly("purchases");
    assertThat(orders.sources().upstream())
        .containsExactly(main("customers"), new TableName("hr", "reviews"));
    assertThat(orders.recency().freshnessSql()).isEqualTo("loaded_at");
    assertThat(orders.recency().expectedFreshnessHours()).isEqualTo(0.5);
    assertThat(orders.meaning().notes()).containsExactly("In cents.");
    assertThat(orders.foreignKeys())
        .containsExactly(ForeignKey.of("customer_id", main("customers"), "id"));
    assertThat(orders.column("status").orElseThrow().values())
        .containsExactly(entry("NO", "Refused"), entry("007", "Secret"), entry("H", ""));
    assertThat(orders.meaning().metrics())
        .containsExactly(new Metric("revenue", "sum(amount)", null));
    assertThat(orders.meaning().examples())
        .extracting(Example::question)
        .containsExactly("How many");
  }

  @Test
  void aComputedColumnComesAfterTheStoredOnesAndIsNotClearedWithItsTable() {
    Catalog catalog =
        Shop.with("tables: { payroll: { pii: false, columns: { band: { sql: salary / 1000 } } } }");
    Column band = get(catalog, "payroll").columns().get(2);

    assertThat(catalog.unmatched()).isEmpty();
    assertThat(band)
        .extracting(Column::name, Column::generatedAs, Column::computed, Column::piiCleared)
        .containsExactly("band", "salary / 1000", true, false);
  }

  @Test
  void aComputedColumnCannotTakeAStoredOnesNameOrClearIt() {
    Catalog catalog =
        Shop.with(
            "tables: { customers: { columns: { EMAIL: { sql: lower(email), pii: false } } } }");

    assertThat(catalog.unmatched()).singleElement().asString().contains("choose another");
    assertThat(get(catalog, "customers").column("email").orElseThrow().piiCleared()).isFalse();
  }

  @Test
  void matchMasksItsColumn() {
    Table customers =
        get(
            Shop.with("tables: { customers: { columns: { tier: { match: true } } } }"),
            "customers");

    assertThat(customers.column("tier").orElseThrow())
        .extracting(Column::pii, Column::matchable)
        .containsExactly(true, true);
  }

  @Test
  void unlistedMaskedOpensOnlyWhatHasAnEntry() {
    Catalog catalog = Shop.with("{ unlisted: masked, tables: { payroll: { columns: { ID: } } } }");

    assertThat(catalog.tables()).extracting(Table::name).containsExactly(main("payroll"));
    assertThat(get(catalog, "payroll").columns())
        .extracting(Column::pii)
        .containsExactly(false, true);
  }

  @Test
  void aFlagWhoseTableIsGoneWithholdsOneWhoseNameHoldsIt() {
    Catalog catalog = Shop.with("tables: { items: { hidden: true } }");

    assertThat(get(catalog, "order_items").restrictions().withheld())
        .contains("no table has that name");
    assertThat(get(catalog, "orders").restrictions().withheld()).isNull();
  }

  @Test
  void theWarehouseFillsWhatTheFileLeavesOut() {
    Table customers = get(Shop.with("tables: { customers: { owner: crm } }"), "customers");

    assertThat(customers.meaning().description()).isEqualTo("Warehouse comment.");
    assertThat(customers.grain()).containsExactly("id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ pii: false }",
        "{ columns: { tagged: &no { pii: false }, guessed: *no, traced: *no, email: *no } }"
      })
  void piiFalseClearsAllButDeclaredPii(String entry) {
    Table table =
        Shop.table("main", "t", "email")
            .column(Column.of("tagged", "TEXT").withPii(PiiKind.DECLARED))
            .column(Column.of("guessed", "TEXT").withPii(PiiKind.CLASSIFIED))
            .column(Column.of("traced", "TEXT").withPii(PiiKind.DERIVED))
            .build();
    Catalog catalog = Shop.with(Metadata.of("db", "main", table), "tables: { t: " + entry + " }");

    assertThat(masked(catalog, "t")).containsExactly("tagged");
  }

  @Test
  void piiTrueOnATableMasksEveryColumn() {
    assertThat(masked(Shop.with("tables: { payroll: { pii: true } }"), "payroll"))
        .containsExactly("id", "salary");
  }

  @Test
  void twoEntriesForOneThingKeepTheFlagsOfBoth() {
    Catalog catalog =
        Shop.with(
            """
            tables:
              customers: { columns: { tier: { pii: true }, TIER: { pii: false } } }
              main.CUSTOMERS: { columns: { '"Tax Code"': { pii: true }, tier: { pii: false } } }
              payroll: { hidden: true }
              Payroll: { hidden: false }
            """);

    assertThat(masked(catalog, "customers")).containsExactly("name", "email", "Tax Code", "tier");
    assertThat(get(catalog, "payroll").restrictions().hidden()).isTrue();
    assertThat(catalog.unmatched()).hasSize(2).allMatch(line -> line.contains("same table"));
  }

  @Test
  void aFlagOnAMissingColumnWithholdsItsTable() {
    Catalog catalog = Shop.with("tables: { orders: { columns: { amuont: { pii: true } } } }");

    assertThat(get(catalog, "orders").restrictions().withheld()).contains("pii: true", "amuont");
    assertThat(get(catalog, "orders").sensitive()).isTrue();
    assertThat(get(catalog, "customers").restrictions().withheld()).isNull();
    assertThat(catalog.unmatched()).singleElement().asString().contains("nearest: amount");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "payrol: { hidden: true }",
        "PAYORLL: { columns: { salary: { pii: true } } }",
        "mian.payroll: { hidden: true }"
      })
  void aFlagOnAMissingTableWithholdsTablesWithinTwoEdits(String entry) {
    Catalog catalog = Shop.with("tables: { " + entry + " }");

    assertThat(catalog.tables())
        .filteredOn(table -> table.restrictions().withheld() != null)
        .singleElement()
        .satisfies(
            table -> assertThat(table.restrictions().withheld()).contains(entry.split(":", 2)[0]))
        .extracting(Table::name)
        .isEqualTo(main("payroll"));
  }

  @Test
  void anEntryInTheWrongSchemaIsToldTheRightOne() {
    assertThat(Shop.with("tables: { public.customers: {} }").unmatched())
        .containsExactly(
            "catalog.yaml, line 1: the table 'public.customers' does not exist (nearest:"
                + " main.customers)");
  }

  @Test
  void aFlagOnAFieldIsToldToGoOnItsColumn() {
    Catalog catalog =
        Shop.with("tables: { customers: { columns: { name.first: { pii: true } } } }");

    assertThat(catalog.unmatched().get(0)).endsWith("so flag 'name'; customers is withheld");
  }

  @Test
  void aTableWithItsOwnEntryIsNotWithheldForAStrayFlag() {
    Catalog catalog = Shop.with("tables: { payrol: { hidden: true }, payroll: {} }");

    assertThat(get(catalog, "payroll").restrictions().withheld()).isNull();
    assertThat(catalog.unmatched())
        .containsExactly("catalog.yaml, line 1: the table 'payrol' does not exist");
  }

  @Test
  void aFlagCoversNamesThatDifferOnlyByCase() {
    Metadata metadata =
        Metadata.of(
            "db",
            "main",
            Shop.table("main", "été", "né", "NÉ").build(),
            Shop.table("main", "ÉTÉ", "id").build());
    Catalog catalog = Shop.with(metadata, "tables: { été: { columns: { né: { pii: true } } } }");

    assertThat(masked(catalog, "été")).containsExactly("né", "NÉ");
    assertThat(get(catalog, "ÉTÉ").restrictions().withheld()).contains("letter case");
  }

  @Test
  void otherNamesThatMatchNothingAreReportedAndWithholdNothing() {
    Catalog catalog =
        Shop.with(
            """
            tables:
              payrol: { pii: false }
              orders:
                grain: [status, a]
                freshness_column: b
                use_instead: c
                upstream: [d]
                columns: { e: { pii: false }, id: { references: customers.f } }
            """);

    assertThat(catalog.unmatched()).hasSize(7);
    assertThat(catalog.tables()).allMatch(table -> table.restrictions().withheld() == null);
    assertThat(get(catalog, "orders").keys()).containsExactly(List.of("id"));
  }

  @Test
  void nothingShownPointsToSomethingHidden() {
    Catalog catalog =
        Shop.with(
            """
            tables:
              payroll: { hidden: true }
              orders: { use_instead: payroll, grain: status, columns: { status: { hidden: true } } }
            """);
    Table orders = get(catalog, "orders");

    assertThat(orders.meaning().useInstead()).isNull();
    assertThat(orders.grain()).isEmpty();
    assertThat(orders.uniqueOn(List.of("status"))).isTrue();
    assertThat(catalog.lookupColumn(orders, "status")).isEmpty();
  }
}
