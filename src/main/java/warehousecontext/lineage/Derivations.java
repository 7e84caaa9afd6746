package warehousecontext.lineage;

import static warehousecontext.catalog.Words.lower;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.StoredSql;
import warehousecontext.lineage.DefinitionResolver.Output;
import warehousecontext.lineage.Derivation.Inputs;
import warehousecontext.sql.TableName;

/** Works out each table's {@link Derivation} when it is first asked for. Any thread may ask. */
final class Derivations {
  private final Catalog catalog;
  private final Mentions mentions;
  private final Map<TableName, Derivation> known = new ConcurrentHashMap<>();

  Derivations(Catalog catalog, Mentions mentions) {
    this.catalog = catalog;
    this.mentions = mentions;
  }

  /** Takes over what still holds, so that a new flag or tag costs no parsing. */
  void reuse(Derivations earlier) {
    Catalog old = earlier.catalog;
    if (earlier.known.isEmpty()
        || !old.userFunctions().equals(catalog.userFunctions())
        || !old.metadata().additions().equals(catalog.metadata().additions())
        || !old.schemas().equals(catalog.schemas())
        || !old.database().equals(catalog.database())
        || old.allTables().size() != catalog.allTables().size()
        || !old.allTables().stream().allMatch(this::hasSameColumns)) {
      return;
    }
    earlier.known.forEach(
        (name, derivation) -> {
          Table was = old.table(name).orElseThrow();
          Table is = catalog.table(name).orElseThrow();
          if (was.kind() == is.kind()
              && Objects.equals(was.sources().viewSql(), is.sources().viewSql())
              && Objects.equals(was.sources().namesFrom(), is.sources().namesFrom())
              && Objects.equals(was.sources().dbt(), is.sources().dbt())
              && was.sources().upstream().equals(is.sources().upstream())) {
            known.put(name, derivation);
          }
        });
  }

  private boolean hasSameColumns(Table was) {
    List<Column> old = was.columns();
    List<Column> now = catalog.table(was.name()).map(Table::columns).orElse(null);
    return now != null
        && now.size() == old.size()
        && IntStream.range(0, now.size())
            .allMatch(
                i ->
                    now.get(i).name().equals(old.get(i).name())
                        && now.get(i).type().equals(old.get(i).type()));
  }

  Derivation of(TableName name) {
    Table table = catalog.table(name).orElse(null);
    return table == null || !table.isBuilt()
        ? Derivation.NONE
        : known.computeIfAbsent(name, unused -> derive(table));
  }

  /** The columns of its own table that a generated column is computed from. */
  Inputs ofGenerated(Table table, Column column) {
    if (column.generatedAs() == null) {
      return Inputs.UNKNOWN;
    }
    String text = StoredSql.substance(column.generatedAs(), catalog.dialect());
    Set<String> words =
        NamesInText.words(StoredSql.withoutStrings(column.generatedAs(), catalog.dialect()));
    List<ColumnOrTable> reads =
        table.columns().stream()
            .map(Column::name)
            .filter(name -> !name.equals(column.name()))
            .filter(name -> words.containsAll(NamesInText.words(name)))
            .map(name -> new ColumnOrTable(table.name(), name))
            .toList();
    List<ColumnOrTable> shows = new ArrayList<>(reads);
    if (mentions.namesUserFunction(text)) {
      shows.add(ColumnOrTable.ANY_TABLE);
    }
    return Inputs.computed(reads, shows);
  }

  private Derivation derive(Table table) {
    String sql = table.definition();
    if (sql == null) {
      return mentions.hidesItsSources(table) ? withoutSources(table) : withoutSql(table);
    }
    try {
      DefinitionResolver resolver = new DefinitionResolver(catalog, mentions, table);
      List<Output> outputs = resolver.resolve(sql);
      return traced(table, outputs, resolver);
    } catch (Refusal refusal) {
      return untraceable(table, sql, refusal.getMessage());
    } catch (RuntimeException | StackOverflowError e) {
      // One odd definition must not take the whole catalog down.
      return untraceable(table, sql, e.toString());
    }
  }

  /**
   * A view's column may be the output in its position or the one with its name: they differ when a
   * table under {@code SELECT *} has changed, and engines differ on which it then is.
   */
  private Derivation traced(Table table, List<Output> outputs, DefinitionResolver resolver) {
    Set<TableName> read = resolver.tablesRead();
    Map<String, List<Integer>> positions = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      positions.computeIfAbsent(lower(outputs.get(i).name()), unused -> new ArrayList<>()).add(i);
    }
    Map<String, Inputs> columns = new HashMap<>();
    Set<Integer> placed = new HashSet<>();
    List<Column> stored = table.storedColumns();
    for (int i = 0; i < stored.size(); i++) {
      String name = stored.get(i).name();
      Set<Integer> candidates = new LinkedHashSet<>();
      boolean positional = table.sources().viewSql() != null && i < outputs.size();
      if (positional) {
        candidates.add(i);
      }
      if (!positional || !outputs.get(i).listed()) {
        candidates.addAll(positions.getOrDefault(lower(name), List.of()));
      }
      if (!candidates.isEmpty()) {
        placed.addAll(candidates);
        columns.put(
            name, Inputs.allOf(candidates.stream().map(at -> outputs.get(at).inputs()).toList()));
      }
    }
    List<ColumnOrTable> unplaced =
        IntStream.range(0, outputs.size())
            .filter(i -> !placed.contains(i))
            .boxed()
            .flatMap(i -> outputs.get(i).inputs().shows().stream())
            .toList();
    if (columns.size() < stored.size()) {
      byNames(table, read, unplaced).forEach(columns::putIfAbsent);
    }
    read.remove(table.name());
    return new Derivation(
        read,
        columns,
        table.sources().viewSql() == null ? List.of() : unplaced,
        resolver.comparisons(),
        resolver.flagged(),
        null);
  }

  /**
   * A column with one namesake among the parents is taken for its copy. In a model or a secure
   * view, text with none may be anything in them, under a new name.
   */
  private Derivation withoutSql(Table table) {
    Map<String, Inputs> columns = byNames(table, List.of(), List.of());
    Inputs anything = Inputs.guessed(anywhereUpstream(table));
    for (Column column : table.storedColumns()) {
      Inputs namesakes = columns.getOrDefault(column.name(), Inputs.UNKNOWN);
      if (namesakes.shows().size() == 1) {
        columns.put(column.name(), namesakes.copying(namesakes.shows().get(0)));
      } else if (namesakes.shows().isEmpty()
          && (table.sources().dbt() != null || mentions.hidesItsSql(table))
          && ColumnTypes.holdsText(column)) {
        columns.put(column.name(), anything);
      }
    }
    return Derivation.guessed(Set.of(), columns, null);
  }

  /** Each column may be anything in any table, as that of a user's function may. */
  private static Derivation withoutSources(Table table) {
    Inputs anything = Inputs.guessed(List.of(ColumnOrTable.ANY_TABLE));
    Map<String, Inputs> columns = new HashMap<>();
    table.storedColumns().forEach(column -> columns.put(column.name(), anything));
    return Derivation.guessed(Set.of(), columns, "The warehouse keeps it from this role.");
  }

  private static Set<ColumnOrTable> anywhereUpstream(Table table) {
    Set<ColumnOrTable> places = new LinkedHashSet<>();
    Mentions.knownParents(table).forEach(parent -> places.add(ColumnOrTable.anywhereIn(parent)));
    if (Mentions.flaggedElsewhere(table)) {
      places.add(ColumnOrTable.OUTSIDE);
    }
    return places;
  }

  /** Each column may be its namesake in any parent, or any of {@code others}. */
  private Map<String, Inputs> byNames(
      Table table, Collection<TableName> read, List<ColumnOrTable> others) {
    Set<TableName> parents = new LinkedHashSet<>(Mentions.knownParents(table));
    parents.addAll(read);
    Map<String, List<ColumnOrTable>> guesses = new HashMap<>();
    table.columns().forEach(column -> guesses.put(lower(column.name()), new ArrayList<>(others)));
    for (TableName parent : parents) {
      for (Column column : catalog.table(parent).map(Table::storedColumns).orElse(List.of())) {
        List<ColumnOrTable> places = guesses.get(lower(column.name()));
        if (places != null) {
          places.add(new ColumnOrTable(parent, column.name()));
        }
      }
    }
    Map<String, Inputs> columns = new HashMap<>();
    for (Column column : table.storedColumns()) {
      List<ColumnOrTable> places = guesses.getOrDefault(lower(column.name()), List.of());
      columns.put(column.name(), Inputs.guessed(places));
    }
    return columns;
  }

  /** Each column may be anything in any table that the text names. */
  private Derivation untraceable(Table table, String sql, @Nullable String obstacle) {
    String text = StoredSql.substance(sql, catalog.dialect());
    Set<TableName> named = mentions.tablesIn(text, table.name());
    Set<ColumnOrTable> places = anywhereUpstream(table);
    named.forEach(parent -> places.add(ColumnOrTable.anywhereIn(parent)));
    places.addAll(mentions.unnamedSources(sql, text, NamesInText.words(text)));
    Inputs anything = Inputs.guessed(places);
    Map<String, Inputs> columns = new HashMap<>();
    table.storedColumns().forEach(column -> columns.put(column.name(), anything));
    return Derivation.guessed(named, columns, obstacle);
  }
}
