package warehousecontext.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.dbt.DbtManifest;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.evidence.StarSchema;
import warehousecontext.sql.Dialect;

class UngrantedTest {
  private static final Dialect DUCKDB = Dialect.named("duckdb");

  /** The star schema's project, over a warehouse that does not show the table refunds. */
  private static Catalog merge(Layer... role) throws URISyntaxException {
    List<Table> tables =
        new StarSchema()
            .catalog(DUCKDB, "memory", "main").metadata().tables().stream()
                .filter(table -> !table.name().name().equals("refunds"))
                .toList();
    Layer dbt =
        DbtManifest.read(Path.of(StarSchema.class.getResource("star/manifest.json").toURI()));
    return Catalog.merge(
        new Metadata("memory", List.of("main"), tables, Set.of()),
        DUCKDB,
        Stream.concat(Stream.of(dbt), Stream.of(role)).toList(),
        false);
  }

  @Test
  void aRoleGetsNoMetricOfAModelThatItsAccountLacks() throws URISyntaxException {
    Catalog ofRole = merge(new Ungranted());

    assertThat(merge().semantics().toString()).contains("refund_rate");
    assertThat(ofRole.semantics().toString()).contains("revenue").doesNotContain("refund");
    assertThat(ofRole.namesKeptFromRole().areIn("Less refunds.")).isTrue();
  }

  @Test
  void aMetricOutlivesADescriptionThatNamesSomethingLacking() throws URISyntaxException {
    Layer catalog = CatalogFile.parse("catalog.yaml", "tables: { money: { owner: Finance } }");

    assertThat(merge(new Ungranted()).semantics().toString()).contains("Money taken.");
    assertThat(merge(catalog, new Ungranted()).semantics().toString())
        .contains("name=revenue")
        .doesNotContain("Money taken.");
  }
}
