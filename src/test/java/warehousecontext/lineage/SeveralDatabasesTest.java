package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/** Two databases that each have {@code ERP.ORDERS}, on a connection to {@code ANALYTICS}. */
class SeveralDatabasesTest {
  private static final SchemaName MARTS = SchemaName.own("MARTS");
  private static final SchemaName OWN_ERP = SchemaName.own("ERP");
  private static final SchemaName RAW_ERP = new SchemaName("RAW", "ERP");
  private static final SchemaName RAW_STAGE = new SchemaName("RAW", "STAGE");
  private static final String YAML =
      """
      tables:
        raw.erp.orders:
          grain: id
          freshness_column: id
          columns: { memo: { pii: true } }
          metrics: { gross: { sql: sum(id), description: Gross. } }
      """;
  private static final List<Table> TABLES =
      List.of(
          table(OWN_ERP.table("ORDERS")).build(),
          table(RAW_ERP.table("ORDERS")).build(),
          view(RAW_STAGE.table("NEARBY"), "erp.orders"),
          view(MARTS.table("OF_RAW"), "raw.stage.nearby"),
          view(MARTS.table("OF_OWN"), "erp.orders"));

  @ParameterizedTest
  @CsvSource({
    "erp.orders, ERP.ORDERS, false",
    "analytics.erp.orders, ERP.ORDERS, false",
    "raw.erp.orders, RAW.ERP.ORDERS, true",
    "of_own, MARTS.OF_OWN, false",
    "of_raw, MARTS.OF_RAW, true"
  })
  void eachNameReadsItsOwnDatabaseUnderItsOwnFlags(String written, String read, boolean masked) {
    GuardedQuery query = guard(MARTS, OWN_ERP, RAW_ERP).check("SELECT memo FROM " + written, 9);

    assertThat(query.tables()).extracting(TableName::toString).containsExactly(read);
    assertThat(query.outputs().get(0).masked()).isEqualTo(masked);
  }

  @Test
  void namesakesAreJoinedByTheirFullNames() {
    String sql =
        "SELECT raw.erp.orders.memo, analytics.erp.orders.memo FROM raw.erp.orders"
            + " JOIN erp.orders ON raw.erp.orders.id = analytics.erp.orders.id";
    GuardedQuery query = guard(OWN_ERP, RAW_ERP).check(sql, 9);

    assertThat(query.outputs())
        .extracting(GuardedQuery.Output::masked)
        .containsExactly(true, false);
    assertThat(query.sql().replace("\"", "")).contains("RAW.ERP.ORDERS", "ANALYTICS.ERP.ORDERS");
  }

  @Test
  void anUnservedDatabaseIsTracedButNotRead() {
    Tracer tracer = tracer(MARTS, OWN_ERP);
    Guard guard = new Guard(tracer.catalog());

    assertThat(tracer.parents(RAW_STAGE.table("NEARBY"))).containsExactly(RAW_ERP.table("ORDERS"));
    assertThat(guard.check("SELECT memo FROM of_raw", 9).outputs().get(0).masked()).isTrue();
    assertThatThrownBy(() -> guard.check("SELECT id FROM raw.erp.orders", 9))
        .hasMessageStartingWith("There is no table");
    assertThat(guard.latest(tracer.catalog().table(RAW_ERP.table("ORDERS")).orElseThrow()).tables())
        .containsExactly(RAW_ERP.table("ORDERS"));
  }

  @Test
  void everyShownNameFindsItsTableWhicheverSchemaIsFirst() {
    for (Tracer tracer :
        List.of(tracer(MARTS, OWN_ERP, RAW_ERP), tracer(RAW_ERP, OWN_ERP, MARTS))) {
      Catalog catalog = tracer.catalog();
      for (Table table : catalog.tables()) {
        String shown = catalog.displayName(table.name());

        assertThat(catalog.lookup(shown)).contains(table);
        assertThat(new Guard(catalog).check("SELECT id FROM " + shown, 9).tables())
            .containsExactly(table.name());
      }
    }
  }

  @Test
  void aMetricIsPlannedOnItsOwnDatabase() {
    String sql = "SELECT raw.erp.orders.id, MEASURE(gross) FROM metrics() GROUP BY 1";

    assertThat(guard(OWN_ERP, RAW_ERP).check(sql, 9).tables())
        .containsExactly(RAW_ERP.table("ORDERS"));
  }

  private static Guard guard(SchemaName... served) {
    return new Guard(tracer(served).catalog());
  }

  private static Tracer tracer(SchemaName... served) {
    Metadata metadata =
        new Metadata("ANALYTICS", List.of(served), TABLES, Set.of(), Set.of(), Additions.NONE);
    return Tracer.of(
        Catalog.merge(
            metadata,
            Dialect.named("snowflake"),
            List.of(CatalogFile.parse("catalog.yaml", YAML)),
            true));
  }

  private static Table view(TableName name, String source) {
    return table(name).kind(Table.Kind.VIEW).viewSql("SELECT id, memo FROM " + source).build();
  }

  private static TableBuilder table(TableName name) {
    return Table.builder(name).column("ID", "NUMBER").column("MEMO", "TEXT");
  }
}
