package warehousecontext.warehouse.postgres;

import java.sql.SQLException;
import java.util.Objects;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import warehousecontext.warehouse.Failure;

/** Classifies the errors of the server and the driver. */
final class Errors {
  private Errors() {}

  static Failure explain(SQLException error) {
    if (isOverflow(error)) {
      return new Failure("54000", "The result is too large.", true);
    }
    String state = Objects.requireNonNullElse(error.getSQLState(), "HY000");
    ServerErrorMessage server = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
    if (server == null) {
      return new Failure(state, String.valueOf(error.getMessage()), state.startsWith("08"));
    }
    String message = String.valueOf(server.getMessage());
    // This server's own timeouts and cancels are answered before their errors arrive.
    if (state.equals("57P01") || (state.equals("57014") && !message.contains("timeout"))) {
      return new Failure(
          "57P01",
          "An administrator stopped the query, or shut the database down. It was not run again.",
          true);
    }
    if (message.equals(SearchPath.CHANGED)) {
      return new Failure(state, message + ".", true);
    }
    if (state.equals("XX000") && message.startsWith("invalid memory alloc request size")) {
      return new Failure("54000", message, true);
    }
    // An error with a place in the query's text was found before any row was read.
    boolean valueFree =
        server.getWhere() == null
            && (server.getPosition() > 0 || state.matches("42501|40001|57P0."));
    String hint = server.getHint() == null ? "" : " " + server.getHint();
    return new Failure(state, message + "." + hint, valueFree);
  }

  /** An overflow counts too: the driver closes the connection at it. */
  static boolean isLost(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return state.startsWith("08") || state.startsWith("57P");
  }

  /** Whether the result was larger than the driver may hold. */
  static boolean isOverflow(SQLException error) {
    return "08S01".equals(error.getSQLState())
        && String.valueOf(error.getMessage()).contains("maxResultBuffer");
  }
}
