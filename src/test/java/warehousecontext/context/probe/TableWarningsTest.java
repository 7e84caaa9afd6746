package warehousecontext.context.probe;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.Json;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;

/** What a query is told of the tables beneath those that it names. */
class TableWarningsTest {
  private static final String SCRIPT =
      """
      CREATE SCHEMA raw;
      CREATE TABLE feed AS SELECT 1 AS id, DATE '2020-01-01' AS day;
      CREATE TABLE raw.qz_unserved AS FROM feed;
      CREATE TABLE qz_hidden AS FROM feed;
      CREATE TABLE old AS FROM feed;
      CREATE TABLE landing AS FROM feed;
      CREATE TABLE mart AS FROM feed;
      CREATE TABLE from_afar AS FROM feed;
      CREATE TABLE old_copy AS FROM old;
      CREATE VIEW on_mart AS FROM mart;
      CREATE VIEW on_unserved AS SELECT id FROM raw.qz_unserved;
      CREATE VIEW on_hidden AS SELECT count(*) AS n FROM qz_hidden;
      CREATE VIEW on_old AS FROM old;
      CREATE VIEW far_from_old AS FROM on_old;
      CREATE VIEW renewed AS FROM old;
      CREATE VIEW staged AS FROM landing;
      """;
  private static final String CATALOG =
      """
      tables:
        feed: {freshness_column: day, expected_freshness_hours: 24}
        raw.qz_unserved: {freshness_column: day, expected_freshness_hours: 24}
        qz_hidden: {hidden: true, freshness_column: day, expected_freshness_hours: 24}
        mart: {upstream: [feed]}
        old: {status: deprecated, use_instead: renewed}
        old_copy: {upstream: [old]}
        landing: {status: raw}
        from_afar: {expected_freshness_hours: 24}
      """;
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"},
       "sources": {"s": {"resource_type": "source", "source_name": "crm", "name": "qz_afar",
         "database": "lake", "schema": "crm", "freshness": {"warn_after": {"count": 1, "period": "day"}}}},
       "nodes": {"m": {"resource_type": "model", "name": "from_afar", "database": "shop", "schema": "main",
         "config": {"materialized": "table"}, "depends_on": {"nodes": ["s"]}}}}
      """;

  @TempDir static Path folder;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws SQLException, IOException {
    Files.writeString(
        folder.resolve("sources.json"),
        """
        {"results": [{"unique_id": "s", "status": "pass", "max_loaded_at": "2024-01-01T00:00:00Z"}]}
        """);
    Files.writeString(
        folder.resolve("run_results.json"),
        """
        {"metadata": {"generated_at": "2026-03-10T11:00:00Z"}, "results": [{"unique_id": "m", "status": "success"}]}
        """);
    Layer dbt = DbtManifest.read(Files.writeString(folder.resolve("manifest.json"), MANIFEST));
    Layer catalog = CatalogFile.parse("catalog.yaml", CATALOG);
    warehouse = TestWarehouse.of(folder, SCRIPT);
    context = TestWarehouse.context(warehouse, dbt, catalog);
  }

  private static List<Warning> warnings(String table) {
    return TestWarehouse.settledWarnings(context, "SELECT count(*) FROM " + table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mart", "on_mart"})
  void whatIsBuiltFromAStaleTableIsStaleAndNamesIt(String table) {
    Freshness freshness = context.tableFreshness(table, new Cancellation());

    assertThat(freshness.status()).isEqualTo("stale");
    assertThat(freshness.staleUpstream()).containsExactly("feed");
    assertThat(warnings(table)).singleElement().asString().contains("stale", "built from feed");
  }

  @Test
  void aStaleTableIsDatedOnceHoweverOftenAQueryReachesIt() {
    assertThat(warnings("feed, mart, on_mart"))
        .singleElement()
        .asString()
        .contains("mart, on_mart are built from feed, which was last updated at 2020");
  }

  @ParameterizedTest
  @ValueSource(strings = {"on_unserved", "on_hidden", "from_afar"})
  void aStaleSourceThatAgentsCannotSeeIsNeitherNamedNorDated(String table) {
    Freshness freshness = context.tableFreshness(table, new Cancellation());

    assertThat(freshness.status()).isEqualTo("stale");
    assertThat(warnings(table)).map(Warning::code).containsExactly("stale");
    assertThat(Json.write(List.of(freshness, warnings(table))))
        .doesNotContain("qz", "2020", "2024");
  }

  @Test
  void aRecentBuildDoesNotMakeOldDataFresh() {
    Freshness freshness = context.tableFreshness("from_afar", new Cancellation());

    assertThat(freshness.ageHours()).hasToString("1");
    assertThat(freshness.basis()).contains("dbt's last build", "stale source");
  }

  @Test
  void aViewOfADeprecatedTableNamesItAndItsSuccessor() {
    assertThat(warnings("far_from_old"))
        .containsExactly(
            new Warning(
                "deprecated", "far_from_old reads old, which is deprecated. Use renewed instead."));
  }

  @ParameterizedTest
  @ValueSource(strings = {"renewed", "old_copy", "staged"})
  void aSuccessorACopyAndAViewOfRawDataAreNotDeprecated(String table) {
    assertThat(warnings(table)).isEmpty();
  }
}
