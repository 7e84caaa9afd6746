package warehousecontext.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.main;

import java.util.List;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Lineage.Edge;
import warehousecontext.catalog.Lineage.Step;
import warehousecontext.lineage.Tracer;

class LineageTest {
  private final Catalog catalog =
      Shop.with(
          """
          tables:
            order_items: { upstream: [orders] }
            orders: { upstream: [payroll, hr.reviews] }
            payroll: { hidden: true, upstream: [customers] }
          """);

  private static Lineage lineage(Catalog catalog) {
    return new Lineage(catalog, Tracer.of(catalog));
  }

  @Test
  void nearestComeFirstAndHiddenTablesAreLookedThrough() {
    assertThat(lineage(catalog).upstream(main("order_items"), 3))
        .containsExactly(
            new Step(main("orders"), 1, List.of(new Edge(main("orders"), main("order_items")))),
            new Step(main("customers"), 2, List.of(new Edge(main("customers"), main("orders")))));
  }

  @Test
  void theWalkStopsAtTheDepthAsked() {
    assertThat(lineage(catalog).downstream(main("customers"), 1))
        .extracting(Step::table)
        .containsExactly(main("orders"));
  }

  @Test
  void aCycleEndsAndLeavesOutTheTableItself() {
    Catalog cycle =
        Shop.with(
            "tables: { orders: { upstream: [customers] }, customers: { upstream: [orders] } }");

    assertThat(lineage(cycle).upstream(main("orders"), Integer.MAX_VALUE))
        .extracting(Step::table)
        .containsExactly(main("customers"));
  }
}
