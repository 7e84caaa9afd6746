package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.KeyNames;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.guard.grain.JoinGraph.Dependency;
import warehousecontext.guard.grain.JoinGraph.Slot;

/**
 * What the names of its columns suggest of a table that has no known key. No data bears it out, so
 * it serves only to warn of a likely repeat.
 *
 * <p>{@code order_items(id, order_id, qty)} has the key {@code id}, and several rows for an order.
 *
 * @param keys the sets of columns that may each be unique
 * @param references the columns that are named for another table's key
 * @param traits the columns that many rows are likely to share, such as a customer's country
 */
record KeyGuess(List<Set<String>> keys, List<String> references, Set<String> traits) {
  /** A name that a lookup's second key may have: {@code currency_code}. */
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(?i).*(id|key|sk|code|cd|no|num|number|name|title|label|slug|sku|iso\\d?|symbol|ticker|abbr\\w*"
              + "|email|login|handle|url|hash|token|ref|zip|date|day|week|month|year|seq)");

  /** The name of a table that adds to another's rows, one for one: {@code customer_stats}. */
  private static final Pattern EXTRAS =
      Pattern.compile(
          "(?i)(?!.*(hour|dai|week|month|year)ly)((.*_)?(current|latest|first|last)_.*|.*(stats"
              + "|metrics|summar(y|ies)|totals|profiles?|settings|preferences|features|info|extras))");

  static KeyGuess of(Table table, KeyNames names) {
    List<String> own = new ArrayList<>(names.keys(table));
    List<String> references =
        table.columns().stream()
            .map(Column::name)
            .filter(name -> !own.contains(name) && !names.targets(table, name, false).isEmpty())
            .toList();
    if (!references.isEmpty() && EXTRAS.matcher(table.name().name()).matches()) {
      own.add(references.get(0));
    }
    List<Set<String>> keys = new ArrayList<>(own.stream().map(Set::of).toList());
    if (!keys.isEmpty()) {
      keys.addAll(RowNames.in(table));
      keys.addAll(SnapshotKeys.of(table, references));
    }
    return new KeyGuess(List.copyOf(keys), references, traits(table));
  }

  /** {@code country} is a trait of {@code customers}, but may be the key of {@code countries}. */
  private static Set<String> traits(Table table) {
    String owner = Words.lower(table.name().name());
    return table.columns().stream()
        .filter(column -> !Types.isTime(column.type()))
        .map(Column::name)
        .filter(IDENTIFIER.asMatchPredicate().negate())
        .filter(name -> Stream.of(Words.lower(name).split("y?_|y$")).noneMatch(owner::contains))
        .collect(Collectors.toSet());
  }

  /**
   * Whether the table looks to have several rows where none of its {@link #keys} is matched.
   *
   * @param joins the equations that tie it to the other tables
   * @param fixed its columns that have one value, by those equations or in any other way
   * @param filtered whether a condition on it may be what picks one row
   */
  boolean hasSeveral(List<Dependency> joins, List<String> fixed, boolean filtered) {
    Set<String> joined = joins.stream().map(j -> j.to().column()).collect(Collectors.toSet());
    boolean refers = joined.stream().anyMatch(references::contains);
    boolean fromKey = joins.stream().flatMap(j -> j.from().stream()).anyMatch(KeyGuess::isRowKey);
    if (!keys.isEmpty()) {
      return refers || fromKey || (!filtered && traits.containsAll(joined));
    }
    // Its grain is unknown, and any two such columns may be all of it: order_id and line_no.
    long parts = fixed.stream().filter(name -> joined.contains(name) || tellsApart(name)).count();
    // With one reference and no key, it may well be a lookup: targets(region_id, amount).
    return refers && parts == 1 && (fromKey || references.size() > 1);
  }

  private boolean tellsApart(String column) {
    return references.contains(column) || KeyNames.isCounter(column);
  }

  /** Not the key of a grouped subquery, which is joined to a lookup by any column at all. */
  private static boolean isRowKey(Slot slot) {
    return slot.isKey() && (slot.node().table != null || slot.node().inside == null);
  }
}
