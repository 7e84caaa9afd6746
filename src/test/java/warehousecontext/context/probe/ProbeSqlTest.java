package warehousecontext.context.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.evidence.EachDialect;
import warehousecontext.guard.suspects.NotIn;
import warehousecontext.guard.suspects.Suspect;
import warehousecontext.guard.suspects.TextCondition;
import warehousecontext.sql.Dialect;

/** A probe that the guard refuses is dropped in silence, so each dialect must be seen to pass. */
class ProbeSqlTest {
  private static final String HOSTILE = "x\\' OR 1 = 1 -- ${a} :b \"c\" `d`\n%_";

  @EachDialect
  void eachProbePassesTheGuardWithItsTextIntact(String name) {
    Dialect dialect = Dialect.named(name);
    Table table = Table.builder("s", "t").column("label", "VARCHAR(9)").build();
    Snapshot snapshot = new Snapshot(Catalog.of(Metadata.of("d", "s", table), dialect));
    String column = dialect.quote("label");
    String from = "SELECT " + column + " FROM " + snapshot.quoted(table);
    String sql =
        "WITH c AS (%s) %1$s WHERE trim(%s) = %s AND %2$s NOT IN (SELECT %2$s FROM c)"
            .formatted(from, column, dialect.string(HOSTILE));

    List<Suspect> suspects = snapshot.check(sql, 1).suspects().orElseThrow().ofNoRows();

    String again = from + " WHERE " + ((TextCondition) suspects.get(0)).sql(column, dialect);
    assertThat(snapshot.check(again, 1).suspects().orElseThrow().ofNoRows())
        .singleElement()
        .isEqualTo(((TextCondition) suspects.get(0)).withTexts(List.of(HOSTILE)));
    assertThat(snapshot.check(((NotIn) suspects.get(1)).nullsSql(), 1).tables())
        .containsExactly(table.name());
    StoredValues values =
        new StoredValues(snapshot, table, table.columns().get(0), new Wanted(HOSTILE));
    assertThat(snapshot.check(values.sql(), 1).sql()).contains("'%or%'").doesNotContain("--");
    Layer layer =
        CatalogFile.parse("catalog.yaml", "tables: {t: {columns: {one: {sql: '1 + 0'}}}}");
    Snapshot curated =
        new Snapshot(Catalog.merge(Metadata.of("d", "s", table), dialect, List.of(layer), true));
    Table wider = curated.catalog().tables().get(0);
    StoredValues computed =
        new StoredValues(curated, wider, wider.columns().get(1), new Wanted(HOSTILE));
    assertThat(curated.check(computed.sql(), 1).sql()).contains("'%or%'");
  }
}
