package warehousecontext.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.TableName;

/**
 * How dbt builds a table, for tracing. Its parents are in {@link Table#upstream()}.
 *
 * @param compiledSql in the project's dialect, with ephemeral models as CTEs, inlined or only
 *     named; null if none can be found
 * @param relations each parent by the name that the SQL gives it, which may be those of another
 *     target, with the table that it is here
 * @param ephemerals the ephemeral models that it reads, at any depth
 * @param absent the ancestors that the warehouse does not show, such as sources in another
 *     database, each with the columns that dbt declares personal
 */
public record DbtModel(
    @Nullable String compiledSql,
    Map<TableName, TableName> relations,
    List<Ephemeral> ephemerals,
    Map<TableName, Set<String>> absent) {

  /**
   * A model that has no table.
   *
   * @param cte the name of the CTE that holds it in its children's compiled SQL
   * @param piiColumns the columns that dbt declares personal
   */
  public record Ephemeral(String cte, @Nullable String compiledSql, Set<String> piiColumns) {
    /** Whether a flag covers the column. One on a struct's field covers the struct. */
    public boolean flags(String column) {
      return piiColumns.stream()
          .map(flag -> flag.replaceAll("[\"`]", ""))
          .anyMatch(
              flag ->
                  flag.equalsIgnoreCase(column)
                      || Words.lower(flag).startsWith(Words.lower(column) + "."));
    }
  }
}
