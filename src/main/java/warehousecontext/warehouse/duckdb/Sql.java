package warehousecontext.warehouse.duckdb;

import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Collectors;
import warehousecontext.sql.TableName;

/** The pieces of this package's own statements. */
final class Sql {
  /** Gives the name of the one file that is attached. */
  static final String ATTACHED_NAME =
      "SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL";

  private Sql() {}

  /** The engine process has no use for the dialect, which is slow to load. */
  static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String list(Collection<String> texts) {
    return texts.stream().map(Sql::string).collect(Collectors.joining(", ", "[", "]"));
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String literal(Path file) {
    return string(file.toAbsolutePath().toString());
  }

  static String name(String database, TableName table) {
    return String.join(".", quote(database), quote(table.schema()), quote(table.name()));
  }
}
