package warehousecontext.context.probe;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.context.reply.TableDescription.Match;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.warehouse.Bounds;
import warehousecontext.warehouse.Rows;

/** The search of one open column for the spellings that are nearest to a text. */
record StoredValues(Snapshot snapshot, Table table, Column column, Wanted wanted) {
  /** How many values the warehouse picks, to be ranked here. */
  static final int CANDIDATES = 300;

  private static final int FRAGMENTS = 12;
  private static final int VALUE_BYTES = 200;

  /** A column of SQLite may have no type, and the catalog's computed ones have none. */
  private static final Pattern TEXT =
      Pattern.compile(
          "(?i)(?:[a-z ]*(?:char|text|string)[a-z0-9 ]*(?:\\([\\w ]*\\))?[\\w ]*|computed|)");

  /** Whether it is an open column of text, or of an enum's labels. */
  static boolean canSearch(Table table, Column column) {
    return !table.conceals(column) && (isText(column) || isEnum(column));
  }

  private static boolean isText(Column column) {
    return TEXT.matcher(column.type()).matches();
  }

  private static boolean isEnum(Column column) {
    return column.values().keySet().stream()
        .anyMatch(code -> !code.matches("(?i)[-\\d.]+|true|false"));
  }

  /**
   * The values with their counts. Where there are too many, those that have most fragments of the
   * text come first, and among them those of about its length.
   */
  String sql() {
    String name = "t." + snapshot.quoted(column.name());
    // A computed column may be a number, which few engines take for text unasked.
    String text = column.computed() ? "concat(" + name + ", '')" : name;
    String hits =
        wanted.fragments(FRAGMENTS).stream()
            .map(fragment -> snapshot.catalog().dialect().string("%" + fragment + "%"))
            .map(like -> "CASE WHEN lower(" + text + ") LIKE " + like + " THEN 1 ELSE 0 END")
            .collect(Collectors.joining(" + "));
    String nearest =
        isText(column) && !hits.isEmpty()
            ? hits + " DESC, abs(length(" + text + ") - " + wanted.length() + "), "
            : "";
    return "SELECT %1$s, count(*) FROM %2$s t WHERE %1$s IS NOT NULL GROUP BY %1$s ORDER BY %3$s2 DESC, 1"
        .formatted(name, snapshot.quoted(table), nearest);
  }

  /** The rows of {@link #sql} that may be shown, commonest first. */
  List<Match> in(Rows rows) {
    String name = snapshot.display(column.name());
    return rows.values().stream()
        .map(row -> new Match(name, String.valueOf(row.get(0)), Profiles.count(row.get(1))))
        .filter(match -> mayShow(match.value(), rows))
        .sorted(Comparator.comparing(Match::count).reversed())
        .toList();
  }

  /** A value that was cut or redacted would be no spelling to paste. */
  static boolean mayShow(String value, Rows rows) {
    return Text.size(value) <= VALUE_BYTES
        && !value.endsWith(Bounds.CUT_MARK)
        && !(rows.redacted() && value.contains(PersonalText.MASK));
  }

  /** Those that are near enough to name, nearest first. */
  static <T> List<T> nearest(List<T> items, ToDoubleFunction<T> nearness, int most) {
    return items.stream()
        .map(item -> Map.entry(item, nearness.applyAsDouble(item)))
        .filter(scored -> scored.getValue() > 0)
        .sorted(Map.Entry.<T, Double>comparingByValue().reversed())
        .limit(most)
        .map(Map.Entry::getKey)
        .toList();
  }
}
