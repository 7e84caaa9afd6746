package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** A personal column of a view masks what it copies, though no query has read the view. */
class DatabricksOriginalsTest extends ScriptedWarehouse {
  private static final String LANDING = "SELECT id, c1 FROM landing";

  @BeforeEach
  void viewsOverALandingTable() {
    tables("v1");
    columns("who");
    when(Answer.of(), TAGS);
    define("main.shop.signups", "SELECT c2 AS who FROM staged");
    define("main.shop.staged", "SELECT c1 AS c2 FROM landing");
  }

  @Test
  void aTagReachesTheOriginalThroughOtherViews() {
    when(Answer.of("main|shop|signups|who|pii|"), TAGS);

    assertThat(masked(LANDING)).containsExactly("c1");
    assertThat(sent("DESCRIBE")).hasSize(2).noneMatch(sql -> sql.contains("totals"));
  }

  @Test
  void aPersonalNameReachesTheOriginal() {
    columns("email");
    define("main.shop.signups", "SELECT c2 AS email FROM staged");

    assertThat(masked(LANDING)).containsExactly("c1");
  }

  @Test
  void aFlagInTheCatalogFileReachesTheOriginal() {
    Layer flag =
        CatalogFile.parse("catalog.yaml", "tables: {signups: {columns: {who: {pii: true}}}}");

    assertThat(masked(LANDING, flag)).containsExactly("c1");
  }

  @Test
  void aTagOnAViewThatIsNotServedReachesTheOriginal() {
    when(Answer.of("main|crm"), "SELECT DISTINCT g.");
    when(Answer.of("main|crm|leads|VIEW||v1"), TABLES, "'crm'");
    when(Answer.of("main|crm|leads|who|string|"), COLUMNS, "'crm'");
    when(Answer.of("main|crm|leads|who|pii|"), TAGS, "'crm'");
    define("main.crm.leads", "SELECT c1 AS who FROM shop.landing");

    assertThat(masked(LANDING)).containsExactly("c1");
  }

  @Test
  void aCatalogThatIsTooLargeToSearchStillHasItsServedViewsRead() {
    when(Answer.of("main|shop|signups|who|pii|"), TAGS);
    when(
        Answer.failed("XX000", "Information schema query returned too much data."),
        "SELECT DISTINCT g.");

    assertThat(masked(LANDING)).containsExactly("c1");
  }

  @Test
  void aTaggedViewIsDescribedAgainOnlyWhenItHasChanged() {
    when(Answer.of("main|shop|signups|who|pii|"), TAGS);
    masked(LANDING);

    standIn.nanoTime.addAndGet(DatabricksBackend.METADATA_AGE.toNanos());
    assertThat(masked(LANDING)).containsExactly("c1");
    assertThat(sent("DESCRIBE")).hasSize(2);

    tables("v2");
    define("main.shop.signups", "SELECT id AS who FROM landing");
    standIn.nanoTime.addAndGet(DatabricksBackend.METADATA_AGE.toNanos());
    assertThat(masked(LANDING)).containsExactly("id");
  }

  @Test
  void aPassingFaultInDescribingATaggedViewStopsQueries() {
    when(Answer.of("main|shop|signups|who|pii|"), TAGS);
    when(Answer.failed("58030", "Storage is away."), "EXTENDED", "`signups`");

    assertThatThrownBy(() -> masked(LANDING)).hasMessageContaining("not known what to mask");
  }

  @Test
  void aBrokenViewStopsOnlyTheQueriesThatReadIt() {
    when(Answer.of("main|shop|signups|who|pii|"), TAGS);
    when(Answer.failed("XX000", "[INTERNAL_ERROR]"), "EXTENDED", "`signups`");

    assertThat(masked("SELECT id FROM landing")).isEmpty();
    assertThatThrownBy(() -> masked("SELECT who FROM signups")).hasMessageContaining("XX000");
  }

  private void tables(String version) {
    when(
        Answer.of(
            "main|shop|landing|MANAGED||v1",
            "main|shop|signups|VIEW||" + version,
            "main|shop|staged|VIEW||v1",
            "main|shop|totals|VIEW||v1"),
        TABLES,
        "'shop'");
  }

  private void columns(String copy) {
    when(
        Answer.of(
            "main|shop|landing|id|string|",
            "main|shop|landing|c1|string|",
            "main|shop|signups|" + copy + "|string|",
            "main|shop|staged|c2|string|",
            "main|shop|totals|n|int|"),
        COLUMNS,
        "'shop'");
  }
}
