package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.Expect.refused;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.MetricView;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;

/** What the guard accepts and prints. Whether that means the same is for Spark to say. */
class DatabricksDialectTest {
  private static final String CASES = "warehousecontext.warehouse.databricks.DialectCases#";

  private static final Table EVENTS =
      Table.builder("cases", "events")
          .column("id", "int")
          .column("kind", "string")
          .column("qty", "int")
          .column("day", "date")
          .column("tags", "array<string>")
          .column("attrs", "map<string,int>")
          .column("place", "struct<city:string,zips:array<int>>")
          .column("doc", "variant")
          .build();
  private static final Table PEOPLE =
      Table.builder("cases", "people")
          .column("id", "int")
          .column(Column.of("mail", "string").withPii(PiiKind.DECLARED))
          .build();
  private static final Table SALES =
      MetricView.defined(
          Table.builder("cases", "sales")
              .kind(Table.Kind.METRIC_VIEW)
              .column("Kind", "string")
              .column("Total Qty", "bigint")
              .column(Column.of("last_mail", "string").withPii(PiiKind.DECLARED))
              .build(),
          """
          version: 1.1
          source: cases.events
          joins:
            - { name: buyer, source: SELECT * FROM people, on: source.id = buyer.id }
          dimensions:
            - { name: Kind, expr: kind }
          measures:
            - { name: Total Qty, expr: sum(source.qty) }
            - { name: last_mail, expr: "if(MEASURE(`Total Qty`) > 0, max(buyer.mail), NULL)" }
          """,
          Sql.DIALECT);

  private final Guard guard =
      new Guard(
          Catalog.of(
              new Metadata(
                  "spark_catalog",
                  List.of("cases"),
                  List.of(EVENTS, PEOPLE, SALES),
                  Set.of("quote")),
              Sql.DIALECT));

  @ParameterizedTest
  @MethodSource(CASES + "accepted")
  void acceptsOrdinarySqlAndWhatItPrintsForIt(String sql) {
    String printed = guard.check(sql, 10).sql();

    assertThat(guard.check(printed, 10).outputs()).hasSameSizeAs(guard.check(sql, 10).outputs());
  }

  @ParameterizedTest
  @MethodSource(CASES + "refused")
  void refuses(String line) {
    String[] parts = line.split(" ", 2);

    refused(Refusal.Code.valueOf(parts[0]), () -> guard.check(parts[1], 10));
  }

  @Test
  void printsStringsThatNoRuntimeOrDriverChanges() {
    assertThat(guard.check("SELECT concat(\"it's\", r'\\d \"', '$\\173x}') AS s", 10).sql())
        .isEqualTo("SELECT concat('it\\'s', '\\\\d \\\"', '$\\u007Bx}') AS s LIMIT 11");
  }

  /** Spark lacks these, so only their printing is checked. */
  @Test
  void printsPathsIntoText() {
    assertThat(guard.check("SELECT kind:items[*].sku, iff(qty > 1, 1, 0) n FROM events", 10).sql())
        .startsWith("SELECT events.kind:items[*].sku AS sku, iff(");
  }

  @Test
  void leavesAMetricViewsMeasureToTheWarehouse() {
    assertThat(guard.check("SELECT kind, MEASURE(`total qty`) n FROM sales GROUP BY ALL", 10).sql())
        .isEqualTo(
            "SELECT sales.Kind, measure(sales.`Total Qty`) AS n"
                + " FROM spark_catalog.cases.sales AS sales GROUP BY ALL LIMIT 11");
  }

  @Test
  void laterClausesNameASelectedMeasureUnlessADimensionHasThatName() {
    String rest =
        " FROM sales GROUP BY ALL HAVING MEASURE(`total qty`) > 1 ORDER BY -MEASURE(`total qty`)";

    assertThat(guard.check("SELECT kind, MEASURE(`total qty`) n" + rest, 10).sql())
        .contains("HAVING `n` > 1 ORDER BY", "`n` LIMIT");
    assertThat(guard.check("SELECT kind k, MEASURE(`total qty`) kind" + rest, 10).sql())
        .contains("HAVING measure(");
  }

  @Test
  void metricsLeavesAMetricViewsMeasureToTheWarehouse() {
    String sql = "SELECT sales.kind, MEASURE(`total qty`) FROM metrics() GROUP BY 1";
    assertThat(guard.check(sql, 10).sql()).contains("measure(sales.`Total Qty`)");
  }

  @Test
  void restatesAMetricViewAsSqlThatCanBeTraced() {
    assertThat(SALES.meaning().metrics())
        .extracting(Metric::name)
        .containsExactly("Total Qty", "last_mail");
    assertThatThrownBy(() -> guard.check(SALES.sources().viewSql(), 10))
        .hasMessageStartingWith("people.mail is personal data");
  }
}
