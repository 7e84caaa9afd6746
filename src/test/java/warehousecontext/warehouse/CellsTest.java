package warehousecontext.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void aCellThatItsReaderCannotReadComesAsText() throws SQLException {
    Fetch.RowReader reader =
        Cells.rows(
            (columns, column) ->
                switch (column) {
                  case 1 -> throw new NullPointerException();
                  case 2 -> Cells.as(LocalDate.class);
                  default -> Cells.standard(columns, column);
                });
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
        ResultSet row = h2.createStatement().executeQuery("SELECT ARRAY[1, 2], 'never', 7")) {
      row.next();

      assertThat(reader.read(row)).contains(List.of("[1, 2]", "never", 7L));
    }
  }
}
