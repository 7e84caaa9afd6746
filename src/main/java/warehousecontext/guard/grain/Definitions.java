package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.DefinitionTables;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.TableName;

/**
 * What a catalog suggests beyond its known keys: the SQL of its views and dbt models, and the names
 * of its columns. Each part is worked out when a query first needs it.
 *
 * <p>Only warnings use it. A name proves nothing, and nor does a model's SQL: its table may have
 * been built by older SQL, or added to since.
 */
final class Definitions {
  /** Reads no definition, and so leaves only the declared keys. */
  static final Definitions NONE = new Definitions(null);

  private final @Nullable Catalog catalog;
  private final Map<TableName, Optional<Inside>> insides;
  private final Map<TableName, List<Set<String>>> keys = new HashMap<>();

  /** Null unless keys are guessed from names. */
  private final @Nullable KeyGuesser guesser;

  private @Nullable Definitions guessing;

  Definitions(@Nullable Catalog catalog) {
    this(catalog, new ConcurrentHashMap<>(), null);
  }

  private Definitions(
      @Nullable Catalog catalog,
      Map<TableName, Optional<Inside>> insides,
      @Nullable KeyGuesser guesser) {
    this.catalog = catalog;
    this.insides = insides;
    this.guesser = guesser;
  }

  /** The same definitions, with keys {@link #guess guessed} for the tables that have none. */
  synchronized Definitions guessing() {
    if (guessing == null) {
      guessing =
          new Definitions(catalog, insides, catalog == null ? null : new KeyGuesser(catalog));
    }
    return guessing;
  }

  /** What a table's names suggest of its keys, if these definitions guess. */
  Optional<KeyGuess> guess(Table table) {
    return guesser == null ? Optional.empty() : guesser.guess(table, inside(table).orElse(null));
  }

  /** The query behind a subquery, a CTE, a view or a model. */
  Optional<Inside> inside(Analysis analysis, Relation relation) {
    Table table = relation.table();
    return table == null ? Inside.ofSubquery(analysis, relation) : inside(table);
  }

  /** The query behind a view or model, unless it cannot be read. */
  Optional<Inside> inside(Table table) {
    if (catalog == null || table.definition() == null || table.kind() == Table.Kind.METRIC_VIEW) {
      return Optional.empty();
    }
    return insides.computeIfAbsent(table.name(), name -> read(table, catalog));
  }

  private static Optional<Inside> read(Table table, Catalog catalog) {
    try {
      Analysis analysis = new DefinitionTables(catalog, table).analyse();
      List<Field> outputs = analysis.outputs();
      // A view may rename its outputs. A model's table keeps their names, but not their order.
      boolean byPosition =
          table.sources().viewSql() != null && outputs.size() == table.storedColumns().size();
      List<String> columns =
          byPosition
              ? table.storedColumns().stream().map(Column::name).toList()
              : outputs.stream().map(output -> storedName(table, output.name())).toList();
      return Optional.of(new Inside(analysis, analysis.query(), columns));
    } catch (RuntimeException | StackOverflowError unreadable) {
      // One odd definition must not fail the queries that read it.
      return Optional.empty();
    }
  }

  private static String storedName(Table table, String output) {
    return table.storedColumns().stream()
        .map(Column::name)
        .filter(output::equalsIgnoreCase)
        .findFirst()
        .orElse(output);
  }

  /** The keys that warnings assume besides a table's own. */
  List<Set<String>> likelyKeys(Table table) {
    return catalog == null
        ? List.of()
        : Stream.of(
                RowNames.of(table), SnapshotKeys.of(table), PartitionedIds.of(catalog.whole(table)))
            .flatMap(List::stream)
            .toList();
  }

  /** The sets of columns that a view's SQL shows to be unique. */
  synchronized List<Set<String>> keys(Table view, Inside inside) {
    // A model that reads itself finds this entry.
    List<Set<String>> found = keys.putIfAbsent(view.name(), List.of());
    if (found == null) {
      try {
        found = new QueryKeys(inside, this, new Effort(), 0).all();
      } catch (Refusal | StackOverflowError tooLarge) {
        found = List.of();
      }
      keys.put(view.name(), found);
    }
    return found;
  }

  /** A column, then the one that its view or model copies it from, and so on down. */
  List<Origin> copies(Origin column) {
    List<Origin> chain = new ArrayList<>();
    Optional<Origin> next = Optional.of(column);
    while (next.isPresent() && !chain.contains(next.get())) {
      chain.add(next.get());
      next = output(next.get()).flatMap(field -> field.provenance().copyOf());
    }
    return chain;
  }

  /** The output of a view's or model's SQL that fills this column of it. */
  Optional<Field> output(Origin column) {
    return Optional.ofNullable(catalog)
        .flatMap(known -> known.table(column.table()))
        .flatMap(this::inside)
        .filter(inside -> inside.columns().contains(column.column()))
        .map(inside -> inside.analysis().outputs().get(inside.columns().indexOf(column.column())));
  }
}
