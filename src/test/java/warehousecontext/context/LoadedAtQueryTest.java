package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.Json;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;

/** A dbt source that is dated by a query of its own. */
class LoadedAtQueryTest {
  private static final String SCRIPT =
      """
      CREATE TABLE feed AS SELECT DATE '2026-01-01' AS day, DATE '2026-03-10' AS seen, DATE '1990-01-01' AS date_of_birth;
      CREATE VIEW on_feed AS SELECT day FROM feed;
      CREATE TABLE qz_hidden AS FROM feed;
      CREATE SCHEMA ops;
      CREATE TABLE ops.qz_loads AS FROM (VALUES ('feed', DATE '2026-01-01'), ('other', DATE '2026-03-10')) t(what, done);
      """;
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
       "sources": {"s": {"resource_type": "source", "source_name": "crm", "name": "feed", "database": "shop",
         "schema": "main", "config": {"loaded_at_query": %s, "freshness": {"warn_after": {"count": 1, "period": "day"}}}}}}
      """;
  private static final String CATALOG = "tables: {qz_hidden: {hidden: true}}";

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;

  @BeforeAll
  static void open() throws SQLException {
    warehouse = TestWarehouse.of(folder, SCRIPT);
  }

  private static WarehouseContext context(String query, String catalog) throws IOException {
    Path file = folder.resolve("manifest.json");
    Layer dbt = DbtManifest.read(Files.writeString(file, MANIFEST.formatted(Json.write(query))));
    return TestWarehouse.context(warehouse, dbt, CatalogFile.parse("catalog.yaml", catalog));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select max(day) from {{ this }}",
        "{# why #} select max(day) from (select * from {{this}} where day < seen)",
        "select done from shop.ops.qz_loads where what = '{{ this.identifier }}'"
      })
  void datesTheSourceAndWhatIsBuiltFromIt(String query) throws IOException {
    WarehouseContext context = context(query, CATALOG);

    Freshness freshness = context.tableFreshness("feed", new Cancellation());

    assertThat(freshness.lastUpdated()).isEqualTo("2026-01-01T00:00:00Z");
    assertThat(freshness.basis()).isEqualTo("dbt's loaded_at_query");
    assertThat(TestWarehouse.settledWarnings(context, "SELECT * FROM on_feed"))
        .map(Warning::code)
        .containsExactly("stale");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select max(date_of_birth) from {{ this }} | personal data
          select date_of_birth from {{ this }}      | personal data
          select max(day) from qz_hidden            | cannot be read
          delete from {{ this }} returning day      | cannot be read
          select {{ qz_macro() }}                   | cannot be read
          select done from ops.qz_loads             | one value
          select day, seen from {{ this }}          | one value
          select what::date as qz from ops.qz_loads | failed
          """)
  void passesTheGuardOrSaysWhyNotWithoutANameOrValue(String query, String cause)
      throws IOException {
    Freshness freshness = context(query, CATALOG).tableFreshness("feed", new Cancellation());

    assertThat(freshness.status()).isEqualTo("unknown");
    assertThat(freshness.basis()).contains(cause).doesNotContain("qz", "feed", "1990");
  }

  @Test
  void theCatalogsFreshnessColumnWins() throws IOException {
    WarehouseContext context =
        context("select max(day) from {{ this }}", "tables: {feed: {freshness_column: seen}}");

    assertThat(context.tableFreshness("feed", new Cancellation()).status()).isEqualTo("fresh");
  }
}
