package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.TableName;

/**
 * A column whose values stand for rows of some table, by its own key or by foreign keys.
 *
 * @param things the tables at the end of its foreign keys, or else the one whose key it is
 * @param tables every table that it passes on the way there
 * @param names what it and those tables are called, less the words that any key or copy may have
 */
record KeyColumn(
    Catalog catalog, Origin column, List<Table> things, Set<TableName> tables, Set<String> names) {
  private static final Pattern KEY_ENDING = Pattern.compile("_?(id|key|sk|code|no|number)$");
  private static final Pattern TRIMMINGS =
      Pattern.compile(
          "^(stg|raw|src|int|dim|fct|fact|old|new)_|_(old|new|archive|history|v?\\d+)$|(ie|e)?s$|[ye]$");

  /**
   * The column, if the keys tie it to anything.
   *
   * @param copies the column, and those that it is copied from
   */
  static Optional<KeyColumn> of(Catalog catalog, List<Origin> copies) {
    Origin column = copies.get(0);
    KeyColumn key =
        new KeyColumn(catalog, column, new ArrayList<>(), new HashSet<>(), new HashSet<>());
    Set<String> seen = new HashSet<>();
    for (Origin copy : copies) {
      catalog.table(copy.table()).ifPresent(table -> key.follow(table, copy.column(), false, seen));
    }
    // The same day is the same in every table.
    return key.things.isEmpty() || Types.isTime(column.type())
        ? Optional.empty()
        : Optional.of(key);
  }

  private void follow(Table table, String name, boolean isTarget, Set<String> seen) {
    if (!seen.add(table.name() + "." + name)) {
      return;
    }
    tables.add(table.name());
    names.add(stem(KEY_ENDING.matcher(name.toLowerCase(Locale.ROOT)).replaceFirst("")));
    boolean refers = false;
    for (ForeignKey key : table.foreignKeys()) {
      int at = key.columns().indexOf(name);
      if (at >= 0 && at < key.targetColumns().size()) {
        refers = true;
        String target = key.targetColumns().get(at);
        catalog
            .table(key.target())
            .ifPresent(to -> follow(to, target, key.columns().size() == 1, seen));
      }
    }
    if (!refers && (isTarget || table.keys().contains(List.of(name)))) {
      Table thing = catalog.whole(table);
      things.add(thing);
      tables.add(thing.name());
      names.add(stem(thing.name().name()));
    }
    names.remove("");
  }

  private static String stem(String name) {
    String stem = name.toLowerCase(Locale.ROOT);
    for (int pass = 0; pass < 2; pass++) {
      stem = TRIMMINGS.matcher(stem).replaceAll("");
    }
    return stem.replace("_", "");
  }

  /**
   * Whether the two stand for different things. A table of extras or a copy shares another's key
   * without saying so: {@code customer_stats.customer_id}, {@code orders_archive.id}. So like names
   * clear a pair, and a key counts only if something refers to it or the two have a known join.
   */
  boolean differsFrom(KeyColumn other) {
    return Collections.disjoint(thingNames(), other.thingNames())
        && Collections.disjoint(names, other.names)
        && ((isReferredTo() && other.isReferredTo()) || refersTo(other) || other.refersTo(this));
  }

  private List<TableName> thingNames() {
    return things.stream().map(Table::name).toList();
  }

  private boolean isReferredTo() {
    return catalog.allTables().stream().anyMatch(table -> refersTo(table, thingNames()));
  }

  /** Whether its table has a foreign key to the other's. */
  private boolean refersTo(KeyColumn other) {
    return tables.stream()
        .flatMap(name -> catalog.table(name).stream())
        .anyMatch(table -> refersTo(table, other.tables));
  }

  private static boolean refersTo(Table table, Collection<TableName> targets) {
    return table.foreignKeys().stream().map(ForeignKey::target).anyMatch(targets::contains);
  }
}
