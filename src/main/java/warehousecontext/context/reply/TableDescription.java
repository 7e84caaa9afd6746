package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Warning;

/** A page of what is known about a table. */
public record TableDescription(
    String table,
    @Nullable String description,
    @Nullable String owner,
    @Nullable String status,
    @Nullable String useInstead,
    List<String> grain,
    @Nullable Long rowCount,
    @JsonInclude List<ColumnEntry> columns,
    @Nullable Integer nextOffset,
    List<JoinEntry> joins,
    List<MetricEntry> metrics,
    List<ExampleEntry> examples,
    @JsonInclude(Include.NON_NULL) @Nullable List<Match> matches,
    List<String> notes,
    List<Warning> warnings) {

  /**
   * A column.
   *
   * @param piiReason why it is masked
   * @param values codes and their meanings
   * @param moreValues how many codes did not fit
   */
  public record ColumnEntry(
      String name,
      String type,
      @JsonInclude(Include.NON_DEFAULT) boolean pii,
      @Nullable String piiReason,
      @Nullable String description,
      Map<String, String> values,
      @JsonInclude(Include.NON_DEFAULT) int moreValues,
      @Nullable Profile profile) {}

  /**
   * What a column holds. What the warehouse cannot compute for its type is left out.
   *
   * @param top pairs of a value and its count, commonest first
   * @param redacted whether the last net replaced something in the values that were read
   */
  public record Profile(
      Long nulls,
      @Nullable Long distinct,
      @JsonInclude(Include.NON_NULL) @Nullable Object min,
      @JsonInclude(Include.NON_NULL) @Nullable Object max,
      List<List<@Nullable Object>> top,
      @JsonIgnore boolean redacted) {}

  /** A stored spelling of a value, and how many rows have it. */
  public record Match(String column, String value, Long count) {}

  /** A way to join another table; {@code on} is runnable SQL. */
  public record JoinEntry(String table, String on, String kind) {}

  /** What {@code MEASURE(name)} computes. */
  public record MetricEntry(String name, @Nullable String description, String sql) {}

  /** A question, and the SQL that answers it. */
  public record ExampleEntry(String question, String sql) {}
}
