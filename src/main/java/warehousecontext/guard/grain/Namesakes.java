package warehousecontext.guard.grain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Join;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.TableName;

/**
 * Finds two tables that have a known join, but are matched on columns that only share a name.
 *
 * <p>{@code tracks t JOIN genres g ON t.name = g.name}, or {@code tracks NATURAL JOIN genres}
 *
 * @param conditions all those of one SELECT
 * @param natural those that a NATURAL JOIN made
 */
record Namesakes(Analysis analysis, List<Conjunct> conditions, Set<Conjunct> natural) {
  /** One person may well be in two tables. */
  private static final Pattern PERSONAL = Pattern.compile("(?i)(full|last)_?name");

  private record Side(Table table, String column) {
    boolean namesItsRow() {
      return RowNames.of(table).contains(Set.of(column)) && !PERSONAL.matcher(column).matches();
    }

    boolean refers() {
      return table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column));
    }
  }

  private record Pair(Side one, Side other) {
    /** Whether a foreign key may be what it matches. */
    boolean followsKey() {
      return one.refers() || other.refers();
    }

    boolean isBetweenTablesOf(Pair pair) {
      List<TableName> tables = List.of(one.table.name(), other.table.name());
      return tables.contains(pair.one.table.name()) && tables.contains(pair.other.table.name());
    }
  }

  Optional<String> check(Conjunct condition) {
    boolean implied = natural.contains(condition);
    return pair(condition)
        .filter(pair -> !pair.followsKey() && (implied || matchesNamesAlone(pair)))
        .flatMap(pair -> knownJoin(pair).map(on -> message(pair, implied, on)));
  }

  /** Beside the known join, an equation of names is a filter: the tracks named for their album. */
  private boolean matchesNamesAlone(Pair pair) {
    return pair.one.namesItsRow()
        && pair.other.namesItsRow()
        && conditions.stream()
            .flatMap(condition -> pair(condition).stream())
            .noneMatch(other -> other.followsKey() && other.isBetweenTablesOf(pair));
  }

  private Optional<Pair> pair(Conjunct condition) {
    return condition
        .equation()
        .flatMap(e -> side(e.left()).flatMap(one -> side(e.right()).map(to -> new Pair(one, to))))
        .filter(pair -> !pair.one.table.name().equals(pair.other.table.name()));
  }

  private Optional<Side> side(Expr value) {
    return analysis
        .copyOf(value)
        .flatMap(
            column ->
                analysis.catalog().table(column.table()).map(t -> new Side(t, column.column())));
  }

  private Optional<String> knownJoin(Pair pair) {
    return analysis.catalog().joins(pair.one.table).stream()
        .filter(join -> join.table().equals(pair.other.table.name()))
        .map(Join::on)
        .findFirst();
  }

  private String message(Pair pair, boolean implied, String on) {
    String fact =
        implied
            ? "NATURAL JOIN matches every column that the sides share, and so %s with %s."
            : "%s is matched with %s, but each names the rows of its own table.";
    return fact.formatted(named(pair.one), named(pair.other)) + " The known join is " + on + ".";
  }

  private String named(Side side) {
    Catalog catalog = analysis.catalog();
    return catalog.displayName(side.table.name()) + "." + catalog.dialect().identifier(side.column);
  }
}
