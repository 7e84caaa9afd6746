package warehousecontext.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.context.TestWarehouse;
import warehousecontext.evidence.FormCases;
import warehousecontext.evidence.Twin;
import warehousecontext.lineage.Tracer;
import warehousecontext.warehouse.Statements;
import warehousecontext.warehouse.WarehouseOptions;

/** DuckDB keeps a view as it prints it, which is not as its author wrote it. */
class StoredViewsTest {
  @Test
  void whatAnAgentMayAskIsTracedAsAView(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("pool.duckdb");
    List<String> cases = Cases.answered();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file)) {
      Twin.FIRST.load(connection, Pool.DUCKDB);
      Statements.execute(connection, Pool.script());
      for (int i = 0; i < cases.size(); i++) {
        Statements.execute(
            connection, "CREATE VIEW v" + i + " AS " + cases.get(i).replace("memory.", "pool."));
      }
    }

    List<String> untraced = new ArrayList<>();
    try (var warehouse = new TestWarehouse(file, WarehouseOptions.DEFAULTS)) {
      Tracer tracer = Tracer.of(Catalog.of(warehouse.metadata(), Pool.DUCKDB));
      List<Table> views = tracer.catalog().allTables().stream().filter(Table::isView).toList();
      for (Table view : views) {
        tracer
            .obstacle(view.name())
            .ifPresent(why -> untraced.add(why + " " + view.sources().viewSql()));
      }
      assertThat(views).hasSizeGreaterThanOrEqualTo(cases.size());
    }
    // The one exception: a set operation that is sorted by an expression.
    assertThat(untraced).allMatch(why -> why.startsWith("After a set operation, ORDER BY"));
  }

  @Test
  void aViewOfEachFormIsMaskedJustWherePiiReaches(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("forms.duckdb");
    FormCases forms = new FormCases("duckdb");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file)) {
      forms.createViews(Twin.FIRST.load(connection, Pool.DUCKDB));
    }
    try (var warehouse = new TestWarehouse(file, WarehouseOptions.DEFAULTS)) {
      forms.assertTraced(Catalog.merge(warehouse.metadata(), Pool.DUCKDB, List.of(), true));
    }
  }
}
