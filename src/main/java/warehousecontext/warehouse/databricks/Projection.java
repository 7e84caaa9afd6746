package warehousecontext.warehouse.databricks;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.CutCells;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.Values;
import warehousecontext.warehouse.WarehouseOptions;

/**
 * The select list through which a result is fetched: each cell as its type and its text. The driver
 * drops a timestamp's offset, and how it is sent nested values is not documented, so the warehouse
 * writes them as JSON. It also cuts long cells, as it aborts a result of over 25 MiB.
 *
 * <p>{@code array} and {@code map} are quoted: after either as a bare word, Spark takes the next
 * {@code >>} for the end of a type.
 */
final class Projection {
  private static final String OPTIONS =
      "`map`('ignoreNullFields', 'false', 'timeZone', 'UTC', 'timestampFormat', %1$s, 'timestampNTZFormat', %1$s)"
          .formatted(Sql.DIALECT.string("yyyy-MM-dd'T'HH:mm:ss.SSSSSS"));

  private final int width;
  private final CutCells cut;
  private final Map<String, Type> types = new HashMap<>();

  private Projection(int width, CutCells cut) {
    this.width = width;
    this.cut = cut;
  }

  static Fetch plan(String sql, int width, WarehouseOptions options) {
    Projection projection = new Projection(width, new CutCells(options));
    String around =
        CutCells.around(sql, width, (position, column) -> projection.typeAndText(column));
    return new Fetch(Sql.sendable(around), projection::read);
  }

  private String typeAndText(String column) {
    return "typeof(%1$s), if(typeof(%1$s) LIKE 'string%%', left(string(%1$s), %2$s), left(to_json(`array`(%1$s), %3$s), %4$s))"
        .formatted(column, cut.textLength(), OPTIONS, cut.jsonLength());
  }

  private Optional<List<@Nullable Object>> read(ResultSet row) throws SQLException {
    List<@Nullable Object> cells = new ArrayList<>(width);
    for (int i = 1; i <= width; i++) {
      String type = row.getString(2 * i - 1);
      String text = row.getString(2 * i);
      cells.add(text == null || type.startsWith("string") ? text : fromJson(type, text));
    }
    return Optional.of(cells);
  }

  private @Nullable Object fromJson(String type, String array) {
    if (cut.isWhole(array) && Values.json(array) instanceof List<?> one) {
      return types.computeIfAbsent(type, Type::parse).value(one.get(0));
    }
    return new Values.Beginning(array.substring(array.startsWith("[\"") ? 2 : 1));
  }
}
