package warehousecontext.warehouse.snowflake;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Statements;

/**
 * Finds the tables and views that have a row access policy. POLICY_REFERENCES is for owners and
 * admins, but GET_DDL shows any reader that there is one.
 */
final class RowPolicies {
  private static final Pattern QUOTED = Pattern.compile("(?s)'(?:[^'\\\\]|\\\\.)*+'|\"[^\"]*+\"");
  private static final Pattern POLICY = Pattern.compile("(?i)\\bROW\\s+ACCESS\\s+POLICY\\b");

  private RowPolicies() {}

  /** It takes one statement. Only a warning hangs on it, so a rejection finds none. */
  static Set<TableName> among(Connection connection, String database, List<TableName> tables)
      throws SQLException {
    StringJoiner sql = new StringJoiner(" UNION ALL ");
    for (int i = 0; i < tables.size(); i++) {
      sql.add(
          "SELECT %s, GET_DDL('TABLE', %s)".formatted(i, Sql.nameAsText(database, tables.get(i))));
    }
    Set<TableName> found = new HashSet<>();
    try {
      Statements.forEachRow(
          connection,
          sql.toString(),
          row -> {
            if (POLICY
                .matcher(QUOTED.matcher(String.valueOf(row.getString(2))).replaceAll(" "))
                .find()) {
              found.add(tables.get(row.getInt(1)));
            }
          });
    } catch (SQLException e) {
      if (Errors.isAboutTheSession(e)) {
        throw e;
      }
    }
    return found;
  }
}
