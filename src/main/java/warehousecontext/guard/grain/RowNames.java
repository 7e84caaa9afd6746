package warehousecontext.guard.grain;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;

/**
 * Tells the columns by which people know a table's rows. They stand for its key in most queries,
 * though no constraint says so: {@code GROUP BY author.name} means one group for each author.
 */
final class RowNames {
  private static final Pattern NAME = Pattern.compile("((full|last|company|display)_?)?name");
  private static final Pattern ENDING = Pattern.compile("y?_?name$");

  private RowNames() {}

  /** Each such column as a key, if the table has a key of one column for it to stand for. */
  static List<Set<String>> of(Table table) {
    return table.keys().stream().anyMatch(key -> key.size() == 1) ? in(table) : List.of();
  }

  /** Each such column as a key, whatever the table's own keys are. */
  static List<Set<String>> in(Table table) {
    String owner = table.name().name().toLowerCase(Locale.ROOT);
    return table.columns().stream()
        .map(Column::name)
        .filter(column -> names(owner, column.toLowerCase(Locale.ROOT)))
        .map(Set::of)
        .toList();
  }

  /** {@code category_name} names a row of {@code categories}, but not one of {@code products}. */
  private static boolean names(String table, String column) {
    return NAME.matcher(column).matches()
        || (column.endsWith("name")
            && table.matches(
                "(.*_)?"
                    + Pattern.quote(ENDING.matcher(column).replaceFirst(""))
                    + "(y|s|es|ies)?"));
  }
}
