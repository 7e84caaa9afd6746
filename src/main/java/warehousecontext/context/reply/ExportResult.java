package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Warning;

/**
 * What an export holds. The other fields are those of a {@link QueryResult}.
 *
 * @param path its file, once it has one
 * @param rows how many, not counting the header
 */
public record ExportResult(
    boolean ok,
    @Nullable String path,
    int rows,
    boolean truncated,
    List<String> masked,
    List<Warning> warnings,
    String sqlExecuted,
    @JsonIgnore String wholeSql) {
  public ExportResult savedAs(Path file) {
    return new ExportResult(
        ok, file.toString(), rows, truncated, masked, warnings, sqlExecuted, wholeSql);
  }

  public ExportResult with(List<Warning> more) {
    List<Warning> all = Stream.concat(warnings.stream(), more.stream()).toList();
    return new ExportResult(ok, path, rows, truncated, masked, all, sqlExecuted, wholeSql);
  }
}
