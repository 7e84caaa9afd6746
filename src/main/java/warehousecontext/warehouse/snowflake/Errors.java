package warehousecontext.warehouse.snowflake;

import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import warehousecontext.warehouse.Failure;

/** What the driver's exceptions mean. Many have a SQLSTATE that says nothing, so codes decide. */
final class Errors {
  static final String LOST = "08006";

  private static final String UNAVAILABLE = "57P03";

  /** "Max LOB size exceeded." */
  private static final int VALUE_TOO_LARGE = 100082;

  private static final Set<Integer> SESSION_ENDED =
      Set.of(390110, 390111, 390112, 390113, 390114, 390115, 390195, 390318);

  /** Codes for which no query can run, each with what Snowflake's message leaves out. */
  private static final Map<Integer, String> REMEDIES =
      Map.of(
          606, " Set SNOWFLAKE_WAREHOUSE to a warehouse on which the role has USAGE.",
          90064, "",
          90073, "",
          200015, "",
          200045, " Check the private key and SNOWFLAKE_PRIVATE_KEY_PASSPHRASE.",
          390144, " Check the account, the user, its RSA_PUBLIC_KEY and this machine's clock.",
          394508,
              " Set SNOWFLAKE_PASSCODE to a new code. One serves for later sign-ins too once an admin has run ALTER ACCOUNT SET ALLOW_CLIENT_MFA_CACHING = TRUE.");

  /** The driver signed in again by itself, to a session that is not locked down. */
  static final class SessionReplaced extends SQLException {
    private static final long serialVersionUID = 1L;

    SessionReplaced() {
      super("The Snowflake session was replaced. Try again.", LOST);
    }
  }

  private Errors() {}

  static Failure explain(SQLException error) {
    String message = String.valueOf(error.getMessage());
    if (SESSION_ENDED.contains(error.getErrorCode())) {
      return new Failure(LOST, message, true);
    }
    if (error.getErrorCode() == VALUE_TOO_LARGE) {
      return new Failure("54000", message, false);
    }
    String remedy = REMEDIES.get(error.getErrorCode());
    if (remedy != null) {
      return new Failure(UNAVAILABLE, message + remedy, true);
    }
    // A statement that did not compile has read no row.
    return new Failure(
        Objects.requireNonNullElse(error.getSQLState(), "HY000"),
        message,
        message.startsWith("SQL compilation error"));
  }

  /** Whether the session had expired or been replaced, which is not how a query is killed. */
  static boolean sessionHasEnded(SQLException error) {
    return SESSION_ENDED.contains(error.getErrorCode()) || error instanceof SessionReplaced;
  }

  /**
   * Throws an error unless Snowflake rejected that very statement. So it throws for want of a
   * session, a warehouse or time, and for the driver's own, which may come after some rows.
   */
  static void throwUnlessRejection(SQLException error) throws SQLException {
    if (explain(error).is("08", "57") || error.getErrorCode() / 1000 == 200) {
      throw error;
    }
  }

  /** Whether the account itself answered a sign-in with no. The driver's own codes are 200xxx. */
  static boolean isRejectedSignIn(SQLException error) {
    return error.getErrorCode() / 10_000 == 39;
  }
}
