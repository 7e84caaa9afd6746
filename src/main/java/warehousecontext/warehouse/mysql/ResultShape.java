package warehousecontext.warehouse.mysql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Variants;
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
  private static final Pattern LONG_TYPE = Pattern.compile("(?i)(medium|long)(text|blob)|json");
  private static final Pattern LENGTHENS =
      Pattern.compile("(?i)\\b(repeat|space|[lr]pad|group_concat|json_\\w+agg)\\(");

  /** These compare or repeat whole rows, or have several select lists. */
  private static final Pattern NEEDS_WHOLE_ROWS =
      Pattern.compile("\\b(DISTINCT|UNION|EXCEPT|INTERSECT|ROLLUP)\\b");

  private final WarehouseOptions options;
  private final Set<Integer> bits = new HashSet<>();

  /** By their outputs, counted from 0, and whether each is JSON. */
  private final Map<Integer, Boolean> longOnes = new HashMap<>();

  private final Set<Integer> cutJson = new HashSet<>();

  private ResultShape(WarehouseOptions options) {
    this.options = options;
  }

  static Fetch fetch(GuardedQuery query, Statement statement, WarehouseOptions options)
      throws SQLException {
    ResultShape shape = new ResultShape(options);
    Variants variants = query.variants().orElse(null);
    String sql = query.sql();
    if (variants != null && mayNeedAdapting(sql, variants.tables())) {
      try (ResultSet empty = statement.executeQuery(variants.withoutRows())) {
        shape.learn(empty.getMetaData());
      }
      sql = shape.cut(variants.withNumbers(shape.bits));
    }
    return new Fetch(sql, Cells.rows(shape::cell));
  }

  private static boolean mayNeedAdapting(String sql, List<Table> read) {
    return LENGTHENS.matcher(sql).find()
        || read.stream()
            .flatMap(table -> table.columns().stream())
            .anyMatch(column -> column.type().startsWith("bit") || isLongAndIn(sql, column));
  }

  private static boolean isLongAndIn(String sql, Column column) {
    return LONG_TYPE.matcher(column.type()).lookingAt()
        && sql.contains(column.name().replace("`", "``"));
  }

  /** Whether a column holds text or bytes, and may hold more than so many. */
  static boolean mayBeLong(ResultSetMetaData columns, int column, long length) throws SQLException {
    int most = columns.getPrecision(column);
    return columns.getColumnTypeName(column).matches(".*(TEXT|BLOB)|JSON|VAR.*")
        && (most <= 0 || most > length);
  }

  private void learn(ResultSetMetaData columns) throws SQLException {
    for (int i = 0; i < columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i + 1);
      if (type.equals("BIT")) {
        bits.add(i);
      } else if (mayBeLong(columns, i + 1, kept())) {
        longOnes.put(i, type.equals("JSON"));
      }
    }
  }

  private String cut(String sql) {
    SelectList list = SelectList.of(sql);
    if (NEEDS_WHOLE_ROWS.matcher(list.outline()).find()) {
      return sql;
    }
    StringBuilder cut = new StringBuilder(sql);
    for (int i = list.items().size() - 1; i >= 0; i--) {
      SelectList.Item item = list.items().get(i);
      Boolean json = longOnes.get(i);
      if (json != null && !isUsedAgain(sql, list, i)) {
        cut.insert(item.value().end(), ", " + kept() + ")").insert(item.value().start(), "left(");
        if (json) {
          cutJson.add(i);
        }
      }
    }
    return cut.toString();
  }

  /** Whether another clause may mean this item, by its position, its alias or its text. */
  private static boolean isUsedAgain(String sql, SelectList list, int index) {
    SelectList.Item item = list.items().get(index);
    String outline = list.outline();
    int end = list.items().get(list.items().size() - 1).value().end();
    int grouping = Math.max(outline.indexOf(" GROUP BY "), outline.indexOf(" HAVING "));
    return Pattern.compile("(BY|,) " + (index + 1) + "\\b").matcher(outline).find(end)
        || (!item.alias().isEmpty()
            && Pattern.compile("(?<!\\.|AS )" + Pattern.quote(item.alias()) + "(?!\\.)")
                .matcher(sql)
                .find())
        || (grouping >= 0 && sql.indexOf(item.value().in(sql).strip(), end) >= 0);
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
