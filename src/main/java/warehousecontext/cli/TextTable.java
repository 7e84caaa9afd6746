package warehousecontext.cli;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.Json;
import warehousecontext.context.reply.QueryResult;

/** A result as aligned text, with numbers to the right. */
final class TextTable {
  private TextTable() {}

  static List<String> lines(QueryResult result) {
    List<List<String>> columns =
        IntStream.range(0, result.columns().size()).mapToObj(i -> column(result, i)).toList();
    int count = result.rows().size();
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < count + 2; i++) {
      int line = i;
      List<String> cells = columns.stream().map(column -> column.get(line)).toList();
      lines.add(String.join("  ", cells).stripTrailing());
    }
    String rows = count + (count == 1 ? " row" : " rows");
    String more = "; there are more than --max-rows or --max-result-bytes allows";
    lines.add("(" + rows + (result.truncated() ? more : "") + ")");
    return lines;
  }

  /** The heading, a rule and the cells, all of one width. */
  private static List<String> column(QueryResult result, int index) {
    List<String> texts = new ArrayList<>();
    texts.add(text(result.columns().get(index)));
    result.rows().forEach(row -> texts.add(text(row.get(index))));
    int width = texts.stream().mapToInt(TextTable::width).max().orElse(0);
    boolean numeric = result.rows().stream().anyMatch(row -> row.get(index) instanceof Number);
    texts.replaceAll(
        text -> {
          String padding = " ".repeat(width - width(text));
          return numeric ? padding + text : text + padding;
        });
    texts.add(1, "-".repeat(width));
    return texts;
  }

  private static String text(@Nullable Object cell) {
    if (cell == null) {
      return "NULL";
    }
    if (cell instanceof Double number && Math.abs(number) >= 1e7 && Math.abs(number) < 1e21) {
      return BigDecimal.valueOf(number).toPlainString();
    }
    // JSON escapes the control characters that would break a line or drive the terminal.
    return cell instanceof String text && text.chars().noneMatch(Character::isISOControl)
        ? text
        : Json.write(cell);
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
