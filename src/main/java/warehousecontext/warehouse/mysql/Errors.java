package warehousecontext.warehouse.mysql;

import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import warehousecontext.warehouse.Failure;

/** Classifies errors by their numbers: the SQLSTATE of most is the catch-all HY000. */
final class Errors {
  /** About the query's text, names and privileges, and raised before any row is read. */
  private static final Set<Integer> VALUE_FREE =
      Set.of(
          1054, 1055, 1056, 1064, 1111, 1140, 1142, 1143, 1146, 1176, 1221, 1222, 1235, 1241, 1247,
          1267, 1271, 1273, 1463, 1582, 1583, 1792, 3065, 3593, 4015, 4016);

  private static final String ENDED =
      "The connection ended: an administrator killed it, or the database or the network went down. The query was not run again.";

  private Errors() {}

  static Failure explain(SQLException error) {
    int number = error.getErrorCode();
    String message = String.valueOf(error.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
    return switch (number) {
      // Past max_statement_time or max_execution_time.
      case 1969, 3024 -> new Failure("57014", message, true);
      // This server's own timeouts and cancels are answered before their errors arrive.
      case 1317 ->
          new Failure("57P01", "An administrator stopped the query. It was not run again.", true);
      // Too long or out of range. Only a recursion stores values, and the message counts its rows.
      case 1264, 1406 ->
          new Failure(
              "22001",
              "A later step of a recursive CTE made a value that does not fit the type of the first."
                  + " Widen it in the first SELECT, as in CAST(path AS CHAR(1000)).",
              true);
      case 1356 -> new Failure("42P01", "A view is broken. " + message, true);
      // The session was killed, or timed out while idle.
      case 1927, 3169, 4031 -> new Failure("08006", ENDED, true);
      // Out of memory, of room for a temporary table, or of stack.
      case 1037, 1038, 1041, 1114, 1436, 3170 -> new Failure("53200", message, true);
      // A limit on the account's connections or queries.
      case 1203, 1226 -> new Failure("53300", message, true);
      // What is not built in is looked for in the default database, and there is none.
      case 1046, 1305, 1630 ->
          new Failure(
              "42883",
              "This server lacks one of the query's functions: MySQL and MariaDB each have some"
                  + " that the other has not. Compute it another way.",
              true);
      default -> {
        String state = Objects.requireNonNullElse(error.getSQLState(), "HY000");
        // KILL closes the socket without a word.
        if (state.startsWith("08") && message.startsWith("Socket error")) {
          yield new Failure(state, ENDED, true);
        }
        yield new Failure(state, message, VALUE_FREE.contains(number));
      }
    };
  }
}
