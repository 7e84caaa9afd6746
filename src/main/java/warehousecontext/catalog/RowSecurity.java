package warehousecontext.catalog;

/** Whether a policy of the warehouse decides which rows of a table or view this role gets. */
public enum RowSecurity {
  NONE,
  /** When the role reads it itself. A view may read it with other rights, and says so itself. */
  DIRECT,
  /** Also when the role reads it through a view. */
  THROUGH_VIEWS
}
