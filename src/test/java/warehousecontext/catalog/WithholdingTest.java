package warehousecontext.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.sql.Dialect;

class WithholdingTest {
  @Test
  void aFlagIsNotBlamedWhileTheWarehouseCannotDescribeItsTable() {
    Table locked = Table.builder("shop", "staff").withheld("It is locked.").build();
    Layer flags =
        CatalogFile.parse("catalog.yaml", "tables: {staff: {columns: {pay: {pii: true}}}}");

    Catalog catalog =
        Catalog.merge(
            Metadata.of("db", "shop", locked), Dialect.named("mysql"), List.of(flags), true);

    Table.Restrictions restrictions = catalog.lookup("staff").orElseThrow().restrictions();
    assertThat(restrictions.withholding()).isEqualTo(Withholding.UNREADABLE);
    assertThat(restrictions.withheld()).isEqualTo("It is locked.");
  }
}
