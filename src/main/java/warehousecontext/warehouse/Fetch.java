package warehousecontext.warehouse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The text to send for a query, and how to read what comes back. */
public record Fetch(String sql, RowReader reader) {
  /** Turns the rows of one result into {@link Values}. */
  @FunctionalInterface
  public interface RowReader {
    /** The current row, or nothing if the engine held it back because the result is too large. */
    Optional<List<@Nullable Object>> read(ResultSet row) throws SQLException;
  }
}
