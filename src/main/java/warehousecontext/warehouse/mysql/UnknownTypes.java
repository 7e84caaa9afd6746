package warehousecontext.warehouse.mysql;

import java.lang.reflect.Field;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.mariadb.jdbc.client.DataType;

/**
 * Has the driver take a type that it lacks as bytes. It would fail the whole result while reading
 * its columns, and has no setting for this, so the gaps in its table of types are filled.
 */
final class UnknownTypes {
  private static final int VECTOR = 242;

  /** A true geometry may be 4 GB long. */
  private static final int LONGEST_VECTOR = 1 << 16;

  private UnknownTypes() {}

  static void readAsBytes() {
    try {
      Field field = DataType.class.getDeclaredField("typeMap");
      field.setAccessible(true);
      DataType[] types = (DataType[]) field.get(null);
      for (int code = 0; code < types.length; code++) {
        if (types[code] == null) {
          types[code] = code == VECTOR ? DataType.GEOMETRY : DataType.BLOB;
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The driver has no table of types", e);
    }
  }

  /** A vector passes for a short geometry, which nothing else is. */
  static boolean isVector(ResultSetMetaData columns, int column) throws SQLException {
    int length = columns.getPrecision(column);
    return columns.getColumnTypeName(column).equals("GEOMETRY")
        && length > 0
        && length < LONGEST_VECTOR;
  }
}
