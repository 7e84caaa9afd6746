package warehousecontext.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.cell;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.refusal;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.run;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.write;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;
import warehousecontext.warehouse.process.Scratch;

@Timeout(60)
class BoundsTest {
  private static final String ENDLESS = "SELECT sum(hash(i)) FROM range(100000000000000) t(i)";

  @TempDir static Path folder;
  private static Path file;
  private static Warehouse warehouse;

  @BeforeAll
  static void open() throws SQLException {
    file =
        write(
            folder.resolve("bounds.duckdb"),
            "CREATE TABLE people AS SELECT 'Secret' AS name, 'Secret'::ENUM('Secret') AS e, 0 AS"
                + " n");
    WarehouseOptions options = narrow(Duration.ofMinutes(5));
    warehouse = new Warehouse(new DuckDbBackend(file, options, "64MB", List.of()), options);
  }

  /** With cells of 12 characters and results of 1,000 bytes. */
  private static WarehouseOptions narrow(Duration timeout) {
    return new WarehouseOptions(List.of(), timeout, 12, 1000, ZoneOffset.UTC, List.of());
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @Test
  void truncatedSaysExactlyWhetherRowsWereLeftOut() {
    assertThat(run(warehouse, "FROM range(100)").truncated()).isFalse();
    Rows more = run(warehouse, "FROM range(10000000000)");
    assertThat(more.truncated()).isTrue();
    assertThat(more.values()).hasSize(100);
  }

  @Test
  void rowsKeepTheirOrder() {
    Rows rows = run(warehouse, "SELECT i, 'x' FROM range(300000) t(i) ORDER BY i DESC LIMIT 3");
    assertThat(rows.values())
        .extracting(row -> row.get(0))
        .containsExactly(299999L, 299998L, 299997L);
  }

  @Test
  void rowsStopAtTheLastThatFitsInBytes() throws IOException {
    Rows rows = run(warehouse, "SELECT 'é\"🚢', '0123456789' FROM range(100)");
    assertThat(rows.truncated()).isTrue();
    int bytes = new ObjectMapper().writeValueAsString(rows.values()).getBytes(UTF_8).length;
    assertThat(bytes).isBetween(1000 - 25, 1000);
  }

  @Test
  void aRowThatCanNeverFitSaysWhatToDo() {
    Refusal refusal = refusal(warehouse, "SELECT " + "'0123456789', ".repeat(100));
    assertThat(refusal.code()).isEqualTo(Code.TOO_LARGE);
    assertThat(refusal).hasMessageContaining("fewer columns");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          repeat('🚢', 13) | 🚢🚢🚢🚢🚢🚢🚢🚢🚢🚢🚢🚢
          repeat('a', 10)::BLOB | YWFhYWFhYWFh
          range(7) | [0,1,2,3,4,5
          range(100000) | [0,1,2,3,4,5
          {'a': repeat('x', 100000)} | {"a":"xxxxxx
          to_json(range(100000)) | [0,1,2,3,4,5
          repeat('10', 50)::BIGNUM | 101010101010
          """)
  void aLongCellIsCutAndMarked(String expression, String beginning) {
    Rows rows = run(warehouse, "SELECT " + expression);
    assertThat(rows.values()).containsExactly(List.of(beginning + "…[cut]"));
    assertThat(rows.cellsCut()).isTrue();
  }

  @Test
  void onlyCellsThatAreReturnedCountAsCut() {
    Rows rows = run(warehouse, "SELECT repeat('🚢', 12 + i) FROM range(2) t(i)");
    assertThat(rows.firstCutRow()).isEqualTo(1);
    assertThat(rows.first(1)).isEqualTo(new Rows(List.of(List.of("🚢".repeat(12))), true, -1));
  }

  @Test
  void aResultThatCouldFillTheHeapKeepsItsOrderAndSaysWhereItEnds() {
    String padded = "('1' || repeat(' ', 7000))::JSON";
    String rows = " FROM range(1000) t(i) ORDER BY i DESC LIMIT 1001";
    try (Warehouse roomy = DuckDbFiles.open(file, WarehouseOptions.DEFAULTS)) {
      Rows all = roomy.run(Unguarded.query("SELECT i, [i]" + rows, 1000), new Cancellation());
      assertThat(all.truncated()).isFalse();
      assertThat(all.values())
          .extracting(row -> row.get(0))
          .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> 999L - i).toList());

      Rows some =
          roomy.run(Unguarded.query("SELECT i, " + padded + rows, 1000), new Cancellation());
      assertThat(some.truncated()).isTrue();
      assertThat(some.values()).hasSizeBetween(100, 999).startsWith(List.of(999L, 1L));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT length(replace(repeat('x', 100000), 'x', repeat('y', 20000)))",
        "SELECT len(range(1000000000))",
        "SELECT string_agg(repeat('x', 1000) || i) FROM range(10000000) t(i)"
      })
  void aQueryThatBuildsTooMuchIsRefused(String sql) {
    assertThat(refusal(warehouse, sql).code()).isEqualTo(Code.TOO_LARGE);
    assertThat(cell(warehouse, "SELECT 1")).isEqualTo(1L);
  }

  @Test
  void aGroupingLargerThanTheMemorySpillsAndLeavesNothing() throws IOException {
    String groups = "SELECT i, count(*) + sum(n) AS c FROM range(3000000) t(i), people GROUP BY i";
    assertThat(cell(warehouse, "SELECT sum(c) FROM (" + groups + ")")).isEqualTo(3_000_000L);
    try (Stream<Path> left = Files.walk(Scratch.folder())) {
      assertThat(left).noneMatch(path -> path.endsWith("spill"));
    }
  }

  @Test
  void aTimeoutStopsTheQueryAndFreesItsPlace() {
    String endlessToPlan = "SELECT " + "nullif(".repeat(40) + "1" + ", 2)".repeat(40);
    try (Warehouse hasty = DuckDbFiles.open(file, narrow(Duration.ofMillis(50)))) {
      for (int i = 0; i < 3; i++) {
        assertThat(refusal(hasty, ENDLESS).code()).isEqualTo(Code.TIMEOUT);
        assertThat(refusal(hasty, endlessToPlan).code()).isEqualTo(Code.TIMEOUT);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 20, 100})
  void aCancelStopsTheQueryWheneverItComes(int millis) {
    for (int i = 0; i < 4; i++) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS)
          .execute(cancellation::cancel);
      assertThatThrownBy(() -> warehouse.run(Unguarded.query(ENDLESS), cancellation))
          .hasMessage("The query was cancelled.");
    }
    assertThat(cell(warehouse, "SELECT 1")).isEqualTo(1L);
  }

  @Test
  void aBurstQueuesAndEachCallGetsItsOwnAnswer() throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(20);
    List<Future<Object>> answers =
        IntStream.range(0, 60)
            .mapToObj(i -> callers.submit(() -> cell(warehouse, "SELECT " + i)))
            .toList();
    callers.shutdown();
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).get()).isEqualTo((long) i);
    }
  }

  @Test
  void anErrorOnAPlainTableIsShownWithoutOurOwnSql() {
    Refusal refusal = refusal(warehouse, "SELECT name::INTEGER FROM people");
    assertThat(refusal.code()).isEqualTo(Code.WAREHOUSE);
    assertThat(refusal.getMessage()).contains("Secret").doesNotContain("LINE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT name::INTEGER FROM people | TRY_CAST
          SELECT strptime(name, '%Y') FROM people | format strings
          SELECT 1 // n FROM people | NULLIF
          SELECT (SELECT name FROM people, range(2)) | several rows
          SELECT json_extract('{}', concat('$', name)) FROM people | withheld
          SELECT sum(e) FROM people | withheld
          SELECT name, count(*) FROM people | must appear in the GROUP BY
          SELECT sum(name) FROM people | sum(VARCHAR)
          """)
  void anErrorOnPersonalDataHelpsWithoutQuotingAValue(String sql, String help) {
    Refusal refusal = refusal(warehouse, Unguarded.readingPii(sql));
    assertThat(refusal.code()).isEqualTo(Code.WAREHOUSE);
    assertThat(refusal.getMessage()).contains(help).doesNotContain("Secret");
  }
}
