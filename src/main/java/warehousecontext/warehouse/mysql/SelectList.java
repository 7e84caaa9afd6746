package warehousecontext.warehouse.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.warehouse.PrintedSql;
import warehousecontext.warehouse.PrintedSql.Span;

/**
 * The first select list of a printed query or a stored view, outside any brackets.
 *
 * @param outline see {@link PrintedSql#outermost}
 */
record SelectList(String outline, List<Item> items) {
  private static final Pattern LIST =
      Pattern.compile(
          "(?i)\\bSELECT (?:DISTINCT )?(.*?)(?: (?:FROM|UNION|EXCEPT|INTERSECT|WHERE|GROUP|HAVING|ORDER|LIMIT) |$)");
  private static final Pattern ALIAS = Pattern.compile(" AS (`[_`]*`)$");

  /** The alias is in its backticks, and empty if there is none. */
  record Item(Span value, String alias) {}

  static SelectList of(String sql) {
    String outline = PrintedSql.outermost(sql);
    Matcher list = LIST.matcher(outline);
    List<Item> items = new ArrayList<>();
    if (list.find()) {
      for (Span item : PrintedSql.members(outline, list.start(1), list.end(1))) {
        Matcher alias = ALIAS.matcher(outline).region(item.start(), item.end());
        items.add(
            alias.find()
                ? new Item(
                    new Span(item.start(), alias.start()),
                    sql.substring(alias.start(1), alias.end(1)))
                : new Item(item, ""));
      }
    }
    return new SelectList(outline, items);
  }
}
