package warehousecontext.lineage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.DbtModel;
import warehousecontext.catalog.Table;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.sql.TableName;
import warehousecontext.sql.Trait;

/** Which tables may be built from each other one, which tells the few definitions worth parsing. */
final class Mentions {
  /** The engines' own records of the values in any table: histograms, bounds and raw pages. */
  private static final Pattern STATISTICS =
      Pattern.compile(
          "pg_stats(?:_ext\\w*)?|pg_statistic\\w*|column_stat(?:istic)?s|sqlite_(?:stat[234]|dbpage|dbdata)"
              + "|(?:all|dba|user)_\\w*(?:histograms|col_statistics|col_pending_stats)|(?:low|high)_value");

  private final Catalog catalog;
  private final TablesInText tables;
  private final NamesInText<String> functions = new NamesInText<>();
  private final Map<String, List<TableName>> readersOfName = new HashMap<>();
  private final Map<TableName, List<TableName>> declaredReaders = new HashMap<>();

  Mentions(Catalog catalog) {
    this.catalog = catalog;
    catalog.userFunctions().forEach(name -> functions.add(name, name));
    tables = new TablesInText(catalog.allTables(), catalog.defaultSchema());
    catalog.allTables().forEach(this::index);
  }

  private void index(Table table) {
    Set<TableName> declared = new LinkedHashSet<>(knownParents(table));
    String sql = table.definition();
    if (sql != null) {
      Set<String> words = NamesInText.words(sql);
      for (String key : tables.keysIn(sql, words)) {
        readersOfName.computeIfAbsent(key, unused -> new ArrayList<>()).add(table.name());
      }
      unnamedSources(sql, sql, words).forEach(place -> declared.add(place.table()));
    }
    if (flaggedElsewhere(table)) {
      declared.add(ColumnOrTable.OUTSIDE.table());
    }
    if (hidesItsSources(table)) {
      declared.add(ColumnOrTable.ANY_TABLE.table());
    }
    for (TableName parent : declared) {
      declaredReaders.computeIfAbsent(parent, unused -> new ArrayList<>()).add(table.name());
    }
  }

  /** Every table that may be built from this one. */
  List<TableName> possibleReaders(TableName table) {
    return Stream.of(declaredReaders.get(table), readersOfName.get(TablesInText.key(table)))
        .flatMap(readers -> readers == null ? Stream.empty() : readers.stream())
        .filter(reader -> !reader.equals(table))
        .distinct()
        .toList();
  }

  /** The other tables that the text of {@code owner}'s definition may mean. */
  Set<TableName> tablesIn(String text, TableName owner) {
    return tables.in(text, owner);
  }

  /**
   * What SQL may read without naming a table of the catalog.
   *
   * @param text all or part of the SQL, whose words these are
   */
  List<ColumnOrTable> unnamedSources(String sql, String text, Set<String> words) {
    List<ColumnOrTable> places = new ArrayList<>();
    if (!functions.in(text, words).isEmpty()
        || (StoredSql.READERS_OF_TEXT.stream().anyMatch(words::contains)
            && StoredSql.computesWhatItReads(sql, catalog.dialect()))) {
      places.add(ColumnOrTable.ANY_TABLE);
    }
    if (words.stream().anyMatch(STATISTICS.asMatchPredicate())) {
      places.add(ColumnOrTable.OUTSIDE);
    }
    return places;
  }

  boolean namesUserFunction(String text) {
    return !functions.in(text, NamesInText.words(text)).isEmpty();
  }

  /** Whether the warehouse keeps a view's SQL back, and dbt does not have it either. */
  boolean hidesItsSql(Table table) {
    return table.isView()
        && table.definition() == null
        && catalog.dialect().has(Trait.WITHHELD_DEFINITIONS);
  }

  /** Whether nothing states the parents of such a view, so that it may show any table. */
  boolean hidesItsSources(Table table) {
    return hidesItsSql(table) && knownParents(table).isEmpty();
  }

  /** The parents that the warehouse, dbt or the catalog states. */
  static List<TableName> knownParents(Table table) {
    DbtModel dbt = table.sources().dbt();
    return dbt == null
        ? table.sources().upstream()
        : Stream.concat(table.sources().upstream().stream(), dbt.relations().values().stream())
            .filter(parent -> !parent.equals(table.name()))
            .distinct()
            .toList();
  }

  /** Whether dbt flags a column of an ancestor that has no table here. */
  static boolean flaggedElsewhere(Table table) {
    DbtModel dbt = table.sources().dbt();
    return dbt != null
        && (dbt.absent().values().stream().anyMatch(flags -> !flags.isEmpty())
            || dbt.ephemerals().stream().anyMatch(model -> !model.piiColumns().isEmpty()));
  }
}
