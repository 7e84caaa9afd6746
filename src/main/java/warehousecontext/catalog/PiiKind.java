package warehousecontext.catalog;

import warehousecontext.catalog.pii.PiiNames;

/** Why a column counts as personal data. {@code pii: false} clears all but {@link #DECLARED}. */
public enum PiiKind {
  /** A warehouse tag, the catalog file or dbt says so. */
  DECLARED,
  /** The warehouse's own classifier says so. */
  CLASSIFIED,
  /** It or its table has a tag of which the warehouse keeps the name from this role. */
  UNSEEN_TAG,
  /** It comes from a personal or hidden column. */
  DERIVED,
  /** Beside {@link #DERIVED}: it only may, as the SQL that makes it cannot be traced. */
  UNTRACED,
  /** Beside {@link #DERIVED}: a personal column is a copy of it, or is generated from it. */
  ORIGINAL,
  /** Beside {@link #DERIVED}: a comparison with PII picks the row that it comes from. */
  LOOKED_UP,
  /** Beside {@link #DERIVED}: a user's function computes it, and may read any table. */
  FETCHED,
  /** Beside {@link #DERIVED}: it holds whole rows, which have a personal or hidden field. */
  IN_FIELD,
  /** The catalog file says {@code unlisted: masked}, and has no entry for it. */
  UNLISTED,
  /** Its name says so: see {@link PiiNames}. */
  NAMED;

  /** Whether tracing finds it, as it does {@link #DERIVED} and those that stand beside that. */
  public boolean isTraced() {
    return compareTo(DERIVED) >= 0 && compareTo(IN_FIELD) <= 0;
  }
}
