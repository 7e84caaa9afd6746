package warehousecontext.catalog.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Definition;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Shop;
import warehousecontext.catalog.Status;
import warehousecontext.catalog.Table;

class SearchTest {
  private final Catalog shop =
      Shop.with(
          """
          definitions:
            margin: Net revenue less cost.
            net revenue: Paid orders only.
            churn: No order for a year.
          tables:
            customers:
              synonyms: [clients]
              columns: { tier: { description: Café loyalty level. }, Tax Code: { hidden: true } }
            orders:
              description: One row per purchase by a customer.
              columns: { status: { values: { H: On credit hold } } }
              metrics: { revenue: { sql: sum(amount) } }
            payroll: { hidden: true }
          """);

  @ParameterizedTest
  @CsvSource({
    "client, customers",
    "CUSTOMER, customers",
    "cust, customers",
    "custmers, customers",
    "cutsomers, customers",
    "ordrs, orders",
    "order, orders",
    "orderItems, order_items",
    "quantities, order_items",
    "cafe, customers",
    "credit hold, orders",
    "revenue, orders",
    "What did we purchase?, orders",
    "sales regions, targets"
  })
  void theTableMeantComesFirst(String words, String table) {
    assertThat(found(shop, words)).first().isEqualTo(table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"payroll", "payrol", "salary", "tax", "reviews", "", "*:(", "zebra"})
  void nothingHiddenOrAbsentIsFound(String words) {
    assertThat(found(shop, words)).isEmpty();
  }

  @Test
  void amongEqualMatchesCertifiedLeadAndDeprecatedTrail() {
    Metadata metadata =
        Metadata.of(
            "db",
            "main",
            Shop.table("main", "a_revenue", "id").status(Status.DEPRECATED).build(),
            Shop.table("main", "b_revenue", "id").build(),
            Shop.table("main", "c_daily_revenue", "id", "day", "region")
                .description("A long description that must not count against it.")
                .status(Status.CERTIFIED)
                .build());

    assertThat(found(Catalog.of(metadata, Shop.DUCKDB), "revenue"))
        .containsExactly("c_daily_revenue", "b_revenue", "a_revenue");
  }

  @Test
  void aWordIsFoundInsideANameThatRunsWordsTogether() {
    Metadata metadata = Metadata.of("db", "main", Shop.table("main", "sbcustomer", "id").build());

    assertThat(found(Catalog.of(metadata, Shop.DUCKDB), "customers")).containsExactly("sbcustomer");
  }

  @ParameterizedTest
  @CsvSource({
    "price, price_list sbdailyprice",
    "stock prices, price_list sbdailyprice",
    "daily, sbdailyprice",
    "rate, interestrates"
  })
  void aWordInsideANameIsFoundWhateverItsStemAndRanksBelowAWholeWord(String words, String tables) {
    Metadata metadata =
        Metadata.of(
            "db",
            "main",
            Shop.table("main", "sbdailyprice", "id").build(),
            Shop.table("main", "interestrates", "id").build(),
            Shop.table("main", "price_list", "id").build());

    assertThat(found(Catalog.of(metadata, Shop.DUCKDB), words)).containsExactly(tables.split(" "));
  }

  @Test
  void theLabelsOfAPersonalEnumAreNotSearchable() {
    Column faith = Column.of("f", "ENUM").withValues(List.of("quaker")).withPii(PiiKind.DECLARED);
    Metadata metadata = Metadata.of("db", "main", Table.builder("main", "t").column(faith).build());

    assertThat(found(Catalog.of(metadata, Shop.DUCKDB), "quaker")).isEmpty();
  }

  @Test
  void columnsRankByNameBeforeDescription() {
    assertThat(new Search.Columns("loyalty name tax").in(Shop.get(shop, "customers")).all())
        .extracting(Column::name)
        .containsExactly("name", "tier");
  }

  @Test
  void definitionsRankByTermBeforeMeaning() {
    assertThat(new Search(shop).definitions("net revenues"))
        .extracting(Definition::term)
        .containsExactly("net revenue", "margin");
  }

  @Test
  void aDefinitionThatSharesOnlyAStrayWordOfItsMeaningIsLeftOut() {
    assertThat(new Search(shop).definitions("margin on orders by region"))
        .extracting(Definition::term)
        .containsExactly("margin");
    assertThat(new Search(shop).definitions("paid orders"))
        .extracting(Definition::term)
        .startsWith("net revenue");
  }

  private static List<String> found(Catalog catalog, String words) {
    return new Search(catalog)
        .tables(words).all().stream().map(table -> table.name().name()).toList();
  }
}
