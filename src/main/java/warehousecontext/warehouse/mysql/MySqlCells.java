package warehousecontext.warehouse.mysql;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Times;
import warehousecontext.warehouse.Values;

/** Reads the types that mean something else to MySQL than to JDBC. */
final class MySqlCells {
  private static final Pattern TIME_OF_DAY = Pattern.compile("([01]\\d|2[0-3]):.*");

  private MySqlCells() {}

  static Cells.Reader of(ResultSetMetaData columns, int column, ZoneId zone) throws SQLException {
    if (UnknownTypes.isVector(columns, column)) {
      return MySqlCells::vector;
    }
    return switch (columns.getColumnTypeName(column)) {
      case "JSON" -> Cells.fromText(Values::json);
      case "BIT" -> MySqlCells::bits;
      // As text, since a date may have zeros for its month and day.
      case "DATE" -> ResultSet::getString;
      case "YEAR" -> Cells.fromText(Values::number);
      case "TIME" -> Cells.fromText(MySqlCells::time);
      case "DATETIME" -> (row, at) -> moment(row, at, null);
      case "TIMESTAMP" -> (row, at) -> moment(row, at, zone);
      default -> Cells.standard(columns, column);
    };
  }

  /** Only a stored column arrives as BIT; see {@link ResultShape}. */
  private static @Nullable Object bits(ResultSet row, int column) throws SQLException {
    byte[] bits = row.getBytes(column);
    return bits == null ? null : Values.scalar(new BigInteger(1, bits));
  }

  private static @Nullable Object vector(ResultSet row, int column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    if (bytes == null) {
      return null;
    }
    FloatBuffer floats = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    return IntStream.range(0, floats.limit())
        .mapToObj(i -> Values.number(Float.toString(floats.get(i))))
        .toList();
  }

  /** TIME also holds elapsed time, which can be negative or longer than a day. */
  private static String time(String text) {
    return TIME_OF_DAY.matcher(text).matches() ? Times.withoutPadding(text) : Times.interval(text);
  }

  /** A TIMESTAMP is an instant, which the server prints in the session's zone. */
  private static @Nullable Object moment(ResultSet row, int column, @Nullable ZoneId zone)
      throws SQLException {
    LocalDateTime local;
    try {
      local = row.getObject(column, LocalDateTime.class);
    } catch (SQLDataException | DateTimeException noSuchDay) {
      local = null;
    }
    if (local == null) {
      // Such as 2003-01-00. The driver gives null for 0000-00-00 too, which IS NULL does not find.
      String stored = row.getString(column);
      return stored == null ? null : Times.withoutPadding(stored).replace(' ', 'T');
    }
    return Values.scalar(zone == null ? local : local.atZone(zone).toOffsetDateTime());
  }
}
