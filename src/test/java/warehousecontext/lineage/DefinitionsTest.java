package warehousecontext.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.catalog.Shop.main;
import static warehousecontext.catalog.Shop.table;
import static warehousecontext.lineage.Traces.NO_FLAGS;
import static warehousecontext.lineage.Traces.V;
import static warehousecontext.lineage.Traces.masked;
import static warehousecontext.lineage.Traces.merged;
import static warehousecontext.lineage.Traces.sources;
import static warehousecontext.lineage.Traces.traced;
import static warehousecontext.lineage.Traces.view;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.sql.TableName;

/** Which tables a stored definition is taken to mean, and when it is read again. */
class DefinitionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b | CREATE VIEW v (a, b) AS SELECT id AS b, email AS a FROM people
          b | CREATE VIEW IF NOT EXISTS v (a, b) AS SELECT id AS b, email AS a FROM people
          b | SELECT abs(pg_catalog.abs(id)), email FROM people
          b | SELECT id, email FROM shop.people
          a | SELECT email, score FROM people, reviews
          """)
  void itsNamesAreReadAsTheEngineReadsThem(String expected, String sql) {
    Tracer tracer = traced(NO_FLAGS, table("hr", "reviews", "score"), view("v", sql, "a", "b"));

    assertThat(masked(tracer, V)).isEqualTo(expected);
    assertThat(tracer.obstacle(V)).isEmpty();
    assertThat(tracer.traces(V, "a")).isTrue();
  }

  @Test
  void aBareNameMeansTheViewsOwnSchemaFirstButNeverTheViewItself() {
    TableBuilder own = table("hr", "ports", "id");
    TableBuilder view = inHr("v", "SELECT id FROM ports");
    TableBuilder namesake = inHr("ports", "SELECT id FROM ports");

    assertThat(traced(NO_FLAGS, own, view).parents(hr("v"))).containsExactly(hr("ports"));
    assertThat(traced(NO_FLAGS, namesake).parents(hr("ports"))).containsExactly(main("ports"));
    assertThat(traced(NO_FLAGS, namesake).obstacle(hr("ports"))).isEmpty();
  }

  @Test
  void whatCannotBeTracedSaysWhyAndMeansEveryNamesakeInReach() {
    Tracer tracer =
        traced(
            NO_FLAGS,
            table("hr", "ports", "id"),
            table("old", "ports", "id"),
            table("far", "ports", "id"),
            inHr("v", "SELECT id FROM gone, old.ports"));

    assertThat(tracer.obstacle(hr("v"))).contains("The warehouse does not show gone.");
    assertThat(tracer.traces(hr("v"), "id")).isFalse();
    assertThat(tracer.parents(hr("v")))
        .containsExactlyInAnyOrder(main("ports"), hr("ports"), new TableName("old", "ports"));
  }

  @Test
  void whatCannotBeTracedMayShowAnythingOfItsStatedParents() {
    TableBuilder view = view("v", "SELECT p FROM ports p", "a").parent(main("people"));
    Tracer tracer = traced(NO_FLAGS, view);

    assertThat(masked(tracer, V)).isEqualTo("a");
    assertThat(tracer.parents(V)).containsExactly(main("people"));
  }

  @Test
  void aModelIsNotMaskedForAncestorsWithoutFlags() {
    var absent = Map.of(new TableName("crm", "leads"), Set.<String>of());
    var plain = new DbtModel.Ephemeral("e", "SELECT 1", Set.of());
    var dbt = new DbtModel("SELECT a FROM crm.leads", Map.of(), List.of(plain), absent);

    assertThat(masked(traced(NO_FLAGS, table("main", "v", "a").dbt(dbt)), V)).isEmpty();
  }

  @Test
  void aModelsParentIsMatchedByBothSchemaAndName() {
    var relations = Map.of(new TableName("dev", "ports"), main("people"));
    var dbt = new DbtModel("SELECT id FROM main.ports", relations, List.of(), Map.of());
    Tracer tracer = traced(NO_FLAGS, table("main", "v", "id").dbt(dbt));

    assertThat(sources(tracer, V, "id")).containsExactly("ports.id");
  }

  @Test
  void aViewIsSensitiveIfItReadsPiiAtAnyDepthThoughItShowsNone() {
    Catalog catalog =
        traced(
                NO_FLAGS,
                view("w", "SELECT id FROM people", "id"),
                view("v", "SELECT id FROM w", "id"),
                view("harmless", "SELECT id FROM ports", "id"))
            .catalog();

    assertThat(catalog.allTables().stream().filter(Table::sensitive).map(t -> t.name().name()))
        .containsExactlyInAnyOrder("people", "w", "v");
  }

  @Test
  void aForeignKeysTargetIsAnAncestor() {
    TableBuilder table =
        table("main", "v", "a").foreignKey(ForeignKey.of("a", main("ports"), "id"));

    assertThat(traced(NO_FLAGS, table).withAncestors(List.of(V))).containsExactly(V, main("ports"));
  }

  @Test
  void aReloadReadsADefinitionAgainOnlyIfItOrAnyTablesColumnsChanged() {
    TableBuilder star = view("v", "SELECT * FROM t", "a");
    TableBuilder source = table("main", "t", "x");
    Derivations earlier = derivations(star, source);
    Derivation first = earlier.of(V);

    assertThat(reread(earlier, star, source)).isSameAs(first);
    assertThat(reread(earlier, view("v", "SELECT x FROM t", "a"), source)).isNotSameAs(first);
    assertThat(reread(earlier, star, table("main", "t", "y"))).isNotSameAs(first);
    assertThat(reread(earlier, star, table("main", "t", "x", "y"))).isNotSameAs(first);
    assertThat(reread(earlier, star, table("main", "u", "x"))).isNotSameAs(first);
    assertThat(reread(earlier, star, table("main", "t").column("x", "JSON"))).isNotSameAs(first);
  }

  private static Derivation reread(Derivations earlier, TableBuilder... tables) {
    Derivations next = derivations(tables);
    next.reuse(earlier);
    return next.of(V);
  }

  private static Derivations derivations(TableBuilder... tables) {
    Catalog catalog = merged(NO_FLAGS, tables);
    return new Derivations(catalog, new Mentions(catalog));
  }

  private static TableBuilder inHr(String name, String sql) {
    return table("hr", name, "id").kind(Table.Kind.VIEW).viewSql(sql);
  }

  private static TableName hr(String name) {
    return new TableName("hr", name);
  }
}
