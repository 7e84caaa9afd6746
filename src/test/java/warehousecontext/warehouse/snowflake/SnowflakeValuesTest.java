package warehousecontext.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.snowflake.StandIn.rows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import net.snowflake.client.jdbc.internal.apache.arrow.memory.RootAllocator;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.BaseIntVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.DateDayVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.DecimalVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.FieldVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.Float8Vector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.VectorSchemaRoot;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.complex.StructVector;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.ipc.ArrowStreamWriter;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.Types.MinorType;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.ArrowType;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.Field;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.FieldType;
import net.snowflake.client.jdbc.internal.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import warehousecontext.guard.Unguarded;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.RowList;
import warehousecontext.warehouse.Rows;

/** The machine, the session and the values are each in another zone. */
class SnowflakeValuesTest extends OnStandIn {
  private static final ArrowType INT = MinorType.INT.getType();
  private static final ArrowType BIGINT = MinorType.BIGINT.getType();
  private static final ArrowType STRUCT = MinorType.STRUCT.getType();

  private final TimeZone machine = TimeZone.getDefault();

  /** A column as the reply declares it, its Arrow type, and its value or a struct's values. */
  private record Cell(String column, ArrowType type, Number... parts) {}

  @BeforeEach
  void moveTheMachine() {
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Auckland"));
  }

  @AfterEach
  void moveItBack() {
    TimeZone.setDefault(machine);
  }

  @Test
  void numbersKeepTheirDigits() {
    assertThat(column("fixed", "9007199254740992", "9007199254740993", "9".repeat(38), "~"))
        .containsExactly(9007199254740992L, "9007199254740993", "9".repeat(38), null);
    assertThat(column("fixed:2", "1.10", "12345678901234567890.12"))
        .containsExactly(new BigDecimal("1.1"), "12345678901234567890.12");
    assertThat(column("real", "0.1", "NaN", "-inf", "~"))
        .containsExactly(0.1, "NaN", "-Infinity", null);
  }

  @Test
  void datesAndTimesAreIso() {
    assertThat(column("date", "20454", "-719162", "2932896", "~"))
        .containsExactly("2026-01-01", "0001-01-01", "9999-12-31", null);
    assertThat(column("time:9", "0.000000000", "86399.123456789", "~"))
        .containsExactly("00:00:00", "23:59:59.123456789", null);
    assertThat(
            column(
                "timestamp_ntz:9",
                "1772937000.000000001",
                "-0.500000000",
                "-62135596800.000000000",
                "253402300799.000000000",
                "~"))
        .containsExactly(
            "2026-03-08T02:30:00.000000001",
            "1969-12-31T23:59:59.5",
            "0001-01-01T00:00:00",
            "9999-12-31T23:59:59",
            null);
    assertThat(column("timestamp_ltz:3", "1767225600.120"))
        .containsExactly("2026-01-01T00:00:00.12Z");
    assertThat(column("timestamp_tz:3", "1767225600.000 1770"))
        .containsExactly("2026-01-01T00:00:00Z");
  }

  @Test
  void documentsAreJsonByTheSameRules() {
    assertThat(column("variant", "{\n \"n\": 9007199254740993\n}", "\"undefined $1\"", "null", "~"))
        .containsExactly(Map.of("n", "9007199254740993"), "undefined $1", null, null);
    assertThat(column("array", "[\n  1,\n  undefined,\n  NaN\n]"))
        .containsExactly(Arrays.asList(1L, null, "NaN"));
  }

  @Test
  void textStaysTextAndBinaryIsBase64() {
    assertThat(column("text", "[1]", "Å😀", "")).containsExactly("[1]", "Å😀", "");
    assertThat(column("binary", "00FF", "~")).containsExactly("AP8=", null);
    assertThat(column("boolean", "1", "0", "~")).containsExactly(true, false, null);
  }

  /** Snowflake answers a SELECT in Arrow, and the driver converts that with other code. */
  @Test
  void arrowGivesTheSameValues() throws IOException {
    List<Cell> cells =
        List.of(
            new Cell("a:fixed:2", BIGINT, 110),
            new Cell(
                "b:fixed:0", new ArrowType.Decimal(38, 0, 128), new BigDecimal("9".repeat(38))),
            new Cell("c:real:0", MinorType.FLOAT8.getType(), 1.0 / 3),
            new Cell("d:date:0", MinorType.DATEDAY.getType(), -719162),
            new Cell("e:time:9", BIGINT, 86399123456789L),
            new Cell("f:timestamp_ntz:9", STRUCT, 1772937000L, 1),
            new Cell("g:timestamp_ntz:3", BIGINT, -62135596800000L),
            new Cell("h:timestamp_ltz:9", STRUCT, 1767225600L, 120000000),
            new Cell("i:timestamp_tz:9", STRUCT, 1767225600L, 0, 1770));
    String columns = String.join(" ", cells.stream().map(Cell::column).toList());
    SNOWFLAKE.on(
        "SELECT x",
        StandIn.result(
            columns, Map.of("queryResultFormat", "arrow", "rowsetBase64", rowThenNulls(cells))));

    List<List<Object>> rows = run("SELECT x");

    assertThat(rows.get(0))
        .containsExactly(
            new BigDecimal("1.1"),
            "9".repeat(38),
            1.0 / 3,
            "0001-01-01",
            "23:59:59.123456789",
            "2026-03-08T02:30:00.000000001",
            "0001-01-01T00:00:00",
            "2026-01-01T00:00:00.12Z",
            "2026-01-01T00:00:00Z");
    assertThat(rows.get(1)).containsOnlyNulls();
  }

  /** A large result names the rest of its rows by their addresses in cloud storage. */
  @Test
  void anExportDownloadsEachChunkAndCutsNoCell() {
    String note = "x".repeat(30_000);
    List<?> chunks =
        Stream.of("/storage/1", "/storage/2")
            .map(
                path ->
                    Map.of(
                        "url", SNOWFLAKE.url() + path, "rowCount", 1, "uncompressedSize", 40_000))
            .toList();
    SNOWFLAKE.on(
        "SELECT x",
        StandIn.result(
            "x",
            Map.of(
                "queryResultFormat",
                "json",
                "rowset",
                List.of(List.of("first")),
                "chunks",
                chunks)));
    SNOWFLAKE.on("/storage/1", StandIn.json(List.of(note)));
    SNOWFLAKE.on("/storage/2", StandIn.json(List.of("last")));
    RowList list = new RowList();

    Rows rows =
        list.rows(warehouse().export(Unguarded.query("SELECT x"), list, new Cancellation()));

    assertThat(rows.values()).containsExactly(List.of("first"), List.of(note), List.of("last"));
    assertThat(SNOWFLAKE.to("/storage/1")).map(StandIn.Call::session).containsExactly("");
  }

  private List<Object> column(String type, String... values) {
    SNOWFLAKE.on("SELECT x", rows("x:" + type, values));
    return run("SELECT x").stream().map(row -> row.get(0)).toList();
  }

  private static String rowThenNulls(List<Cell> cells) throws IOException {
    Schema schema = new Schema(cells.stream().map(SnowflakeValuesTest::field).toList());
    var bytes = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        var root = VectorSchemaRoot.create(schema, allocator);
        var writer = new ArrowStreamWriter(root, null, bytes)) {
      root.allocateNew();
      for (int i = 0; i < cells.size(); i++) {
        set(root.getVector(i), cells.get(i).parts());
      }
      root.setRowCount(2);
      writer.writeBatch();
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static Field field(Cell cell) {
    String[] column = cell.column().split(":", -1);
    List<Field> children = new ArrayList<>();
    for (int i = 0; cell.type().equals(STRUCT) && i < cell.parts().length; i++) {
      children.add(
          Field.nullable(List.of("epoch", "fraction", "timezone").get(i), i == 0 ? BIGINT : INT));
    }
    var metadata = Map.of("logicalType", column[1].toUpperCase(Locale.ROOT), "scale", column[2]);
    return new Field(column[0], new FieldType(true, cell.type(), null, metadata), children);
  }

  private static void set(FieldVector vector, Number... parts) {
    if (vector instanceof StructVector struct) {
      struct.setIndexDefined(0);
      for (int i = 0; i < parts.length; i++) {
        set(struct.getChildrenFromFields().get(i), parts[i]);
      }
    } else if (vector instanceof DecimalVector decimals) {
      decimals.set(0, (BigDecimal) parts[0]);
    } else if (vector instanceof Float8Vector doubles) {
      doubles.set(0, parts[0].doubleValue());
    } else if (vector instanceof DateDayVector days) {
      days.set(0, parts[0].intValue());
    } else {
      ((BaseIntVector) vector).setWithPossibleTruncate(0, parts[0].longValue());
    }
  }
}
