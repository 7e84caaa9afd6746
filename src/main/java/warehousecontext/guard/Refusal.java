package warehousecontext.guard;

import java.util.Locale;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Withholding;

/** Why a query gets no answer. The message tells the agent what to write instead. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The kinds of refusal that a client can tell apart. */
  public enum Code {
    SYNTAX,
    NOT_SELECT,
    UNSUPPORTED,
    FUNCTION,
    UNKNOWN_TABLE,
    UNKNOWN_COLUMN,
    AMBIGUOUS,
    PII,
    TOO_LARGE,
    /** A client sees {@code too_large}. Asking for less of the answer does not help. */
    OVER_MAX_SCAN,

    TIMEOUT,
    WAREHOUSE,
    UNAVAILABLE;

    /** The code as replies and the audit log spell it. */
    public String label() {
      return (this == OVER_MAX_SCAN ? TOO_LARGE : this).name().toLowerCase(Locale.ROOT);
    }
  }

  private final Code code;
  private final String reason;

  public Refusal(Code code, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.reason = reason;
  }

  /** Refuses any use of a table that is withheld. */
  public static void ifWithheld(Table table) {
    Table.Restrictions restrictions = table.restrictions();
    if (restrictions.withheld() != null) {
      boolean flagged = restrictions.withholding() == Withholding.STRAY_FLAG;
      throw new Refusal(flagged ? Code.PII : Code.UNAVAILABLE, restrictions.withheld());
    }
  }

  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
