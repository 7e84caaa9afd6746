package warehousecontext.warehouse.oracle;

import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import oracle.jdbc.OracleTypes;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Times;
import warehousecontext.warehouse.Values;

/** Reads the types that Oracle has beyond JDBC's. Its DATE has a time, and comes as a timestamp. */
final class OracleCells {
  private OracleCells() {}

  static Cells.Reader of(ResultSetMetaData columns, int column, int maxCellChars)
      throws SQLException {
    // Enough of a LOB, even if each character is a surrogate pair, to show that it must be cut.
    int enough = (int) Math.min(Integer.MAX_VALUE, 2L * maxCellChars + 2);
    return switch (columns.getColumnType(column)) {
      case OracleTypes.BINARY_FLOAT -> Cells.as(Float.class);
      case OracleTypes.BINARY_DOUBLE -> Cells.as(Double.class);
      case OracleTypes.TIMESTAMPTZ, OracleTypes.TIMESTAMPLTZ -> Cells.as(OffsetDateTime.class);
      case OracleTypes.INTERVALYM, OracleTypes.INTERVALDS -> Cells.fromText(OracleCells::interval);
      case OracleTypes.JSON -> Cells.fromText(Values::json);
      case Types.CLOB, Types.NCLOB -> (row, at) -> beginning(row.getClob(at), enough);
      case Types.BLOB -> (row, at) -> beginning(row.getBlob(at), enough);
      default -> Cells.standard(columns, column);
    };
  }

  /** From {@code -1-2} or {@code -3 4:5:6.7}, where one sign stands for every part. */
  static String interval(String text) {
    return Times.interval(text, text.contains(" ") ? ChronoUnit.DAYS : ChronoUnit.YEARS);
  }

  private static @Nullable String beginning(@Nullable Clob text, int length) throws SQLException {
    if (text == null) {
      return null;
    }
    try {
      return text.getSubString(1, (int) Math.min(length, text.length()));
    } finally {
      // A temporary LOB would otherwise live as long as the session.
      text.free();
    }
  }

  private static @Nullable Object beginning(@Nullable Blob bytes, int length) throws SQLException {
    if (bytes == null) {
      return null;
    }
    try {
      return Values.scalar(bytes.getBytes(1, (int) Math.min(length, bytes.length())));
    } finally {
      bytes.free();
    }
  }
}
