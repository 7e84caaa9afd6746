package warehousecontext.guard.privacy;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Label;

/** Writes the line of the catalog file that would open a use of a masked column. */
final class CatalogLine {
  /**
   * The expressions that are safe to repeat in a line, with {@code #} for the column. An operator
   * may paste the line unread, and with {@code pii: false} one like {@code trim(email)} shows all.
   */
  private enum Opening {
    DOMAIN("pii: false", "split_part\\(#, '@', (2|-1)\\)|substring_index\\(#, '@', -1\\)"),
    YEAR(
        "pii: false",
        "year\\(#\\)|extract\\(year from #\\)|date_(part|trunc)\\('?year'?, #\\)"
            + "|strftime\\(('%Y', #|#, '%Y')\\)|to_char\\(#, 'YYYY'\\)"),
    AGE("pii: false", "(date_?|timestamp)diff\\('?year'?, #, (current_date|now\\(\\))\\)"),
    NORMALIZED("match: true", "(lower|upper|trim)\\(#\\)");

    final String setting;
    final Pattern sql;

    Opening(String setting, String sql) {
      this.setting = setting;
      this.sql = Pattern.compile(sql, Pattern.CASE_INSENSITIVE);
    }
  }

  private CatalogLine() {}

  static String match(Column column) {
    return "`%s: { match: true }`".formatted(column.name());
  }

  /** A computed column: the agent's own expression if that is a known one, or else a blank. */
  static String computed(@Nullable Expr asked, Column column, Table table, Dialect dialect) {
    String sql = asked == null || !Dialect.isPlain(column.name()) ? "" : Label.of(asked, dialect);
    String shape = sql.contains("#") ? "" : wordOf(column).matcher(sql).replaceAll("#");
    Optional<Opening> known =
        Arrays.stream(Opening.values()).filter(o -> o.sql.matcher(shape).matches()).findFirst();
    if (known.isEmpty()) {
      return "`%s: { sql: \"…\", pii: false }` for a part of it that identifies nobody"
          .formatted(freeName(column, "part", table));
    }
    return "`%s: { sql: \"%s\", %s }`"
        .formatted(freeName(column, known.get().name(), table), sql, known.get().setting);
  }

  /** Finds the column's name in SQL. */
  static Pattern wordOf(Column column) {
    return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(column.name()) + "(?!\\w)");
  }

  private static String freeName(Column column, String suffix, Table table) {
    String stem = column.name() + "_" + suffix.toLowerCase(Locale.ROOT);
    String name = stem;
    for (int i = 2; table.column(name).filter(taken -> !taken.hidden()).isPresent(); i++) {
      name = stem + i;
    }
    return name;
  }
}
