package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.TableDescription.ExampleEntry;

/**
 * A page of tables.
 *
 * @param total the tables on all pages
 * @param definitions the business terms that match the search, as the metrics and examples do
 * @param note what to try next, if no table is served or a search found none
 */
public record TableList(
    @JsonInclude List<Entry> tables,
    int total,
    @Nullable Integer nextOffset,
    List<Term> definitions,
    List<MetricHit> metrics,
    List<ExampleEntry> examples,
    @Nullable String note) {

  /** A table, with the columns that matched the search. */
  public record Entry(
      String table,
      @Nullable String description,
      @Nullable String owner,
      @Nullable String status,
      @Nullable String useInstead,
      List<String> matched) {}

  /** What {@code SELECT MEASURE(name) FROM table} computes. */
  public record MetricHit(String name, String table, @Nullable String description) {}

  /** A business term. */
  public record Term(String term, String meaning) {}
}
