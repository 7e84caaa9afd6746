package warehousecontext.guard.privacy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Access;
import warehousecontext.sql.TableName;
import warehousecontext.sql.Trait;

/**
 * Keeps PII out of the order of rows. Even {@code SELECT id FROM people} can be answered from an
 * index on the email, and so in the order of the emails.
 */
public final class RowOrder {

  /** A bare word, or what stands in any kind of quotes. Matches may overlap, so none is missed. */
  private static final Pattern NAME =
      Pattern.compile(
          "[\\w$\\P{ASCII}]++|([\"'`])(?=((?:(?!\\1).|\\1\\1)*+))|\\[(?=([^]]*+))", Pattern.DOTALL);

  private final Catalog catalog;
  private final Map<TableName, Access> accesses = new ConcurrentHashMap<>();
  private final Map<TableName, Map<String, List<String>>> unsafeIndexes = new ConcurrentHashMap<>();

  /** Works out each sensitive table when a query first reads it. Any thread may ask. */
  public RowOrder(Catalog catalog) {
    this.catalog = catalog;
  }

  public Access access(TableName name) {
    Table table = catalog.table(name).orElseThrow();
    return table.sensitive()
        ? accesses.computeIfAbsent(table.name(), unused -> ofSensitive(table))
        : Access.FREE;
  }

  /** What is left to the backend, of a statement that has passed the PII check. */
  public OrderRisks risks(Analysis analysis, List<PiiUse> uses) {
    List<Table> sensitive = analysis.tables().stream().filter(Table::sensitive).toList();
    if (sensitive.isEmpty()) {
      return OrderRisks.NONE;
    }
    Map<String, List<String>> indexes = new HashMap<>();
    sensitive.forEach(table -> indexes.putAll(unsafeIndexes(table)));
    return new OrderRisks(indexes, uses.stream().anyMatch(use -> use.use() != Use.RETURNED));
  }

  private Access ofSensitive(Table table) {
    if (table.kind() == Table.Kind.VIEW && catalog.dialect().has(Trait.SORTED_VIEWS)) {
      return ofView(table);
    }
    String clustered = table.clusteredIndex();
    return clustered != null && hasUnsafeIndex(table)
        ? new Access.Clustered(clustered)
        : new Access.Indexes(safeIndexes(table), hasUnsafeIndex(table));
  }

  private Access ofView(Table view) {
    List<Column> columns = view.visibleColumns();
    List<String> keys = columns.stream().filter(c -> !view.conceals(c)).map(Column::name).toList();
    return !keys.isEmpty()
            && !unsafeIndexes(view).isEmpty()
            && !mayOrderItself(view, new HashSet<>())
        ? new Access.Sorted(columns.stream().map(Column::name).toList(), keys)
        : Access.FREE;
  }

  private Map<String, List<String>> unsafeIndexes(Table table) {
    return unsafeIndexes.computeIfAbsent(
        table.name(),
        unused -> {
          Map<String, List<String>> found = new HashMap<>();
          collectUnsafeIndexes(table, new HashSet<>(), found);
          return found;
        });
  }

  /** A view over a sensitive table is sensitive itself, so no other needs looking into. */
  private void collectUnsafeIndexes(
      Table table, Set<TableName> seen, Map<String, List<String>> found) {
    if (!seen.add(table.name()) || !table.sensitive()) {
      return;
    }
    List<String> safe = safeIndexes(table);
    table.indexes().entrySet().stream()
        .filter(index -> !safe.contains(index.getKey()))
        .forEach(index -> found.put(index.getKey(), index.getValue()));
    String sql = table.viewSql();
    if (sql != null && table.kind() != Table.Kind.MATERIALIZED_VIEW) {
      namedIn(sql).forEach(read -> collectUnsafeIndexes(read, seen, found));
    }
  }

  private Stream<Table> namedIn(String sql) {
    return NAME.matcher(sql)
        .results()
        .flatMap(name -> catalog.named(unquoted(name)).stream())
        .flatMap(name -> catalog.table(name).stream());
  }

  private static String unquoted(MatchResult name) {
    String quote = name.group(1);
    return quote == null
        ? Objects.requireNonNullElse(name.group(3), name.group())
        : name.group(2).replace(quote + quote, quote);
  }

  /**
   * Sorting such a view again would change which rows a LIMIT keeps. It may have its order from a
   * subquery or from another view.
   */
  private boolean mayOrderItself(Table table, Set<TableName> seen) {
    String sql = table.viewSql();
    return sql != null
        && seen.add(table.name())
        && (StoredSql.mayOrderRows(sql, catalog.dialect())
            || namedIn(sql).anyMatch(read -> mayOrderItself(read, seen)));
  }

  private static boolean hasUnsafeIndex(Table table) {
    return safeIndexes(table).size() < table.indexes().size();
  }

  /** A part that is no known column, such as an expression, could be made from PII. */
  private static List<String> safeIndexes(Table table) {
    return table.indexes().entrySet().stream()
        .filter(index -> index.getValue().stream().allMatch(part -> isOpen(table, part)))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isOpen(Table table, String column) {
    return table.column(column).filter(found -> !table.conceals(found)).isPresent();
  }
}
