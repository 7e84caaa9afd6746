package warehousecontext.catalog;

/** Why a column counts as personal data. {@code pii: false} clears all but {@link #DECLARED}. */
public enum PiiKind {
  /** A warehouse tag, the catalog file or dbt says so. */
  DECLARED,
  /** The warehouse's own classifier says so. */
  CLASSIFIED,
  /** It comes from a personal or hidden column. */
  DERIVED,
  /** Beside {@link #DERIVED}: it only may, as the SQL that makes it cannot be traced. */
  UNTRACED,

  /** The catalog file says {@code unlisted: masked}, and has no entry for it. */
  UNLISTED,
  /** Its name says so: see {@link PiiNames}. */
  NAMED
}
