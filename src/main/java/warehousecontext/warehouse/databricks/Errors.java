package warehousecontext.warehouse.databricks;

import com.databricks.internal.sdk.core.DatabricksError;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import warehousecontext.warehouse.Failure;

/**
 * Gives the driver's errors a SQLSTATE, where it has only a code of its own, and a short message.
 */
final class Errors {
  private static final String FAILED = "Statement execution failed";
  private static final String OVERFLOW = "Inline byte limit exceeded";
  private static final String LOST_SESSION = "08003";
  private static final Pattern SESSION_GONE =
      Pattern.compile(
          "(?i)invalid[ _]?session|session\\b.{0,80}(expired|not found|not exist|closed)");

  private static final Pattern SCOPE_REFUSED =
      Pattern.compile("invalid_scope|access_denied|not assigned to the client|required scopes");

  private Errors() {}

  static Failure explain(SQLException error) {
    if (error instanceof SQLTimeoutException || "HY008".equals(error.getSQLState())) {
      return new Failure("57014", "The warehouse stopped the statement.", true);
    }
    return String.valueOf(error.getMessage()).startsWith(FAILED)
        ? ofStatement(error)
        : ofRequest(error);
  }

  static boolean sessionIsLost(SQLException error) {
    return explain(error).sqlState().equals(LOST_SESSION);
  }

  /** Whether a result was larger than the 25 MiB that may come in a reply. */
  static boolean overflowsReply(SQLException error) {
    return explain(error).message().contains(OVERFLOW);
  }

  static boolean refusesScope(SQLException error) {
    return SCOPE_REFUSED.matcher(explain(error).message()).find();
  }

  static boolean refusesQueryTags(SQLException error) {
    return explain(error).message().toLowerCase(Locale.ROOT).contains("query_tags");
  }

  /** Whether a statement is not allowed, or not known, so that sending it again will not help. */
  static boolean isRejection(SQLException error) {
    return explain(error).is("42", "0A");
  }

  static void throwUnlessRejection(SQLException error) throws SQLException {
    if (!isRejection(error)) {
      throw error;
    }
  }

  /** Whether the warehouse was away or short of something, whatever the statement asked. */
  static boolean isPassing(SQLException error) {
    return !statementFailed(error) || explain(error).is("08", "40", "53", "57", "58");
  }

  static void throwIfPassing(SQLException error) throws SQLException {
    if (isPassing(error)) {
      throw error;
    }
  }

  /** Whether an error has no class that tells if it will last. */
  static boolean isInternal(SQLException error) {
    return explain(error).is("XX", "HY");
  }

  static boolean isDenial(SQLException error) {
    return explain(error).sqlState().equals("42501");
  }

  /** Whether the warehouse took a statement and could not carry it out. */
  static boolean statementFailed(SQLException error) {
    return String.valueOf(error.getMessage()).startsWith(FAILED) && !sessionIsLost(error);
  }

  /** The driver puts the whole statement before the warehouse's message. */
  private static Failure ofStatement(SQLException error) {
    String message =
        String.valueOf(error.getMessage())
            .replaceFirst("(?s).*\nFAILED\\. Error Message: ", "")
            .replaceFirst("(?s)(\\s*== SQL|, Error code: ).*", "")
            .strip();
    String state = Objects.requireNonNullElse(error.getSQLState(), "HY000");
    if (state.equals("HY000") && SESSION_GONE.matcher(message).find()) {
      return new Failure(LOST_SESSION, message, false);
    }
    if (message.startsWith("[UDTF_ALIAS_NUMBER_MISMATCH]")) {
      // The guard gave it one alias, which the agent never wrote.
      return new Failure(state, "For a map, write FROM t LATERAL VIEW explode(m) AS k, v.", true);
    }
    return new Failure(message.contains(OVERFLOW) ? "54000" : state, message, false);
  }

  /** A request that failed ran no query, so its message quotes no value. */
  private static Failure ofRequest(SQLException error) {
    Throwable root = error;
    int status = 0;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      root = cause;
      status = cause instanceof DatabricksError http ? http.getStatusCode() : status;
    }
    String message = root instanceof DatabricksError ? "" + root.getMessage() : root.toString();
    if (status == 401 || message.contains("invalid_client")) {
      return new Failure("28000", "The credentials were rejected: " + message, true);
    }
    if (status == 429 || status == 503) {
      return new Failure("53000", "Databricks is busy; try again shortly: " + message, true);
    }
    if (status != 0 && SESSION_GONE.matcher(message).find()) {
      return new Failure(LOST_SESSION, message, true);
    }
    boolean unreached = status != 0 || "CONNECTION_ERROR".equals(error.getSQLState());
    return new Failure(unreached ? "08001" : "HY000", message, unreached);
  }
}
