package warehousecontext.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.cell;
import static warehousecontext.warehouse.duckdb.DuckDbFiles.write;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.warehouse.TestOptions;
import warehousecontext.warehouse.Warehouse;
import warehousecontext.warehouse.WarehouseOptions;

class ExactValuesTest {
  @TempDir static Path folder;
  private static final TimeZone MACHINE_ZONE = TimeZone.getDefault();
  private static Warehouse warehouse;

  @BeforeAll
  static void openWithNeitherMachineNorSessionInUtc() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    Path file = write(folder.resolve("values.duckdb"), "CREATE TYPE mood AS ENUM ('a, b)', 'c')");
    warehouse = DuckDbFiles.open(file, TestOptions.inZone("America/New_York"));
  }

  @AfterAll
  static void close() {
    warehouse.close();
    TimeZone.setDefault(MACHINE_ZONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          42 | 42
          NULL | null
          true | true
          9007199254740992 | 9007199254740992
          9007199254740993 | "9007199254740993"
          -9223372036854775808 | "-9223372036854775808"
          18446744073709551615::UBIGINT | "18446744073709551615"
          200000000000000000000000::HUGEINT | 200000000000000000000000
          '123456789012345678901234567891'::BIGNUM | "123456789012345678901234567891"
          7::BIGNUM | 7
          12.50::DECIMAL(6, 2) | 12.5
          100::DECIMAL(20, 10) | 100
          0::DECIMAL(20, 10) | 0
          -12345678901234567.89 | "-12345678901234567.89"
          0.1::FLOAT | 0.1
          'NaN'::FLOAT | "NaN"
          '-Infinity'::DOUBLE | "-Infinity"
          DATE '1500-03-01' | "1500-03-01"
          DATE '0044-03-15 (BC)' | "-0043-03-15"
          DATE '12000-01-01' | "+12000-01-01"
          'infinity'::DATE | "infinity"
          '-infinity'::TIMESTAMP_S | "-infinity"
          'infinity'::TIMESTAMPTZ | "infinity"
          TIME '07:05:00' | "07:05:00"
          TIME '24:00:00' | "24:00:00"
          TIMETZ '07:05:00+02' | "07:05:00+02:00"
          TIMESTAMP '2026-03-08 02:30:00' | "2026-03-08T02:30:00"
          '2026-01-01 10:00:00.123456789'::TIMESTAMP_NS | "2026-01-01T10:00:00.123456789"
          TIMESTAMPTZ '2026-11-01 05:30:00+00' | "2026-11-01T05:30:00Z"
          TIMESTAMPTZ '2026-11-01 06:30:00+00' | "2026-11-01T06:30:00Z"
          TIMESTAMPTZ '1800-01-01 00:00:00+00' | "1800-01-01T00:00:00Z"
          hour(TIMESTAMPTZ '2026-01-01 12:00:00+00') | 7
          INTERVAL '14 months 3 days 04:05:06.5' | "P1Y2M3DT4H5M6.5S"
          INTERVAL '1 month -3 days -90 minutes' | "P1M-3DT-1H-30M"
          INTERVAL 0 DAY | "PT0S"
          INTERVAL 100 HOUR | "PT100H"
          'hi'::BLOB | "aGk="
          ''::BLOB | ""
          '101'::BIT | "101"
          'c'::mood | "c"
          '00000000-0000-0000-0000-0000000000ff'::UUID | "00000000-0000-0000-0000-0000000000ff"
          '1 day' | "1 day"
          [1, NULL, 9007199254740993] | [1,null,"9007199254740993"]
          [] | []
          [[1, 2]]::INTEGER[2][1] | [[1,2]]
          [TIME '24:00:00'] | ["24:00:00"]
          (1, DATE '2026-01-01') | [1,"2026-01-01"]
          {'a "b", c': INTERVAL 1 DAY, 'm': 'c'::mood, 'n': NULL} | {"a \\"b\\", c":"P1D","m":"c","n":null}
          {'time': [TIMESTAMP '2026-03-08 02:30:00', '-infinity']} | {"time":["2026-03-08T02:30:00","-infinity"]}
          MAP {DATE '2026-01-01': INTERVAL 1 HOUR} | {"2026-01-01":"PT1H"}
          MAP {[1, 2]: 0.1::FLOAT} | {"[1,2]":0.1}
          union_value(n := 2)::UNION(n INTEGER, s VARCHAR) | 2
          union_value(i := INTERVAL 2 DAY) | "P2D"
          union_value(t := TIMESTAMP '2026-01-01') | "2026-01-01T00:00:00"
          {'a': [DATE '2026-01-01']}::VARIANT | {"a":["2026-01-01"]}
          '{"a": [1.50, 9007199254740993, 1e999, NaN, null]}'::JSON | {"a":[1.5,"9007199254740993","1e999","NaN",null]}
          ['-infinity'::TIMESTAMP, 'infinity', '0044-03-15 (BC)']::VARIANT | ["-infinity","infinity","-0043-03-15T00:00:00"]
          union_value(d := 'infinity'::DATE) | "infinity"
          '"text"'::JSON | "text"
          ['{"a": true}'::JSON] | [{"a":true}]
          """)
  void arrivesExactly(String expression, String json) throws IOException {
    Object value = cell(warehouse, "SELECT " + expression);
    assertThat(new ObjectMapper().writeValueAsString(value)).isEqualTo(json);
  }

  @Test
  void jsonTooDeepForAClientStaysText() {
    String deep = "[".repeat(500) + "]".repeat(500);
    assertThat(cell(warehouse, "SELECT '" + deep + "'::JSON")).isEqualTo(deep);
  }

  @Test
  void aFixedOffsetServesAsTheSessionZone() {
    WarehouseOptions options = TestOptions.inZone("+05:30");
    try (Warehouse east = DuckDbFiles.open(folder.resolve("values.duckdb"), options)) {
      assertThat(cell(east, "SELECT TIMESTAMPTZ '2026-01-01 00:00:00+00'::TIMESTAMP"))
          .isEqualTo("2026-01-01T05:30:00");
    }
  }
}
