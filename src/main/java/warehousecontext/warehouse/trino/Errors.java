package warehousecontext.warehouse.trino;

import java.net.SocketException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.warehouse.Failure;

/** Gives Trino's errors a SQLSTATE. They have only a number, from its {@code StandardErrorCode}. */
final class Errors {
  private static final Pattern FAILED = Pattern.compile("Query failed \\(#\\w+\\): ");

  /** A place in the printed SQL, which the agent never saw. Only analysis gives one. */
  private static final Pattern PLACE = Pattern.compile("line \\d+:\\d+: ");

  private static final Pattern TIME_WITH_TEXT =
      Pattern.compile(
          "^(?=.*\\b(date|timestamp)\\b)(?=.*\\bvarchar\\()(Cannot (apply|check)|IN value)");

  private static final int FIRST_OF_CONNECTORS = 0x100_0000;

  private Errors() {}

  static Failure explain(SQLException error) {
    Matcher failed = FAILED.matcher(String.valueOf(error.getMessage()));
    if (!failed.lookingAt()) {
      return ofRequest(error);
    }
    String message = String.valueOf(error.getMessage()).substring(failed.end());
    String state = state(error.getErrorCode());
    Matcher place = PLACE.matcher(message);
    return place.lookingAt()
        ? new Failure(state, advised(message.substring(place.end())), state.equals("42000"))
        : new Failure(state, message, state.startsWith("57P") || state.equals("53000"));
  }

  /** Rethrows an error unless the statement is at fault, and not the cluster or the way to it. */
  static void throwUnlessRejection(SQLException error) throws SQLException {
    if (explain(error).is("08", "28", "53", "57")) {
      throw error;
    }
  }

  private static String advised(String message) {
    return TIME_WITH_TEXT.matcher(message).find()
        ? message
            + ". Trino reads no string as a time: write DATE '2026-01-31' or TIMESTAMP '2026-01-31 12:00:00'."
        : message;
  }

  private static String state(int code) {
    return switch (code) {
      case 4 -> "42501";
      // A view that no longer fits its tables. The message can name hidden ones.
      case 11, 81, 82 -> "42P17";
      // Syntax, names, types, grouping, windows and recursion.
      case 1,
          6,
          10,
          13,
          15,
          32,
          36,
          43,
          44,
          45,
          46,
          47,
          53,
          54,
          55,
          58,
          60,
          61,
          62,
          63,
          64,
          65,
          66,
          67,
          68,
          69,
          70,
          71,
          72,
          73,
          74,
          75,
          76,
          77,
          83,
          87,
          88,
          89,
          90,
          91 ->
          "42000";
      case 8 -> "22012";
      case 19 -> "22003";
      // A function's argument, a cast, a literal, or JSON.
      case 7, 9, 59, 113, 114, 115, 116, 117, 118 -> "22000";
      case 28 -> "21000";
      case 23 -> "25006";
      // Cancelled by a client, or past a limit on time or processor time.
      case 2, 3, 131_075, 131_077 -> "57014";
      // Killed or preempted by an administrator.
      case 38, 131_080 -> "57P01";
      // No workers, shutting down, starting up, or the catalog is not ready.
      case 65_541, 65_545, 65_548, 65_565, 125 -> "57P03";
      // The queue is full.
      case 131_074 -> "53000";
      // Memory, spill space, or too large a page.
      case 37, 65_538, 131_072, 131_073, 131_076, 131_078, 131_079 -> "53200";
      // Too much text, too many stages, too deep, or past the cluster's own scan limit.
      case 35, 40, 108, 132, 131_081 -> "54000";
      // A connector's own code: its metastore, storage or database has failed.
      default -> code >= FIRST_OF_CONNECTORS ? "58000" : "HY000";
    };
  }

  /** The driver quotes a reply that it cannot read, which may hold rows. */
  private static Failure ofRequest(SQLException error) {
    Throwable root = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage()).startsWith("Authentication failed")) {
        return new Failure("28000", String.valueOf(cause.getMessage()), true);
      }
      root = cause;
    }
    boolean network = root instanceof SocketException || root instanceof UnknownHostException;
    return new Failure("08006", String.valueOf(root.getMessage()), network);
  }
}
