package warehousecontext.catalog;

/** Why no query may read a table that agents can see. An earlier one outranks a later. */
public enum Withholding {
  /** The warehouse cannot describe it. */
  UNREADABLE,
  /** A flag that matches nothing may be meant for it. */
  STRAY_FLAG,
  /** It reads past a row policy. Its values are those of an open table, so it masks no other. */
  FOREIGN_ROWS
}
