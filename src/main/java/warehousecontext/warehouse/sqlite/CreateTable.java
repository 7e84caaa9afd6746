package warehousecontext.warehouse.sqlite;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What only the text of a CREATE TABLE tells: comments, collations and generated columns. */
final class CreateTable {
  private static final Pattern TOKEN =
      Pattern.compile(
          "--(?<line>[^\\n]*+)|/\\*(?<block>.*?)\\*/|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\[[^\\]]*+\\]|\\w++|[\\S\\n]",
          Pattern.DOTALL);

  /** The table's own heading, or one of the parts between its commas. */
  private static final class Part {
    final StringBuilder comment = new StringBuilder();
    @Nullable String generatedAs;
    boolean collated;
  }

  private final List<Part> parts = new ArrayList<>(List.of(new Part()));

  /** A comment belongs to what its line defines or, on a line of its own, to what comes next. */
  CreateTable(String sql) {
    Part onLine = parts.get(0);
    int depth = 0;
    int expressionStart = -1;
    String previous = "";
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      Part last = parts.get(parts.size() - 1);
      String text = token.group();
      String comment = token.group("line") != null ? token.group("line") : token.group("block");
      if (comment != null) {
        (onLine == null ? last : onLine).comment.append(' ').append(comment.strip());
      } else if (text.equals("\n")) {
        onLine = null;
      } else {
        onLine = last;
        last.collated |= text.equalsIgnoreCase("COLLATE");
        if ((text.equals("(") && ++depth == 1) || (text.equals(",") && depth == 1)) {
          parts.add(new Part());
        } else if (text.equals("(") && depth == 2 && previous.equalsIgnoreCase("AS")) {
          expressionStart = token.end();
        } else if (text.equals(")") && --depth == 1 && expressionStart >= 0) {
          last.generatedAs = sql.substring(expressionStart, token.start());
          expressionStart = -1;
        }
        previous = text;
      }
    }
  }

  String comment() {
    return parts.get(0).comment.toString();
  }

  /** Of the column at this position, from 0. */
  String comment(int column) {
    return part(column).comment.toString();
  }

  @Nullable String generatedAs(int column) {
    return part(column).generatedAs;
  }

  boolean isCollated(int column) {
    return part(column).collated;
  }

  private Part part(int column) {
    return column + 1 < parts.size() ? parts.get(column + 1) : new Part();
  }
}
