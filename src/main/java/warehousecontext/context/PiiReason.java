package warehousecontext.context;

import java.util.Collections;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Personal;
import warehousecontext.catalog.PiiKind;

/** Tells an agent why a column is masked. It names no other column, as that may be hidden. */
final class PiiReason {
  private PiiReason() {}

  /**
   * The firmest reason, or nothing if the column is open.
   *
   * @param named what its name says that it holds
   */
  static @Nullable String of(Column column, @Nullable Personal named) {
    if (!column.pii()) {
      return null;
    }
    return switch (Collections.min(column.piiEvidence())) {
      case DECLARED -> "flagged as PII";
      case CLASSIFIED -> "classified by the warehouse";
      case DERIVED, UNTRACED ->
          column.piiEvidence().contains(PiiKind.UNTRACED)
              ? "may come from PII: its SQL cannot be traced"
              : "comes from PII";
      case UNLISTED -> "not listed in the catalog";
      case NAMED -> "named like " + (named == null ? "personal data" : named.label());
    };
  }
}
