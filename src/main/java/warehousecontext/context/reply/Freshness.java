package warehousecontext.context.reply;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a table is up to date.
 *
 * @param status {@code fresh}, {@code stale} or {@code unknown}
 * @param basis where {@code lastUpdated} comes from, or why there is none
 * @param staleUpstream the stale tables that it is built from, nearest first
 * @param datedByRows whether {@code lastUpdated} is from its freshness column
 */
public record Freshness(
    String table,
    String status,
    @Nullable String lastUpdated,
    @Nullable Number ageHours,
    @Nullable Number expectedHours,
    String basis,
    List<String> staleUpstream,
    @JsonIgnore boolean datedByRows) {

  public boolean stale() {
    return status.equals("stale");
  }

  /** A new build of old data is old data, so only its own rows can then show it to be fresh. */
  public Freshness builtFromStale(List<String> visible) {
    String verdict = datedByRows && status.equals("fresh") ? status : "stale";
    String why = basis + "; it is built from a stale source";
    return new Freshness(
        table, verdict, lastUpdated, ageHours, expectedHours, why, visible, datedByRows);
  }
}
