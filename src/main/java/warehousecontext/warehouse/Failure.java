package warehousecontext.warehouse;

import java.util.stream.Stream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;

/**
 * A warehouse's error, classified by its SQLSTATE.
 *
 * @param valueFree whether the message is known to quote no stored value
 */
public record Failure(String sqlState, String message, boolean valueFree) {
  private static final int MAX_MESSAGE_CHARS = 600;

  /** Drivers throw unchecked exceptions at values they cannot convert, and quote values in them. */
  public static Failure unchecked(Throwable thrown) {
    return new Failure(
        thrown instanceof OutOfMemoryError ? "53200" : "HY000",
        "The result could not be read; cast unusual types to text. " + thrown,
        false);
  }

  /** The refusal for it. Messages can quote values, so those about personal data are withheld. */
  public Refusal refusal(boolean readsPiiTable) {
    if (wasCancelled()) {
      return new Refusal(Code.TIMEOUT, "The warehouse stopped the query. " + QueryRunner.DO_LESS);
    }
    if (is("53200", "54")) {
      return new Refusal(
          Code.TOO_LARGE,
          "The query needs more memory, or builds a larger value, than the warehouse allows. "
              + QueryRunner.DO_LESS);
    }
    Code code = is("08", "28", "53", "57P", "58") ? Code.UNAVAILABLE : Code.WAREHOUSE;
    if (readsPiiTable && !valueFree) {
      return new Refusal(
          code,
          "The query failed in the warehouse (SQLSTATE "
              + sqlState
              + "). Its message is withheld, because it could quote personal data. "
              + advice());
    }
    return new Refusal(code, Bounds.shorten(message, MAX_MESSAGE_CHARS));
  }

  /** Whether a time limit or an administrator ended the statement. */
  boolean wasStopped() {
    return wasCancelled() || is("57P01");
  }

  private boolean wasCancelled() {
    return is("57014", "HYT", "HY008");
  }

  private String advice() {
    if (is("22012")) {
      return "It divided by zero: write x / NULLIF(y, 0).";
    }
    if (is("22003")) {
      return "A number is out of range: cast it to a wider type, and check function arguments.";
    }
    if (is("22")) {
      return "A value does not suit a cast or a function: check casts, comparisons between"
          + " different types and format strings, or skip bad values with CASE or, if the"
          + " warehouse has it, TRY_CAST.";
    }
    if (is("21")) {
      return "A subquery used as a value returned several rows: aggregate it, or use IN.";
    }
    return is("42")
        ? "Check argument types, and that each selected column is grouped or aggregated."
        : "Run parts of the query alone to find the one that fails.";
  }

  /** Whether its SQLSTATE starts with any of these. */
  public boolean is(String... prefixes) {
    return Stream.of(prefixes).anyMatch(sqlState::startsWith);
  }
}
