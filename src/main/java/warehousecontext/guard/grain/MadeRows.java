package warehousecontext.guard.grain;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Interval;
import warehousecontext.sql.SqlFunction;

/** What is plain to see about the rows that a query makes itself, by VALUES or as a series. */
final class MadeRows {
  private static final Pattern WHOLE_DAYS =
      Pattern.compile("(?i)[1-9]\\d* (day|week|month|quarter|year)s?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");
  private static final Pattern PADDING = Pattern.compile("(?:[^\\p{L}\\d]|(?<!\\d)0++)++");

  private MadeRows() {}

  /** Whether this is a series alone, in which no value comes twice. */
  static boolean isSeries(From.Generated source) {
    return source.call().has(SqlFunction.Flag.SERIES) && !source.ordinality();
  }

  /** Whether a series steps by whole days, so that no two of its values share a date. */
  static boolean stepsByDays(From.Generated series) {
    List<Expr> values = series.call().values();
    return values.size() == 3
        && WHOLE_DAYS.matcher(intervalText(values.get(2).unwrapped())).matches();
  }

  /** Whether a column of VALUES holds only literals, no two of which could be found equal. */
  static boolean isDistinct(From.Values values, int column) {
    Set<String> seen = new HashSet<>();
    for (List<Expr> row : values.rows()) {
      String literal = literal(row.get(column).unwrapped());
      if (literal == null || !seen.add(folded(literal))) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable String literal(Expr value) {
    if (value instanceof Expr.Numeral numeral) {
      return numeral.isInteger() ? numeral.text() : null;
    }
    if (value instanceof Expr.Text text) {
      return text.text();
    }
    return value instanceof Cast cast
            && cast.type().equals("DATE")
            && cast.value() instanceof Expr.Text date
            && DATE.matcher(date.text()).matches()
        ? date.text()
        : null;
  }

  /** A comparison may ignore case, accents and spaces, or read the text as a number or a date. */
  private static String folded(String text) {
    String plain = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    return PADDING.matcher(plain.toUpperCase(Locale.ROOT)).replaceAll(" ").strip();
  }

  /** A literal interval as text, such as {@code 1 DAY}; otherwise empty. */
  private static String intervalText(Expr value) {
    if (value instanceof Interval interval && interval.parts().size() == 1) {
      Interval.Part only = interval.parts().get(0);
      return (intervalText(only.amount().unwrapped()) + " " + only.unit()).strip();
    }
    if (value instanceof Cast cast && cast.type().equals("INTERVAL")) {
      return intervalText(cast.value());
    }
    return value instanceof Expr.Atom literal ? literal.text() : "";
  }
}
