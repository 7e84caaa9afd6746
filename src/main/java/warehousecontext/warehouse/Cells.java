package warehousecontext.warehouse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;

/** Reads JDBC columns as {@link Values}, in ways that do not depend on the machine's zone. */
public final class Cells {
  /** Reads one column of the current row. */
  @FunctionalInterface
  public interface Reader {
    @Nullable Object read(ResultSet row, int column) throws SQLException;
  }

  /** Picks a column's reader by its type. */
  @FunctionalInterface
  public interface Choice {
    Reader of(ResultSetMetaData columns, int column) throws SQLException;
  }

  /** Stands for a value that the driver can give in no form. */
  private static final String UNREADABLE = "[unreadable type: cast it to text]";

  private static final List<Reader> FALLBACKS =
      List.of(ResultSet::getString, (row, at) -> Values.scalar(row.getBytes(at)));

  private Cells() {}

  /** Reads the rows of one result, choosing each column's reader at the first. */
  public static Fetch.RowReader rows(Choice choice) {
    List<Reader> readers = new ArrayList<>();
    return row -> {
      if (readers.isEmpty()) {
        ResultSetMetaData columns = row.getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          readers.add(chosen(choice, columns, column));
        }
      }
      List<@Nullable Object> cells = new ArrayList<>(readers.size());
      for (Reader reader : readers) {
        cells.add(read(reader, row, cells.size() + 1));
      }
      return Optional.of(cells);
    };
  }

  private static Reader chosen(Choice choice, ResultSetMetaData columns, int column)
      throws SQLException {
    try {
      return choice.of(columns, column);
    } catch (SQLException | RuntimeException e) {
      rethrowUnlessAboutType(e);
      return ResultSet::getString;
    }
  }

  /** A database gains types before its driver does, and one such cell must not cost the row. */
  private static @Nullable Object read(Reader own, ResultSet row, int column) throws SQLException {
    for (int tries = 0; tries <= FALLBACKS.size(); tries++) {
      try {
        return (tries == 0 ? own : FALLBACKS.get(tries - 1)).read(row, column);
      } catch (SQLException | RuntimeException e) {
        rethrowUnlessAboutType(e);
      }
    }
    return UNREADABLE;
  }

  private static void rethrowUnlessAboutType(Exception failure) throws SQLException {
    if (failure instanceof Refusal refusal) {
      throw refusal;
    }
    if (failure instanceof SQLException error
        && String.valueOf(error.getSQLState()).startsWith("08")) {
      throw error;
    }
  }

  /** The reader for a driver that follows JDBC 4.2. A type it does not name is read as text. */
  public static Reader standard(ResultSetMetaData columns, int column) throws SQLException {
    return switch (columns.getColumnType(column)) {
      case Types.BOOLEAN, Types.BIT, Types.REAL, Types.FLOAT, Types.DOUBLE ->
          (row, at) -> Values.scalar(row.getObject(at));
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL ->
          (row, at) -> Values.scalar(row.getBigDecimal(at));
      case Types.DATE -> as(LocalDate.class);
      case Types.TIME -> as(LocalTime.class);
      case Types.TIMESTAMP -> as(LocalDateTime.class);
      case Types.TIME_WITH_TIMEZONE -> as(OffsetTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE -> as(OffsetDateTime.class);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          (row, at) -> Values.scalar(row.getBytes(at));
      default -> ResultSet::getString;
    };
  }

  /** Asks the driver for an object of this class. */
  public static Reader as(Class<?> type) {
    return (row, column) -> Values.scalar(row.getObject(column, type));
  }

  /** Converts the driver's text, as with {@code Values::json} or {@code Values::number}. */
  public static Reader fromText(Function<String, @Nullable Object> conversion) {
    return (row, column) -> {
      String text = row.getString(column);
      return text == null ? null : conversion.apply(text);
    };
  }
}
