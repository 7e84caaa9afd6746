package warehousecontext.warehouse.databricks;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;

/** Writes and sends the backend's own statements. */
final class Sql {
  static final Dialect DIALECT = Dialect.named("databricks");

  /** A pattern for one part of a name, as a group. */
  static final String PART = "(`(?:[^`]|``)++`|[\\p{L}\\p{N}_]++)";

  /** The same for a table's catalog, schema and name. */
  static final String FULL_NAME = String.join("\\s*\\.\\s*", PART, PART, PART);

  /** The warehouse expands the first, and the driver deletes the second, wherever it stands. */
  private static final Pattern REWRITTEN = Pattern.compile("(?i)\\$\\{|\\sESCAPE\\s+['\"]['\"]");

  private Sql() {}

  /** A table's full name, on a connection to {@code catalog}. */
  static String name(String catalog, TableName table) {
    return DIALECT.fullName(catalog, table);
  }

  /** The table that {@link #FULL_NAME} has found, on a connection to {@code catalog}. */
  static TableName table(String catalog, MatchResult name) {
    return SchemaName.of(catalog, stored(name.group(1)), stored(name.group(2)))
        .table(stored(name.group(3)));
  }

  /** Unity Catalog keeps the names of catalogs, schemas and tables in lower case. */
  static String stored(String name) {
    return unquoted(name).toLowerCase(Locale.ROOT);
  }

  /** A name that may have backticks, which people also copy into the settings. */
  static String unquoted(String name) {
    return name.strip().replaceFirst("^`(.*)`$", "$1").replace("``", "`");
  }

  /** Returns {@code sql}, unless it would be changed on its way. Every statement passes here. */
  static String sendable(String sql) {
    if (REWRITTEN.matcher(sql).find()) {
      throw new Refusal(
          Refusal.Code.UNSUPPORTED,
          "A name with ${ in it, or an empty ESCAPE, cannot be sent to Databricks. Leave it out.");
    }
    return sql;
  }

  static void forEachRow(Connection connection, String sql, Statements.RowAction action)
      throws SQLException {
    Statements.forEachRow(connection, sendable(sql), action);
  }

  /** The first column of each row. */
  static List<String> texts(Connection connection, String sql) throws SQLException {
    return Statements.texts(connection, sendable(sql));
  }
}
