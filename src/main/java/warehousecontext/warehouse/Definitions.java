package warehousecontext.warehouse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/** A reading, indexed to tell which definitions a query depends on. */
final class Definitions {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

  private final Reading reading;
  private final Map<TableName, Table> tables = new HashMap<>();
  private final Map<String, List<TableName>> byFirstWord = new HashMap<>();

  Definitions(Reading reading) {
    this.reading = reading;
    for (Table table : reading.metadata().tables()) {
      tables.put(table.name(), table);
      String word = words(table.name().name()).stream().findFirst().orElse("");
      byFirstWord.computeIfAbsent(word, unused -> new ArrayList<>()).add(table.name());
    }
  }

  Reading reading() {
    return reading;
  }

  /** These tables, and all that they read through views. */
  Set<TableName> reachedFrom(Collection<TableName> start) {
    Set<TableName> reached = new LinkedHashSet<>();
    Deque<TableName> waiting = new ArrayDeque<>(start);
    for (TableName name = waiting.poll(); name != null; name = waiting.poll()) {
      Table table = tables.get(name);
      if (reached.add(name) && table != null) {
        waiting.addAll(table.upstream());
        waiting.addAll(namedBy(table));
      }
    }
    return reached;
  }

  /** Whether an earlier reading had these tables just as this one has them. */
  @SuppressWarnings("ReferenceEquality") // It is the same instance until something changes.
  boolean agreeWith(Metadata earlier, Set<TableName> names) {
    if (earlier == reading.metadata()) {
      return true;
    }
    Set<Table> then =
        earlier.tables().stream()
            .filter(t -> names.contains(t.name()))
            .map(Definitions::withoutRowCount)
            .collect(Collectors.toSet());
    Set<Table> now =
        names.stream()
            .filter(tables::containsKey)
            .map(tables::get)
            .map(Definitions::withoutRowCount)
            .collect(Collectors.toSet());
    return then.equals(now)
        && earlier.userFunctions().equals(reading.metadata().userFunctions())
        && earlier.additions().equals(reading.metadata().additions())
        && earlier.modes().equals(reading.metadata().modes());
  }

  private static Table withoutRowCount(Table table) {
    return table.toBuilder().rowCount(null).build();
  }

  /** Goes by words, which errs only toward too many and needs no definition to be parsed. */
  private List<TableName> namedBy(Table view) {
    if (view.viewSql() == null) {
      return List.of();
    }
    Set<String> words = words(view.viewSql());
    Map<String, List<TableName>> namesakes =
        Stream.concat(words.stream(), Stream.of(""))
            .flatMap(word -> byFirstWord.getOrDefault(word, List.of()).stream())
            .filter(name -> words.containsAll(words(name.name())))
            .collect(Collectors.groupingBy(TableName::name));
    // With a schema for each tenant, one name stands for thousands of tables.
    Predicate<TableName> inReach =
        name ->
            !name.equals(view.name())
                && (name.schema().equals(view.name().schema())
                    || name.schema().equals(reading.metadata().schemas().get(0))
                    || words.containsAll(words(name.schema())));
    return namesakes.values().stream()
        .flatMap(
            all -> all.stream().anyMatch(inReach) ? all.stream().filter(inReach) : all.stream())
        .toList();
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
