package warehousecontext.lineage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.Table;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.sql.TableName;

/**
 * Which tables each definition names, going by its words alone. That is far cheaper than parsing
 * and errs only toward too many, so it tells which few definitions are worth parsing.
 */
final class Mentions {
  private final Catalog catalog;
  private final NamesInText<List<TableName>> namesakes = new NamesInText<>();
  private final NamesInText<String> functions = new NamesInText<>();
  private final Map<String, List<TableName>> readersOfName = new HashMap<>();
  private final Map<TableName, List<TableName>> declaredReaders = new HashMap<>();

  Mentions(Catalog catalog) {
    this.catalog = catalog;
    catalog.userFunctions().forEach(name -> functions.add(name, name));
    if (catalog.allTables().stream().anyMatch(table -> table.definition() != null)) {
      catalog.allTables().stream()
          .map(Table::name)
          .collect(groupingBy(Mentions::key, LinkedHashMap::new, toList()))
          .forEach(namesakes::add);
    }
    catalog.allTables().forEach(this::index);
  }

  private void index(Table table) {
    Set<TableName> declared = new LinkedHashSet<>(knownParents(table));
    String sql = table.definition();
    if (sql != null) {
      Set<String> words = NamesInText.words(sql);
      for (List<TableName> named : namesakes.in(sql, words)) {
        readersOfName
            .computeIfAbsent(key(named.get(0)), unused -> new ArrayList<>())
            .add(table.name());
      }
      if (flaggedElsewhere(table)
          || !functions.in(sql, words).isEmpty()
          || (StoredSql.READERS_OF_TEXT.stream().anyMatch(words::contains)
              && StoredSql.computesWhatItReads(sql, catalog.dialect()))) {
        declared.add(ColumnOrTable.OUTSIDE.table());
      }
    }
    for (TableName parent : declared) {
      declaredReaders.computeIfAbsent(parent, unused -> new ArrayList<>()).add(table.name());
    }
  }

  /** Every table that may be built from this one. */
  List<TableName> possibleReaders(TableName table) {
    return Stream.of(declaredReaders.get(table), readersOfName.get(key(table)))
        .flatMap(readers -> readers == null ? Stream.empty() : readers.stream())
        .filter(reader -> !reader.equals(table))
        .distinct()
        .toList();
  }

  /** The other tables that the text of {@code owner}'s definition may mean. */
  Set<TableName> tablesIn(String text, TableName owner) {
    Set<String> words = NamesInText.words(text);
    Set<TableName> found = new LinkedHashSet<>();
    for (List<TableName> named : namesakes.in(text, words)) {
      List<TableName> inReach =
          named.stream()
              .filter(
                  table ->
                      !table.equals(owner)
                          && (table.schema().equals(owner.schema())
                              || table.schema().equals(catalog.defaultSchema())
                              || words.containsAll(NamesInText.words(table.schema()))))
              .toList();
      found.addAll(inReach.isEmpty() ? named : inReach);
    }
    found.remove(owner);
    return found;
  }

  boolean namesUserFunction(String text) {
    return !functions.in(text, NamesInText.words(text)).isEmpty();
  }

  /** The parents that the warehouse, dbt or the catalog states. */
  static List<TableName> knownParents(Table table) {
    DbtModel dbt = table.dbt();
    return dbt == null
        ? table.upstream()
        : Stream.concat(table.upstream().stream(), dbt.relations().values().stream())
            .filter(parent -> !parent.equals(table.name()))
            .distinct()
            .toList();
  }

  /** Whether dbt flags a column of an ancestor that has no table here. */
  static boolean flaggedElsewhere(Table table) {
    DbtModel dbt = table.dbt();
    return dbt != null
        && (dbt.absent().values().stream().anyMatch(flags -> !flags.isEmpty())
            || dbt.ephemerals().stream().anyMatch(model -> !model.piiColumns().isEmpty()));
  }

  private static String key(TableName table) {
    return table.name().toLowerCase(Locale.ROOT);
  }
}
