package warehousecontext.catalog.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Definition;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.Words;
import warehousecontext.catalog.search.WordIndex.Place;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.catalog.semantic.SemanticLayer;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.Spelling;

/** Ranked, stemmed search over what one catalog shows. Nothing hidden is indexed. */
public final class Search {
  private final List<Table> visible;
  private final WordIndex<Table> tables;
  private final WordIndex<Definition> definitions;
  private final WordIndex<FoundMetric> metrics;
  private final WordIndex<Example> examples;

  /** A metric with its table, or with none if only {@code metrics()} can compute it. */
  public record FoundMetric(@Nullable Table table, Metric metric) {}

  public Search(Catalog catalog) {
    visible = catalog.tables();
    List<Table> preferredFirst =
        catalog.tables().stream()
            .sorted(
                Comparator.<Table>comparingInt(table -> table.meaning().distrust())
                    .thenComparingInt(table -> table.name().name().length()))
            .toList();
    Stemmer stemmer = new Stemmer();
    tables =
        new WordIndex<>(
            preferredFirst, (table, text) -> index(table, catalog.defaultSchema(), text), stemmer);
    definitions =
        new WordIndex<>(
            catalog.definitions(),
            (definition, text) -> {
              text.add(Place.NAME, definition.term());
              text.add(Place.DETAIL, definition.meaning());
            },
            stemmer);
    metrics =
        new WordIndex<>(
            metrics(preferredFirst, catalog.semantics()),
            (found, text) -> {
              text.add(Place.NAME, found.metric().name());
              text.add(Place.DESCRIPTION, found.metric().description());
            },
            stemmer);
    examples =
        new WordIndex<>(
            preferredFirst.stream()
                .flatMap(table -> table.meaning().examples().stream())
                .distinct()
                .toList(),
            (example, text) -> text.add(Place.DESCRIPTION, example.question()),
            stemmer);
  }

  private static List<FoundMetric> metrics(List<Table> tables, SemanticLayer semantics) {
    List<FoundMetric> all = new ArrayList<>();
    for (Table table : tables) {
      table.meaning().metrics().forEach(own -> all.add(new FoundMetric(table, own)));
    }
    Set<String> names =
        all.stream().map(f -> Words.lower(f.metric.name())).collect(Collectors.toSet());
    for (MetricDefinition each : semantics.metrics()) {
      if (each.listed() && !names.contains(Words.lower(each.name()))) {
        all.add(
            new FoundMetric(
                null, new Metric(each.name(), each.formula().text(), each.description())));
      }
    }
    return all;
  }

  /**
   * The tables that match, best first. Among equals, certified lead and deprecated trail. If none
   * does, those that match a near spelling.
   */
  public Ranking<Table> tables(String words) {
    Ranking<Table> found = tables.search(WordIndex.sought(words));
    return found.all().isEmpty() ? tables.search(WordIndex.sought(respelled(words))) : found;
  }

  /** The words of table names that these may be misspellings of. A misspelt word stems badly. */
  private String respelled(String words) {
    List<String> typed =
        Words.of(words).stream().distinct().limit(WordIndex.MAX_SEARCH_WORDS).toList();
    return visible.stream()
        .flatMap(table -> Words.of(table.name().name()).stream())
        .distinct()
        .filter(known -> typed.stream().anyMatch(word -> isNear(word, known)))
        .collect(Collectors.joining(" "));
  }

  /** A short word is near too many. */
  private static boolean isNear(String word, String known) {
    int allowed = word.length() < 8 ? 1 : 2;
    return word.length() >= 5
        && word.charAt(0) == known.charAt(0)
        && Spelling.edits(word, known, allowed) <= allowed;
  }

  public List<Definition> definitions(String words) {
    return definitions.about(WordIndex.sought(words)).withoutWeak();
  }

  public Ranking<FoundMetric> metrics(String words) {
    return metrics.about(WordIndex.sought(words));
  }

  public List<Example> examples(String words) {
    return examples.about(WordIndex.sought(words)).withoutWeak();
  }

  /** One search of the columns of table after table, for one thread. */
  public static final class Columns {
    private final List<String> sought;
    private final Stemmer stemmer = new Stemmer();

    public Columns(String words) {
      sought = WordIndex.sought(words);
    }

    /** The visible columns that match. */
    public Ranking<Column> in(Table table) {
      if (sought.isEmpty()) {
        return new Ranking<>(List.of(), 0);
      }
      return new WordIndex<>(
              table.visibleColumns(),
              (column, text) -> index(table, column, Place.NAME, text),
              stemmer)
          .search(sought);
    }
  }

  private static void index(Table table, SchemaName defaultSchema, WordIndex.Text text) {
    text.add(Place.NAME, table.name().name());
    table.meaning().synonyms().forEach(synonym -> text.add(Place.NAME, synonym));
    text.add(Place.DESCRIPTION, table.meaning().description());
    if (!table.name().in().equals(defaultSchema)) {
      table.name().in().parts().forEach(part -> text.add(Place.DETAIL, part));
    }
    table.visibleColumns().forEach(column -> index(table, column, Place.PART, text));
    for (Metric metric : table.meaning().metrics()) {
      text.add(Place.PART, metric.name());
      text.add(Place.DETAIL, metric.description());
    }
    table.meaning().examples().forEach(example -> text.add(Place.DETAIL, example.question()));
  }

  private static void index(Table table, Column column, Place ofName, WordIndex.Text text) {
    text.add(ofName, column.name());
    text.add(Place.DETAIL, column.description());
    // An enum's labels are the column's values, and a hit would disclose one.
    if (!table.conceals(column)) {
      column.values().forEach((code, meaning) -> text.add(Place.DETAIL, code + " " + meaning));
    }
  }
}
