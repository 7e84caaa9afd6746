package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.rewrite.CastOutputs;
import warehousecontext.guard.rewrite.CutOutputs;
import warehousecontext.sql.Dialect;

class VariantsTest {
  private static Variants of(String sql) {
    Table table = Table.builder("s", "t").column("b", "bit(1)").build();
    Table view = Table.builder("s", "v").kind(Table.Kind.VIEW).column("b", "bit(1)").build();
    Catalog catalog = Catalog.of(Metadata.of("", "s", table, view), Dialect.named("mysql"));
    return new Guard(catalog).check(sql, 1).variants().orElseThrow();
  }

  @Test
  void theVariantWithoutRowsHasALimitOfZero() {
    assertThat(of("SELECT b FROM t").withoutRows()).endsWith(" LIMIT 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '⇒',
      textBlock =
          """
          SELECT b FROM t ⇒ SELECT t.b FROM
          SELECT b FROM v ⇒ SELECT cast(v.b AS UNSIGNED) AS b FROM
          SELECT max(b) m, min(b) n FROM t ⇒ SELECT cast(max(t.b) AS UNSIGNED) AS m, min(t.b) AS n FROM
          SELECT b FROM t UNION SELECT b FROM t ⇒ UNION SELECT cast(t_1.b AS UNSIGNED) AS b FROM
          SELECT max(b) m FROM t HAVING max(b) > 0 ⇒ AS UNSIGNED) AS m FROM s.t HAVING m > 0
          SELECT b FROM v GROUP BY b HAVING b > 0 ⇒ HAVING cast(max(v.b) AS UNSIGNED) > 0
          SELECT b m FROM v GROUP BY b HAVING sum(b) > 0 ⇒ HAVING sum(v.b) > 0
          """)
  void anOutputIsCastUnlessItIsATablesOwnColumn(String sql, String part) {
    assertThat(
            of(sql)
                .with(new CastOutputs(Set.of(0), "UNSIGNED"), new CutOutputs(Set.of(), "left", 9))
                .replace("`", ""))
        .contains(part);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '⇒',
      textBlock =
          """
          SELECT b FROM t ⇒ true
          SELECT max(b) FROM t GROUP BY b + 1 ⇒ true
          SELECT DISTINCT b FROM t ⇒ false
          SELECT b FROM t UNION SELECT b FROM t ⇒ false
          SELECT b FROM t ORDER BY 1 ⇒ true
          SELECT hex(b) FROM t ORDER BY 1 ⇒ false
          SELECT b FROM t GROUP BY b ⇒ false
          SELECT max(b) m FROM t HAVING m > 0 ⇒ false
          """)
  void anOutputMayBeCutUnlessTheQueryUsesIt(String sql, boolean may) {
    assertThat(of(sql).mayCut(0)).isEqualTo(may);
  }
}
