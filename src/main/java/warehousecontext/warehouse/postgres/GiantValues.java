package warehousecontext.warehouse.postgres;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import warehousecontext.warehouse.Failure;
import warehousecontext.warehouse.PrintedSql;
import warehousecontext.warehouse.PrintedSql.Span;

/**
 * Bounds the functions that make text of any size that they are asked for, as in {@code repeat('x',
 * id * 1000000)}. PostgreSQL has no limit on a session's memory, and holds a value several times
 * over. A size past the bound is raised to one that the server refuses before it allocates.
 */
final class GiantValues {
  /** For all such calls of one query together. */
  private static final long BYTES = 128L << 20;

  /** Nested calls double the text, as each repeats its arguments. */
  private static final int LONGEST_SQL = 1 << 20;

  private static final Pattern CALL = Pattern.compile("\\b(repeat|lpad|rpad)\\(");

  private GiantValues() {}

  static String bounded(String sql) {
    List<MatchResult> calls = CALL.matcher(PrintedSql.unquoted(sql)).results().toList();
    String bounded = sql;
    // From the last, so that the places of the earlier ones hold.
    for (int i = calls.size() - 1; i >= 0; i--) {
      MatchResult call = calls.get(i);
      String rest = bounded.substring(call.end());
      bounded =
          bounded.substring(0, call.end()) + bounded(call.group(1), rest, BYTES / calls.size());
      if (bounded.length() > sql.length() + LONGEST_SQL) {
        throw new Failure("54000", "", true).refusal(false);
      }
    }
    return bounded;
  }

  /** The text from a call's first argument on. */
  private static String bounded(String function, String rest, long bytes) {
    String outline = PrintedSql.outermost(rest);
    List<Span> arguments = PrintedSql.members(outline, 0, outline.length());
    if (arguments.size() < 2) {
      return rest;
    }
    Span count = arguments.get(1);
    String each =
        function.equals("repeat") ? "octet_length(" + arguments.get(0).in(rest) + ")" : "4";
    return rest.substring(0, count.start())
        + " greatest(%s, (%s::int8 * (%1$s) > %s)::int * 2147483647)"
            .formatted(count.in(rest), each, bytes)
        + rest.substring(count.end());
  }
}
