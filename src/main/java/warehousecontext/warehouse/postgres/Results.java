package warehousecontext.warehouse.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgResultSet;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Fetch;

/** Reads a query's rows: whole, or where those are too large, with cells cut by the server. */
record Results(Types types, int maxCellChars) {
  Fetch.RowReader reader() {
    return Cells.rows((columns, column) -> new ColumnReader());
  }

  /** The query with each column as its type and the start of its text. It keeps the order. */
  String cutSql(String sql, int outputs) {
    List<String> names = IntStream.range(0, outputs).mapToObj(i -> "c" + i).toList();
    String cell =
        // concat prints a value as the server would send it, but copies it twice to do so.
        "pg_typeof(#)::oid, left(CASE WHEN pg_column_size(#) < 8192 THEN concat(#) ELSE #::text END, "
            + kept()
            + ")";
    return "SELECT %s FROM (%s) whole (%s)"
        .formatted(
            names.stream().map(name -> cell.replace("#", name)).collect(joining(", ")),
            sql,
            String.join(", ", names));
  }

  Fetch.RowReader cutReader() {
    return row -> {
      List<@Nullable Object> cells = new ArrayList<>();
      for (int at = 1; at < row.getMetaData().getColumnCount(); at += 2) {
        long oid = row.getLong(at);
        String text = row.getString(at + 1);
        if (text == null) {
          cells.add(null);
        } else {
          boolean whole = text.codePointCount(0, text.length()) < kept();
          cells.add(whole ? types.conversion(oid).apply(text) : types.beginning(oid, text));
        }
      }
      return Optional.of(cells);
    };
  }

  /** Looks its column's type up once. Only a row tells the oid without a round trip. */
  private final class ColumnReader implements Cells.Reader {
    private @Nullable Function<String, @Nullable Object> conversion;

    @Override
    public @Nullable Object read(ResultSet row, int column) throws SQLException {
      if (conversion == null) {
        conversion =
            types.conversion(
                Integer.toUnsignedLong(row.unwrap(PgResultSet.class).getColumnOID(column)));
      }
      String text = row.getString(column);
      return text == null ? null : conversion.apply(text);
    }
  }

  /** Enough for a full cell even of bytes, which come as two digits each. */
  private long kept() {
    return 2L * maxCellChars + 64;
  }
}
