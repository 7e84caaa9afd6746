package warehousecontext.warehouse;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import warehousecontext.warehouse.duckdb.DuckDbScratch;
import warehousecontext.warehouse.mysql.MySqlScratch;
import warehousecontext.warehouse.postgres.PostgresScratch;
import warehousecontext.warehouse.sqlite.SqliteScratch;

/** An empty database on a real engine: a plain connection that can write, and the backend on it. */
public record ScratchDatabase(Connection admin, Warehouse warehouse) implements AutoCloseable {

  /** A new one in the engine of this dialect. */
  static ScratchDatabase create(String dialect, String name) throws Exception {
    return switch (dialect) {
      case "sqlite" -> SqliteScratch.create(name);
      case "postgres" -> PostgresScratch.create(name);
      case "mysql" -> MySqlScratch.create(name);
      default -> throw new IllegalArgumentException(dialect);
    };
  }

  /** A new one that the script has filled. DuckDB's file goes in the folder. */
  static ScratchDatabase holding(String dialect, String name, Path folder, List<String> script)
      throws Exception {
    if (dialect.equals("duckdb")) {
      return DuckDbScratch.holding(folder.resolve(name + ".duckdb"), script);
    }
    ScratchDatabase database = create(dialect, name);
    database.execute(script.toArray(String[]::new));
    return database;
  }

  void execute(String... statements) throws SQLException {
    Statements.execute(admin, statements);
  }

  /** The engine's own answer, as text. */
  List<List<String>> direct(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = admin.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(result.getString(i)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    warehouse.close();
    admin.close();
  }
}
