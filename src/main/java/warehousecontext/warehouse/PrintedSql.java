package warehousecontext.warehouse;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds places in SQL that a dialect has printed, where there is no comment and a quote within
 * quotes is doubled. Each outline is as long as the text, so a place in one is that in the other.
 */
public final class PrintedSql {
  /** From one place up to, and without, another. */
  public record Span(int start, int end) {
    public String in(String sql) {
      return sql.substring(start, end);
    }
  }

  private PrintedSql() {}

  /** The text with an underscore for each character within quotes. */
  public static String unquoted(String sql) {
    char[] outline = sql.toCharArray();
    char quote = 0;
    for (int at = 0; at < outline.length; at++) {
      if (quote == 0) {
        quote = "'\"`".indexOf(outline[at]) < 0 ? 0 : outline[at];
      } else if (outline[at] == quote) {
        quote = 0;
      } else {
        outline[at] = '_';
      }
    }
    return new String(outline);
  }

  /** As {@link #unquoted}, and within brackets too. It ends at a bracket that was never opened. */
  public static String outermost(String sql) {
    char[] outline = unquoted(sql).toCharArray();
    int depth = 0;
    for (int at = 0; at < outline.length; at++) {
      char c = outline[at];
      depth -= c == ')' || c == ']' ? 1 : 0;
      if (depth < 0) {
        return new String(outline, 0, at);
      }
      outline[at] = depth > 0 ? '_' : c;
      depth += c == '(' || c == '[' ? 1 : 0;
    }
    return new String(outline);
  }

  /** The members of a list in an outline, between its commas. */
  public static List<Span> members(String outermost, int start, int end) {
    List<Span> members = new ArrayList<>();
    for (int from = start; from <= end; ) {
      int comma = outermost.indexOf(',', from);
      int to = comma < 0 ? end : Math.min(comma, end);
      members.add(new Span(from, to));
      from = to + 1;
    }
    return members;
  }
}
