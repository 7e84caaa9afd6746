package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables around one, nearest first.
 *
 * @param edges pairs of a table and one that is built from it
 * @param sources where the column asked for comes from, as {@code table.column}
 * @param note why the sources are not known, if they are not
 * @param truncated whether the farthest tables or edges were left out for size
 */
public record TableLineage(
    String table,
    @JsonInclude List<String> upstream,
    @JsonInclude List<String> downstream,
    List<List<String>> edges,
    @JsonInclude(Include.NON_NULL) @Nullable List<String> sources,
    @Nullable String note,
    boolean truncated) {}
