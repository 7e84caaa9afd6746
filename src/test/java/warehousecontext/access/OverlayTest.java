package warehousecontext.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Ungranted;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.catalog.file.OverlayFile;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Json;
import warehousecontext.guard.Refusal;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;

/** What the catalog opens for everyone does not undo what a role's overlay closes. */
class OverlayTest {
  private static final String SCRIPT =
      """
      CREATE TABLE pay AS SELECT 1 AS id, 900 AS gross, 'k' AS badge, 'a@b.example' AS email;
      CREATE VIEW report AS SELECT id, gross * 2 AS twice, gross AS copy FROM pay;
      CREATE VIEW summary AS SELECT twice + 1 AS total FROM report;
      CREATE TABLE staff AS SELECT 1 AS id, 7 AS floor;
      CREATE VIEW paid AS FROM staff WHERE id IN (SELECT id FROM pay);
      CREATE VIEW floors AS SELECT floor FROM staff SEMI JOIN paid USING (id);
      """;
  private static final Layer CATALOG =
      CatalogFile.parse(
          "catalog.yaml",
          """
          tables:
            pay:
              columns:
                gross: { pii: false }
                badge: { match: true }
                band: { sql: gross // 100, pii: false }
                letters: { sql: length(email), pii: false }
            report: { pii: false }
            summary: { pii: false }
          """);

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;

  @BeforeAll
  static void open() throws SQLException {
    warehouse = TestWarehouse.of(folder, SCRIPT);
  }

  private static WarehouseContext context(Layer catalog, Layer role) {
    return TestWarehouse.context(warehouse, catalog, role);
  }

  private static Layer overlay(String text) throws IOException {
    return OverlayFile.read(Files.writeString(folder.resolve("role.yaml"), text));
  }

  private static String answer(String overlay, String sql) throws IOException {
    return context(CATALOG, overlay(overlay))
        .runQuery(sql, 10, new Cancellation())
        .rows()
        .toString();
  }

  private static String described(Layer catalog, Layer role) {
    return Json.write(
        context(catalog, role).describeTable("pay", null, 0, List.of(), new Cancellation()));
  }

  @Test
  void itsOwnTextIsShownWhateverItNames() throws IOException {
    Layer role =
        overlay(
            """
            definitions: { net: After tax. }
            tables:
              summary: { hidden: true }
              pay: { owner: Payroll, notes: [Ask for the summary.], columns: { id: { values: [1] } } }
            """);

    assertThat(described(CATALOG, role)).contains("Payroll", "Ask for the summary.");
  }

  @Test
  void aRoleWithItsOwnSignInIsNotToldOfWhatTheWarehouseDoesNotShowIt() {
    Layer catalog =
        CatalogFile.parse(
            "catalog.yaml",
            """
            tables:
              bonuses: { description: Granted to few. }
              pay:
                description: Without bonuses.
                use_instead: wages
                notes: [Monthly.]
                columns: { tax: { description: Granted to few. } }
                metrics: { withheld: { sql: sum(tax) } }
                examples: [{ question: Extras, sql: SELECT * FROM bonuses }]
            """);
    String[] lacking = {"bonuses", "wages", "tax"};

    assertThat(described(catalog, draft -> {})).contains(lacking);
    assertThat(described(catalog, new Ungranted())).contains("Monthly").doesNotContain(lacking);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables: {}                                      | gross, band, letters FROM pay | [[900, 9, 11]]
          tables: {pay: {columns: {gross: {pii: true}}}}  | gross, band, letters FROM pay | [[***, ***, 11]]
          tables: {pay: {columns: {gross: {pii: true}}}}  | id, twice FROM report         | [[1, ***]]
          tables: {pay: {columns: {gross: {hidden: yes}}}} | total FROM summary           | [[***]]
          tables: {pay: {hidden: true}}                   | total FROM summary            | [[***]]
          tables: {pay: {hidden: true}}                   | id, floor FROM paid           | [[***, ***]]
          tables: {pay: {hidden: true}}                   | floor FROM floors             | [[***]]
          tables: {pay: {hidden: true}}                   | id, floor FROM staff          | [[1, 7]]
          tables: {pay: {columns: {gross: {hidden: yes}}}} | id, floor FROM paid          | [[1, 7]]
          tables: {pay: {columns: {gros: {pii: true}}}}   | total FROM summary            | [[***]]
          tables: {report: {columns: {copy: {pii: true}}}} | id, gross FROM pay           | [[1, ***]]
          {unlisted: masked, tables: {pay: {columns: {id: {}}}}} | id, gross FROM pay     | [[1, ***]]
          """)
  void masksAllThatComesOfAColumn(String overlay, String select, String rows) throws IOException {
    assertThat(answer(overlay, "SELECT " + select)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({"pay, gross, false", "report, twice, false", "pay, email, true"})
  void aRefusalOffersACatalogLineOnlyWhereOneWouldOpenTheColumn(
      String table, String column, boolean offered) {
    String sql = "SELECT max(%s) FROM %s".formatted(column, table);

    assertThatThrownBy(() -> answer("tables: {pay: {columns: {gross: {pii: true}}}}", sql))
        .hasMessageContaining(offered ? "the operator can add" : "This role's own catalog");
  }

  @Test
  void whatReadsAHiddenTablesPartitionOrNamesItAsUpstreamIsMasked() throws IOException {
    TableName pay = new TableName("main", "pay");
    Metadata metadata =
        Metadata.of(
            "db",
            "main",
            Table.builder(pay).column("id", "INT").build(),
            Table.builder("main", "pay_2026").column("id", "INT").foldedInto(pay).build(),
            Table.builder("main", "built")
                .column("floor", "INT")
                .parent(pay)
                .kind(Table.Kind.VIEW)
                .build(),
            Table.builder("main", "recent")
                .column("floor", "INT")
                .kind(Table.Kind.VIEW)
                .viewSql("SELECT 7 AS floor WHERE EXISTS (SELECT 1 FROM pay_2026)")
                .build());
    List<Layer> role = List.of(overlay("tables: {pay: {hidden: true}}"));
    Catalog catalog =
        Tracer.of(Catalog.merge(metadata, Dialect.named("postgres"), role, true)).catalog();

    assertThat(List.of("built", "recent"))
        .allMatch(name -> catalog.lookup(name).orElseThrow().columns().get(0).pii());
  }

  @Test
  void aMetricThatIsMadeFromOneOfAHiddenTableLooksMissing() throws IOException {
    Layer catalog =
        CatalogFile.parse(
            "catalog.yaml",
            """
            tables:
              summary: { metrics: { payout: { sql: sum(total) } } }
              pay:
                metrics:
                  heads: { sql: count(*) }
                  per_head: { sql: MEASURE(payout) / MEASURE(heads) }
                  per_month: { sql: MEASURE(per_head) / 12 }
                examples: [{ question: Total, sql: SELECT MEASURE(payout) FROM metrics() }]
            """);

    assertThat(described(catalog, overlay("tables: {}"))).contains("per_month", "Total");
    assertThat(described(catalog, overlay("tables: {summary: {hidden: true}}")))
        .contains("heads")
        .doesNotContain("payout", "per_head", "per_month");
  }

  @Test
  void aRolesPiiFlagTakesAwayAMatch() throws IOException {
    String sql = "SELECT count(*) FROM pay a JOIN pay b ON a.badge = b.badge";

    assertThat(answer("tables: {}", sql)).isEqualTo("[[1]]");
    assertThatThrownBy(() -> answer("tables: {pay: {columns: {badge: {pii: true}}}}", sql))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void aFlagThatMatchesNothingWithholdsTheTableThatItMayMean() {
    assertThatThrownBy(() -> answer("tables: {reprot: {pii: true}}", "SELECT id FROM report"))
        .hasMessageContaining("Withheld until the catalog is corrected");
  }
}
