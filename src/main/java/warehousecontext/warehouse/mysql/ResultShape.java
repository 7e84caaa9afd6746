package warehousecontext.warehouse.mysql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Variants;
import warehousecontext.guard.rewrite.CastOutputs;
import warehousecontext.guard.rewrite.CutOutputs;
import warehousecontext.warehouse.Cells;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.Values;
import warehousecontext.warehouse.WarehouseOptions;

/**
 * Adapts a query to the types of its result, which a first run without rows tells.
 *
 * <p>A computed BIT is cast to a number. The server sends one as its bits or as decimal digits,
 * depending on the plan, and labels both alike: the byte 0x31 could be 49 or 1.
 *
 * <p>A value that may be long is cut in the server: {@code SELECT left(body, 4064) FROM docs}.
 */
final class ResultShape {
  private static final Pattern BIT_OR_LONG =
      Pattern.compile("(?i)bit|(medium|long)(text|blob)|json");

  private final WarehouseOptions options;

  // Outputs, counted from 0.
  private final Set<Integer> bits = new HashSet<>();
  private final Set<Integer> cut = new HashSet<>();
  private final Set<Integer> cutJson = new HashSet<>();

  private ResultShape(WarehouseOptions options) {
    this.options = options;
  }

  static Fetch fetch(GuardedQuery query, Statement statement, WarehouseOptions options)
      throws SQLException {
    ResultShape shape = new ResultShape(options);
    Variants variants = query.variants().orElse(null);
    String sql = query.sql();
    if (variants != null && mayNeedAdapting(variants)) {
      try (ResultSet empty = statement.executeQuery(variants.withoutRows())) {
        shape.learn(empty.getMetaData(), variants);
      }
      sql =
          variants.with(
              new CastOutputs(shape.bits, "UNSIGNED"),
              new CutOutputs(shape.cut, "left", shape.kept()));
    }
    return new Fetch(sql, Cells.rows(shape::cell));
  }

  private static boolean mayNeedAdapting(Variants variants) {
    return variants.lengthens()
        || variants.sourceTypes().anyMatch(type -> BIT_OR_LONG.matcher(type).lookingAt());
  }

  /** Whether a column holds text or bytes, and may hold more than so many. */
  static boolean mayBeLong(ResultSetMetaData columns, int column, long length) throws SQLException {
    int most = columns.getPrecision(column);
    return columns.getColumnTypeName(column).matches(".*(TEXT|BLOB)|JSON|VAR.*")
        && (most <= 0 || most > length);
  }

  private void learn(ResultSetMetaData columns, Variants variants) throws SQLException {
    for (int i = 0; i < columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i + 1);
      if (type.equals("BIT")) {
        bits.add(i);
      } else if (mayBeLong(columns, i + 1, kept()) && variants.mayCut(i)) {
        cut.add(i);
        if (type.equals("JSON")) {
          cutJson.add(i);
        }
      }
    }
  }

  /** Cut JSON arrives as text, and can be parsed only if it is whole. */
  private Cells.Reader cell(ResultSetMetaData columns, int column) throws SQLException {
    return cutJson.contains(column - 1)
        ? Cells.fromText(
            text ->
                text.codePointCount(0, text.length()) < kept()
                    ? Values.json(text)
                    : new Values.Beginning(text))
        : MySqlCells.of(columns, column, options.timeZone());
  }

  /** More than a cell may hold, so that a value which the server has cut is marked as cut. */
  private long kept() {
    return 2L * options.fetchedCellChars() + 64;
  }
}
