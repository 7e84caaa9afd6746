package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Query;

/**
 * Numbers the relations and lambda variables of a statement, and gives each a unique name.
 *
 * <p>Seen from within a subquery, {@code t.x} could mean the field x of a nearer struct column t,
 * which may be PII or hidden. So a name that is exposed to such a place is unlike any column's.
 */
final class PrintedNames {
  private final List<String> wanted = new ArrayList<>();
  private final BitSet exposed = new BitSet();

  /** The number of one more thing, which would like this name. */
  int add(String name) {
    wanted.add(name);
    return wanted.size() - 1;
  }

  int count() {
    return wanted.size();
  }

  void keepFirst(int count) {
    exposed.clear(count, wanted.size());
    wanted.subList(count, wanted.size()).clear();
  }

  void expose(int id) {
    exposed.set(id);
  }

  /** The names by number, and then a spare one. */
  List<String> choose(List<Table> tables, Collection<Relation> relations, List<Query> selects) {
    Set<String> columns = exposed.isEmpty() ? Set.of() : columnNames(tables, relations, selects);
    String prefix = exposed.isEmpty() ? "" : prefixOfNoStoredColumn(tables);
    UniqueNames unique = new UniqueNames();
    List<String> printed = new ArrayList<>();
    for (String name : wanted) {
      printed.add(
          exposed.get(printed.size())
              ? unique.takePlain(name.startsWith(prefix) ? name : prefix + name, columns::contains)
              : unique.takePlain(name));
    }
    printed.add(unique.takePlain("result"));
    return List.copyOf(printed);
  }

  /**
   * Changing a name only when a hidden column has it would confirm an agent's guess. So beside a
   * table that may have one, every exposed name starts as no stored column's does.
   */
  private static String prefixOfNoStoredColumn(List<Table> tables) {
    if (tables.stream().noneMatch(Table::sensitive)) {
      return "";
    }
    String prefix = "__";
    for (Table table : tables) {
      for (Column column : table.columns()) {
        while (column.name().startsWith(prefix)) {
          prefix += "_";
        }
      }
    }
    return prefix;
  }

  /** In lower case. */
  private static Set<String> columnNames(
      List<Table> tables, Collection<Relation> relations, List<Query> selects) {
    Set<String> names = new HashSet<>();
    Consumer<String> add = name -> names.add(name.toLowerCase(Locale.ROOT));
    tables.forEach(table -> table.columns().forEach(column -> add.accept(column.name())));
    relations.forEach(relation -> relation.fields().forEach(field -> add.accept(field.printed())));
    selects.forEach(query -> query.selects().get(0).items().forEach(i -> add.accept(i.name())));
    return names;
  }
}
