package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.TableDescription.ColumnEntry;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Served;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

/** Views over the files of a folder {@code lake}, beside which lies one that is not served. */
class DataDirTest {
  private static final String VIEWS =
      """
      SET file_search_path = 'ROOT';
      COPY (SELECT i AS id, 'canary' || i AS email, 10 * i AS score FROM range(3) t(i))
        TO 'ROOT/lake/people.parquet';
      COPY (SELECT i AS n, 2020 + i % 2 AS year FROM range(4) t(i))
        TO 'ROOT/lake/sales' (FORMAT parquet, PARTITION_BY year);
      CREATE VIEW people AS FROM 'ROOT/lake/people.parquet';
      CREATE VIEW renamed (k) AS SELECT people.id, upper(email) AS reach, score AS points
        FROM 'ROOT/lake/people.parquet';
      CREATE VIEW sales AS FROM read_parquet('ROOT/lake/sales/*/*.parquet', hive_partitioning = true);
      CREATE VIEW yearly AS SELECT year, sum(n) AS total FROM sales GROUP BY 1;
      CREATE VIEW "as AS ""is"\"" AS SELECT s.n, p.email AS who
        FROM read_parquet(['ROOT/lake/' || 'sales/**/*.parquet']) s
        JOIN (FROM read_parquet('ROOT/lake/people.parquet')) p ON p.id = s.n;
      CREATE VIEW ports AS FROM 'lake/ports.csv';
      CREATE VIEW climbing AS FROM read_csv('../FOLDER/lake/port*.csv');
      CREATE VIEW logs AS SELECT n, email AS who, parse_filename(filename) AS part
        FROM read_json('ROOT/lake/*.jsonl');
      CREATE SCHEMA raw;
      CREATE TABLE raw.json AS SELECT 7 AS n;
      CREATE VIEW stored AS FROM raw.json;
      CREATE VIEW drifting AS FROM 'ROOT/lake/drifting.csv';
      CREATE VIEW placed (id, code) AS FROM 'ROOT/lake/placed.csv';
      CREATE VIEW headless AS FROM 'ROOT/lake/headless.csv';
      CREATE VIEW over_headless AS FROM headless;
      CREATE VIEW ragged AS SELECT n FROM read_csv('ROOT/lake/ragged.csv',
        columns = {'n': 'INTEGER', 'remark': 'VARCHAR'}, auto_detect = false);
      CREATE VIEW by_names AS FROM read_csv('ROOT/lake/staff.csv', names = ['k', 'a'], header = true);
      CREATE VIEW by_columns AS FROM read_csv('ROOT/lake/staff.csv', header := true, auto_detect := false,
        columns := {'k': 'INTEGER', 'a': 'TEXT', 'b': 'TEXT'});
      CREATE VIEW by_skipping AS FROM read_csv('ROOT/lake/staff.csv', header = false, skip = 1);
      CREATE VIEW as_data AS FROM read_csv('ROOT/lake/staff.csv', header = false);
      CREATE VIEW never_headed AS SELECT k, phone AS a, b
        FROM read_csv('ROOT/lake/bare.csv', names = ['k', 'phone', 'b']);
      CREATE VIEW torn AS FROM 'ROOT/lake/torn.json';
      CREATE VIEW late AS SELECT email AS reach FROM 'ROOT/lake/late.csv';
      CREATE VIEW spelt AS FROM query('SELECT email AS reach FROM ''ROOT/lake/people.parquet''');
      CREATE VIEW outside AS FROM 'ROOT/lake2/secret.csv';
      CREATE VIEW over_outside AS SELECT count(*) AS n FROM outside;
      CREATE VIEW dotted AS FROM 'ROOT/lake/../lake2/secret.csv';
      CREATE VIEW linked AS FROM 'ROOT/lake/links/file.csv';
      CREATE VIEW globbed AS FROM 'ROOT/lake/links/*.csv';
      CREATE VIEW through AS FROM 'ROOT/lake/links/folder/secret.csv';
      CREATE VIEW back AS FROM 'ROOT/lake/links/folder/../lake2/secret.csv';
      CREATE MACRO rows_outside() AS TABLE FROM 'ROOT/lake2/secret.csv';
      CREATE VIEW by_macro AS FROM rows_outside();
      """;
  private static final Layer CATALOG =
      CatalogFile.parse("catalog.yaml", "tables: {people: {columns: {score: {pii: true}}}}");

  @TempDir static Path root;
  private static Path lake;
  private static Path file;
  private static Warehouse warehouse;
  private static WarehouseContext context;

  @BeforeAll
  static void open() throws IOException, SQLException {
    lake = Files.createDirectories(root.resolve("lake/links")).getParent().toRealPath();
    Path secret = Files.createDirectory(root.resolve("lake2")).resolve("secret.csv");
    Files.writeString(secret, "n\n1\n");
    Files.createSymbolicLink(lake.resolve("links/file.csv"), secret);
    Files.createSymbolicLink(lake.resolve("links/folder"), secret.getParent());
    save("ports.csv", "\uFEFFcode,berths\r\nOSL,4\r\n");
    save("a.jsonl", "{\"n\": 1, \"email\": \"canary\"}\n");
    for (String name : List.of("drifting", "placed", "headless")) {
      save(name + ".csv", "id,city\n1,Oslo\n");
    }
    save("staff.csv", "id,last_name,city\n1,canary,Oslo\n");
    save("bare.csv", "1,canary,Oslo\n");
    save("ragged.csv", "1,fine\n");
    save("torn.json", "{\"n\": 1}\n");
    save("late.csv", "email\ncanary\n");
    String views = VIEWS.replace("FOLDER", root.getFileName().toString());
    file = write(root.resolve("shop.duckdb"), views.replace("ROOT", root.toString()));
    Files.delete(lake.resolve("late.csv"));
    warehouse = warehouse(List.of(lake));
    context = context(warehouse);
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  private static void save(String name, String text) throws IOException {
    Files.writeString(lake.resolve(name), text);
  }

  private static Warehouse warehouse(List<Path> folders) {
    WarehouseOptions options = WarehouseOptions.DEFAULTS;
    return new Warehouse(new DuckDbBackend(file, options, "2GB", folders), options);
  }

  private static WarehouseContext context(Warehouse served) {
    return Served.context(served, CATALOG);
  }

  private static String rows(String sql) {
    return context.runQuery(sql, 10, new Cancellation()).rows().toString();
  }

  private static Refusal refusal(String sql) {
    return catchThrowableOfType(Refusal.class, () -> rows(sql));
  }

  private static List<String> columns(String view) {
    return context.describeTable(view, null, 0, List.of(), new Cancellation()).columns().stream()
        .map(ColumnEntry::name)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FROM people WHERE id = 1                     | [[1, ***, ***]]
          FROM renamed WHERE k = 1                     | [[1, ***, ***]]
          FROM yearly ORDER BY 1                       | [[2020, 2], [2021, 4]]
          SELECT n FROM sales WHERE year = 2021 ORDER BY 1 | [[1], [3]]
          FROM "as AS ""is"\"" WHERE n = 2             | [[2, ***]]
          FROM ports                                   | [[OSL, 4]]
          FROM climbing                                | [[OSL, 4]]
          FROM logs                                    | [[1, ***, a.jsonl]]
          FROM stored                                  | [[7]]
          FROM by_names                                | [[1, ***, Oslo]]
          FROM by_columns                              | [[1, ***, Oslo]]
          FROM by_skipping                             | [[1, ***, Oslo]]
          FROM as_data WHERE column0 = '1'             | [[1, ***, Oslo]]
          FROM never_headed                            | [[1, ***, Oslo]]

          """)
  void viewsAreAnsweredAndPiiIsTracedFromTheirFiles(String sql, String expected) {
    assertThat(rows(sql)).isEqualTo(expected);
  }

  @Test
  void aViewThatNamesItsFileInsideAStringIsRefused() {
    assertThat(refusal("FROM spelt")).hasMessageContaining("cannot be traced");
  }

  @Test
  void noToolShowsAPath() {
    assertThat(context.tableLineage("yearly", 5, "total").toString()).contains("sales");
    assertThat(
            List.of(
                    context.listTables(null, 100, 0),
                    context.tableLineage("yearly", 5, "total"),
                    context.describeTable("renamed", null, 0, List.of("k"), new Cancellation()),
                    refusal("FROM peoplefile"))
                .toString())
        .doesNotContain("lake", "data files");
  }

  @Test
  void aViewIsAsFreshAsItsNewestFile() throws IOException {
    Instant newest = Instant.parse("2021-06-01T00:00:00Z");
    Files.setLastModifiedTime(
        lake.resolve("sales/year=2020/data_0.parquet"), FileTime.fromMillis(0));
    Files.setLastModifiedTime(
        lake.resolve("sales/year=2021/data_0.parquet"), FileTime.from(newest));
    assertThat(context.tableFreshness("yearly", new Cancellation()).toString())
        .contains(newest.toString(), "the newest of its files");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM 'LAKE/people.parquet'",
        "FROM \"LAKE/people.parquet\"",
        "FROM read_parquet('LAKE/people.parquet')",
        "FROM glob('LAKE/*')",
        "FROM \"data files\".\"file LAKE/people.parquet\""
      })
  void anAgentNamesNoFile(String sql) {
    assertThat(refusal(sql.replace("LAKE", lake.toString())).code())
        .isIn(Refusal.Code.UNSUPPORTED, Refusal.Code.UNKNOWN_TABLE, Refusal.Code.FUNCTION);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "outside",
        "over_outside",
        "dotted",
        "linked",
        "globbed",
        "through",
        "back",
        "by_macro"
      })
  void aViewOverAFileElsewhereNamesTheOptionAndNoPath(String view) {
    assertThat(refusal("SELECT count(*) FROM " + view))
        .hasMessageContainingAll(view, "--data-dir")
        .hasMessageNotContaining("secret");
  }

  @Test
  void withoutTheOptionEachViewOverAFileNamesIt() {
    try (Warehouse sealed = warehouse(List.of())) {
      for (String view : List.of("people", "yearly", "ports")) {
        assertThat(
                catchThrowableOfType(
                    Refusal.class, () -> context(sealed).sampleRows(view, 1, new Cancellation())))
            .hasMessageContaining("--data-dir");
      }
    }
  }

  @Test
  void aColumnThatAFileGainsIsServedAndMasked() throws IOException {
    assertThat(rows("FROM drifting")).isEqualTo("[[1, Oslo]]");
    save("drifting.csv", "id,email,city\n1,canary,Oslo\n");
    assertThat(rows("SELECT email, city FROM drifting")).isEqualTo("[[***, Oslo]]");
    assertThat(columns("drifting")).containsExactly("id", "email", "city");
  }

  @Test
  void aQueryGuardedBeforeItsFileChangedIsNotAnswered() throws IOException {
    Guard guard =
        new Guard(Catalog.merge(warehouse.metadata(), warehouse.dialect(), List.of(), true));
    GuardedQuery query = guard.check("SELECT code FROM placed", 1);
    save("placed.csv", "id,email\n1,canary\n");
    assertThat(DuckDbFiles.refusal(warehouse, query)).isSameAs(Warehouse.REDEFINED);
    assertThat(rows("SELECT code FROM placed")).isEqualTo("[[***]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT email AS reach FROM read_parquet(path) LIMIT 1 | [[***]]
          SELECT email AS reach FROM query_table(path) LIMIT 1  | [[***]]
          SELECT 7 AS reach                                     | [[7]]
          """)
  void whatAMacroTakesFromAFileIsMaskedThoughNothingElseIsPersonal(
      String body, String shown, @TempDir Path folder) throws SQLException {
    String script =
        "CREATE MACRO m(path) AS TABLE %s; CREATE VIEW v AS FROM m(%s)"
            .formatted(body, Sql.literal(lake.resolve("people.parquet")));
    WarehouseOptions options = WarehouseOptions.DEFAULTS;
    Path macros = write(folder.resolve("macros.duckdb"), script);

    try (Warehouse served =
        new Warehouse(new DuckDbBackend(macros, options, "2GB", List.of(lake)), options)) {
      assertThat(Served.context(served).runQuery("FROM v", 10, new Cancellation()).rows())
          .hasToString(shown);
    }
  }

  @Test
  void aFileThatComesLaterIsTracedBeforeItIsRead() throws IOException {
    assertThat(refusal("FROM late")).hasMessageContaining("missing");
    save("late.csv", "email\ncanary\n");
    assertThat(rows("FROM late")).isEqualTo("[[***]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"canary,canary2\nx,y\n", "1,canary\n2,canary\n", "id,city\n1,canary,\"\n2\n"})
  void aLostHeaderMakesNoRowTheNamesOfColumns(String text) throws IOException {
    save("headless.csv", text);
    for (String view : List.of("headless", "over_headless")) {
      assertThat(refusal("FROM " + view).code()).isEqualTo(Refusal.Code.WAREHOUSE);
      assertThat(columns(view)).containsExactly("id", "city");
    }
    save("headless.csv", "id,city\n1,Oslo\n");
    assertThat(rows("FROM over_headless")).isEqualTo("[[1, Oslo]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ragged | ragged.csv | 1,fine~canary,canary
          ragged | ragged.csv | 1,fine~2,canary,canary
          torn   | torn.json  | {"n": 1}~{"canary": canary
          """)
  void aMalformedFileIsNotQuoted(String view, String name, String text) throws IOException {
    save(name, text.replace('~', '\n') + "\n");
    assertThat(refusal("FROM " + view))
        .hasMessageContaining("malformed")
        .hasMessageNotContaining("canary");
  }

  @Test
  void anAgentsOwnMistakeKeepsItsMessage() {
    assertThat(refusal("SELECT CAST(code AS INTEGER) FROM ports"))
        .hasMessageContaining("Could not convert");
    assertThat(refusal("SELECT code, count(*) AS file FROM ports"))
        .hasMessageContaining("GROUP BY");
  }
}
