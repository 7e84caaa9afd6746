package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.Expect.eventually;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.context.operator.Starter;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.databricks.StandIn.Answer;

/** How many statements the metadata takes. */
@Timeout(120)
class DatabricksCostTest extends ScriptedWarehouse {
  @Test
  void listsTwoThousandTablesOfTwoHundredSchemasInTwentyStatements() {
    when(Answer.of("main", "raw"), "SHOW CATALOGS");
    when(rows(200, DatabricksCostTest::schema), "SELECT catalog_name, schema_name FROM");
    when(
        rows(2000, i -> schema(i) + "|t" + i + (i % 3 == 0 ? "|VIEW" : "|MANAGED") + "||v1"),
        TABLES);
    when(rows(2000, i -> schema(i) + "|t" + i + "|email|string|"), COLUMNS, ") = 0");
    reopen(StandIn.TOKEN, TestOptions.serving("*.*"));

    assertThat(context().listTables(null, 10, 0).total()).isEqualTo(2000);
    assertThat(standIn.statements).hasSizeLessThanOrEqualTo(20);
  }

  @Test
  void describesSeveralTablesAtOnce() throws Exception {
    when(rows(Parallel.AT_ONCE, i -> "main|shop|t" + i + "|MANAGED||v1"), TABLES);
    when(Answer.RUNNING, "SHOW STATISTICS");
    Set<TableName> all =
        warehouse.metadata().tables().stream().map(Table::name).collect(Collectors.toSet());

    CompletableFuture<Metadata> described =
        CompletableFuture.supplyAsync(() -> warehouse.metadataFor(all));
    eventually(() -> standIn.running() >= all.size());
    standIn.finish(Answer.of("{\"statistics\":{\"num_rows\":42}}"));

    assertThat(described.join().tables())
        .extracting(table -> table.storage().rowCount())
        .containsOnly(42L);
    assertThat(sent("`shop`.`t")).hasSize(2 * all.size());
  }

  @Test
  void initSamplesSeveralTablesAtOnceAndKeepsEachResultWithItsTable() throws Exception {
    when(rows(4, i -> "main|shop|t" + i + "|MANAGED||v1"), TABLES);
    when(rows(4, i -> "main|shop|t" + i + "|v1"), VERSIONS);
    when(rows(4, i -> "main|shop|t" + i + "|memo|string|"), COLUMNS);
    when(Answer.RUNNING, QUERY);
    when(Answer.failed("22018", "No."), QUERY, "t2");

    CompletableFuture<String> catalog =
        CompletableFuture.supplyAsync(
            () ->
                Starter.write(
                    warehouse, Served.knowledge(), (step, done, all) -> {}, new Cancellation()));
    eventually(() -> standIn.running() >= 3);
    standIn.finish(Answer.of());

    assertThat(catalog.join())
        .containsOnlyOnce("could not be sampled")
        .containsPattern("t2:.*\\s+# Its values could not");
  }

  private static String schema(int i) {
    return (i % 2 == 0 ? "main" : "raw") + "|s" + i % 200;
  }

  private static Answer rows(int count, IntFunction<String> row) {
    return Answer.of(IntStream.range(0, count).mapToObj(row).toArray(String[]::new));
  }
}
