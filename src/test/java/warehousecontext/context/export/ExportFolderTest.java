package warehousecontext.context.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.condition.OS.LINUX;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warehousecontext.context.TestWarehouse;
import warehousecontext.context.WarehouseContext;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.ExportResult;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Warning;
import warehousecontext.warehouse.Cancellation;

/** Exports from a real DuckDB file. */
class ExportFolderTest {
  private static final int MAX_ROWS = 500_000;

  @TempDir static Path home;
  @AutoClose private static TestWarehouse warehouse;
  private static WarehouseContext context;

  @TempDir Path root;
  private ExportFolder folder;

  @BeforeAll
  static void open() throws SQLException {
    String script =
        """
        CREATE TABLE people AS SELECT 1 AS id, 'a@example.org' AS email, 'Ask b@example.org' AS remark;
        CREATE TABLE numbers AS SELECT range AS n FROM range(3000)
        """;
    warehouse = TestWarehouse.of(home, script);
    context = warehouse.context("tables: {}");
  }

  @BeforeEach
  void makeFolder() throws IOException {
    folder = ExportFolder.at(root, MAX_ROWS);
  }

  private ExportResult export(String sql, Destination destination) {
    return folder.export(context, sql, destination, new Cancellation());
  }

  private ExportResult export(String sql) {
    return export(sql, Destination.local("out"));
  }

  private static String text(ExportResult export) throws IOException {
    return Files.readString(Path.of(export.path()), UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          -5                                          => -5
          -170141183460469231731687303715884105727    => -170141183460469231731687303715884105727
          -12345678901234567890.123456789             => -12345678901234567890.123456789
          0.000000012::DECIMAL(18, 9)                 => 0.000000012
          1200000000::DECIMAL(18, 2)                  => 1200000000
          12345678.9::DOUBLE                          => 12345678.9
          -0.00000025::DOUBLE                         => -0.00000025
          1e300                                       => 1.0E300
          TIMESTAMP '2026-01-31 08:00:00.123456'      => 2026-01-31T08:00:00.123456
          INTERVAL '-1 day'                           => P-1D
          true                                        => true
          NULL, '', ' a', 'b;c'                       => ,""," a","b;c"
          'Zoë, "東京"'                                => "Zoë, ""東京""\"
          [1, NULL], {'k': '=x'}                      => "[1,null]","{""k"":""=x""}"
          '=1+1', '+1', '@a', '-2+3', '-', '＝1'       => '=1+1,'+1,'@a,'-2+3,'-,'＝1
          '  =1', chr(9) || '1', chr(8203) || '=1'    => '  =1,"'\t1",'\u200B=1
          chr(39) || '=1', chr(39) || 'tis'           => ''=1,'tis
          """)
  void aValueIsExactAndNeverAFormula(String values, String line) throws IOException {
    assertThat(text(export("SELECT " + values))).endsWith("\r\n" + line + "\r\n");
  }

  @Test
  void aFileHasAMarkAndAHeaderEvenWithNoRows() throws IOException {
    ExportResult export = export("SELECT n AS \"=a\", n AS \"b\nc\" FROM numbers WHERE n < 0");

    assertThat(text(export)).isEqualTo("\uFEFF'=a,\"b\nc\"\r\n");
    assertThat(export.rows()).isZero();
    assertThat(root.toFile().list()).containsExactly("out.csv");
  }

  @Test
  void itIsMaskedAndRedactedAsAnAnswerIs() throws IOException {
    ExportResult export =
        export("SELECT email, CASE WHEN n = 2999 THEN remark END FROM people, numbers ORDER BY n");

    assertThat(text(export)).endsWith("***,\r\n***,Ask ***\r\n").doesNotContain("example");
    assertThat(export.masked()).containsExactly("email");
    assertThat(export.warnings()).extracting(Warning::code).containsExactly("redacted");
  }

  @Test
  void anEmptyExportSaysWhyAsAnAnswerDoes() {
    ExportResult export = export("SELECT n FROM numbers WHERE n NOT IN (1, NULL)");

    assertThat(export.warnings()).extracting(Warning::code).containsExactly("null_in_list");
  }

  @Test
  void aValueThatExcelCannotShowIsWholeAndWarnedOf() throws IOException {
    ExportResult export = export("SELECT repeat('x', 40000) AS t");

    assertThat(text(export)).contains("x".repeat(40_000));
    assertThat(export.warnings()).extracting(Warning::code).containsExactly("excel_limit");
  }

  /** The later error comes only after many rows were written. */
  @ParameterizedTest
  @ValueSource(ints = {0, 150_000})
  void anErrorKeepsItsMessageAndLeavesNoFile(int row) {
    String sql =
        "SELECT repeat('x', 200) || i, CAST(CASE WHEN i = %s THEN 'x' ELSE '1' END AS INT) FROM range(200000) t(i)";

    assertThatThrownBy(() -> export(sql.formatted(row))).hasMessageContaining("convert string");
    assertThat(root).isEmptyDirectory();
  }

  @Test
  @EnabledOnOs(LINUX)
  void aFullDiskIsARefusal() throws IOException {
    FileChannel full = FileChannel.open(Path.of("/dev/full"), StandardOpenOption.WRITE);
    try (CsvSpool spool = new CsvSpool(full)) {
      Refusal refusal =
          catchThrowableOfType(
              Refusal.class, () -> spool.fill(context, "SELECT 1", 9, new Cancellation()));

      assertThat(refusal.code()).isEqualTo(Refusal.Code.UNAVAILABLE);
      assertThat(refusal).hasMessageContaining("no file was made");
    }
  }

  @Test
  void aCancelLeavesNoFile() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();

    assertThatThrownBy(
            () -> folder.export(context, "SELECT 1", Destination.local("out"), cancellation))
        .isInstanceOf(Refusal.class);
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void ofSeveralExportsToOneNameOneWins() throws IOException {
    List<Integer> winners =
        Stream.of(1, 2, 3, 4).parallel().filter(n -> succeeds("SELECT " + n + " AS n")).toList();

    assertThat(winners).hasSize(1);
    assertThat(root.resolve("out.csv")).content(UTF_8).endsWith(winners.get(0) + "\r\n");
    assertThat(root.toFile().list()).containsExactly("out.csv");
  }

  private boolean succeeds(String sql) {
    try {
      return export(sql).ok();
    } catch (BadArgument taken) {
      assertThat(taken).hasMessageContaining("never overwritten");
      return false;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ".csv",
        "..",
        "../a",
        "a/b",
        "a\\b",
        "/a",
        "C:a",
        ".a",
        "-a",
        "a.",
        "a ",
        "a\n",
        "a\0",
        "nul",
        "Con.csv",
        "COM1.x",
        "aux .b",
        "lpt²",
        "a\u202Eb"
      })
  void aNameCannotLeaveTheFolderOrBeADevice(String name) {
    assertThatThrownBy(() -> Destination.local(name)).isInstanceOf(BadArgument.class);
  }

  @Test
  void aNameMayHaveItsExtensionAlready() {
    assertThat(Destination.local("Sales 2025 (v1.2).CSV").under(root))
        .isEqualTo(root.resolve("Sales 2025 (v1.2).csv"));
  }

  @Test
  void eachUserHasAFolderThatDiffersInMoreThanCase() {
    List<Path> folders =
        Stream.of("ann", "Ann", "../ann", "/", "", "nul", "\uD800", "\uD801", "x".repeat(999))
            .map(user -> Destination.ofUser(user, "a").under(root).getParent())
            .toList();

    assertThat(folders)
        .doesNotHaveDuplicates()
        .allMatch(own -> own.getParent().equals(root))
        .allMatch(own -> own.getFileName().toString().matches("[a-z0-9_-]{33,57}"));
  }

  @Test
  void callersWhoShareATokenNeverMeetEachOthersNames() {
    assertThat(export("SELECT 1", Destination.anonymous("a")).path())
        .isNotEqualTo(export("SELECT 2", Destination.anonymous("a")).path());
  }

  @Test
  @DisabledOnOs(WINDOWS)
  void onlyTheOwnerCanReadIt() throws IOException {
    Path file = Path.of(export("SELECT 1", Destination.ofUser("ann", "a")).path());

    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(file.getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aCopyThatAKilledServerLeftIsRemovedButNotOneUnderWay() throws IOException {
    Path left = Files.createFile(Disk.temporaryName(root));
    Files.setLastModifiedTime(left, FileTime.from(Instant.EPOCH));
    Path underWay = Files.createFile(Disk.temporaryName(root));

    ExportFolder.at(root, MAX_ROWS);

    assertThat(left).doesNotExist();
    assertThat(underWay).exists();
  }
}
