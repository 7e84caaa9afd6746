package warehousecontext.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.evidence.Reply;
import warehousecontext.guard.Guard;

/** Spark answers each benchmark query the same as written and as printed, row for row. */
@EnabledIfSystemProperty(
    named = "corpora",
    matches = ".+",
    disabledReason = "-Dcorpora names no folder")
class CorporaSparkTest {
  private final Path corpora = Path.of(System.getProperty("corpora"));

  @TestFactory
  Stream<DynamicTest> tpch() throws IOException, SQLException {
    return queries("tpch");
  }

  @TestFactory
  Stream<DynamicTest> tpcds() throws IOException, SQLException {
    return queries("tpcds");
  }

  private Stream<DynamicTest> queries(String corpus) throws IOException, SQLException {
    LocalSpark spark = new LocalSpark(corpus);
    // These tables are large enough for generated code to repay its compiling.
    spark.session.conf().set("spark.sql.codegen.factoryMode", "FALLBACK");
    spark.session.conf().set("spark.sql.codegen.wholeStage", true);
    Guard guard = new Guard(Catalog.of(load(spark, corpus), Sql.DIALECT));
    Connection connection = spark.connect();
    List<DynamicTest> tests = new ArrayList<>();
    for (String line : Files.readAllLines(corpora.resolve(corpus).resolve("queries.jsonl"))) {
      JsonNode query = new ObjectMapper().readTree(line);
      // The corpus quotes its aliases the standard way, which to Spark is a string.
      String sql = query.get("sql").asText().replace('"', '`');
      tests.add(dynamicTest(query.get("id").asText(), () -> compare(connection, guard, sql)));
    }
    return tests.stream().onClose(spark::close);
  }

  private static void compare(Connection connection, Guard guard, String sql) {
    Reply own = Reply.of(connection, sql);

    assertThat(own.error()).isEmpty();
    assertThat(Reply.of(connection, guard.check(sql, Reply.MOST_ROWS).sql())).isEqualTo(own);
  }

  private Metadata load(LocalSpark spark, String corpus) throws IOException {
    List<Table> tables = new ArrayList<>();
    try (Stream<Path> files = Files.list(corpora.resolve(corpus).resolve("data"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replace(".parquet", "");
        String path = Sql.DIALECT.string(file.toAbsolutePath().toString());
        spark.session.sql("CREATE TABLE IF NOT EXISTS " + name + " USING parquet LOCATION " + path);
        TableBuilder table = Table.builder(corpus, name);
        for (StructField field : spark.session.table(name).schema().fields()) {
          table.column(field.name(), field.dataType().catalogString());
        }
        tables.add(table.build());
      }
    }
    return Metadata.of(LocalSpark.CATALOG, corpus, tables.toArray(Table[]::new));
  }
}
