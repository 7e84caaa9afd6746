package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Warning;

/**
 * The answer to a query.
 *
 * @param truncated whether the query has more rows than these
 * @param masked the columns that read {@code ***}
 * @param sqlExecuted the query that the warehouse ran, cut if it is very long. A backend may run it
 *     inside a wrapper or a transaction of its own, which changes no row of the answer
 * @param wholeSql the same text uncut, for the audit log
 */
public record QueryResult(
    boolean ok,
    @JsonInclude List<String> columns,
    @JsonInclude List<List<@Nullable Object>> rows,
    boolean truncated,
    List<String> masked,
    List<Warning> warnings,
    String sqlExecuted,
    @JsonIgnore String wholeSql) {
  public QueryResult withoutRows() {
    return new QueryResult(
        ok, columns, List.of(), truncated, masked, warnings, sqlExecuted, wholeSql);
  }
}
