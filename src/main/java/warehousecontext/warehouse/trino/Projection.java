package warehousecontext.warehouse.trino;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.warehouse.CutCells;
import warehousecontext.warehouse.Fetch;
import warehousecontext.warehouse.Values;
import warehousecontext.warehouse.WarehouseOptions;

/**
 * The select list through which a result is fetched: each cell as text that Trino has already cut.
 *
 * <p>The driver takes in a hundred rows of any size before it shows one, and reads the times inside
 * an array or a row in this machine's zone. Trino itself sends a zoned timestamp as wall-clock
 * time, which is two instants when the clocks go back.
 */
final class Projection {
  private final List<Type> types;
  private final CutCells cut;

  private Projection(List<Type> types, CutCells cut) {
    this.types = types;
    this.cut = cut;
  }

  static Fetch plan(String sql, Statement statement, WarehouseOptions options) throws SQLException {
    List<Type> types = Type.ofQuery(sql, statement).parts();
    Projection projection = new Projection(types, new CutCells(options));
    return new Fetch(CutCells.around(sql, types.size(), projection::cell), projection::read);
  }

  private String cell(int position, String column) {
    Type type = types.get(position);
    return isText(type)
        ? "substr(%s, 1, %s)".formatted(column, cut.textLength())
        : "substr(json_format(%s), 1, %s)".formatted(JsonForm.of(type, column), cut.jsonLength());
  }

  private Optional<List<@Nullable Object>> read(ResultSet row) throws SQLException {
    List<@Nullable Object> cells = new ArrayList<>(types.size());
    for (Type type : types) {
      String text = row.getString(cells.size() + 1);
      cells.add(text == null || isText(type) ? text : fromJson(type, text));
    }
    return Optional.of(cells);
  }

  private @Nullable Object fromJson(Type type, String json) {
    return cut.isWhole(json)
        ? JsonForm.value(type, Values.json(json))
        : new Values.Beginning(json.startsWith("\"") ? json.substring(1) : json);
  }

  private static boolean isText(Type type) {
    return type.name().equals("varchar");
  }
}
