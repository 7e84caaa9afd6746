package warehousecontext.guard.order;

import java.util.Set;
import warehousecontext.guard.Refusal;

/**
 * What the engine's plan for one query must not do, where the SQL cannot say so. A backend holds
 * its engine to this with settings, or by asking for the plan.
 *
 * @param indexes it must not read these, which hold PII
 * @param lookups whether the query could have searched or sorted by an index that it is kept from;
 *     if not, the engine would only read such an index in place of its table
 * @param ownSorts whether it must make no sort or index of its own, which could take in PII
 */
public record Steering(Set<String> indexes, boolean lookups, boolean ownSorts) {
  public static final Steering NONE = new Steering(Set.of(), false, false);

  /** For a query whose plan cannot be kept from these indexes. */
  public static Refusal refusal() {
    return new Refusal(
        Refusal.Code.PII,
        "A view here depends on the order of rows that it reads through an index on personal"
            + " data, which would show in the answer. Query the view's own tables.");
  }
}
