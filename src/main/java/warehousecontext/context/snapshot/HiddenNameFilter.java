package warehousecontext.context.snapshot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.context.reply.Text;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;

/**
 * Takes from a catalog the metrics and examples that would give a hidden name away, by their SQL or
 * by their refusal. One that the guard accepts stays, since what it names is only a namesake.
 */
final class HiddenNameFilter {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}_]+");

  private final Catalog whole;
  private final Guard guard;

  /** The words of each hidden or unserved name, under the first of them. */
  private final Map<String, Set<List<String>>> hidden = new HashMap<>();

  private final List<String> dropped = new ArrayList<>();

  /**
   * What an agent may see.
   *
   * @param dropped a sentence for the operator on each thing left out
   */
  record Shown(Catalog catalog, List<String> dropped) {}

  private HiddenNameFilter(Catalog whole) {
    this.whole = whole;
    this.guard = new Guard(whole);
    for (Table table : whole.allTables()) {
      if (!whole.isVisible(table)) {
        hide(table.name().name());
        table.meaning().metrics().forEach(metric -> hide(metric.name()));
      }
      table.columns().stream().filter(Column::hidden).forEach(column -> hide(column.name()));
    }
    whole.hiddenMetrics().forEach(this::hide);
    whole.namesKeptFromRole().forEach(this::hide);
  }

  static Shown of(Catalog whole) {
    HiddenNameFilter filter = new HiddenNameFilter(whole);
    List<Table> changed = new ArrayList<>();
    for (Table table : filter.hidden.isEmpty() ? List.<Table>of() : whole.tables()) {
      List<Metric> metrics =
          table.meaning().metrics().stream().filter(metric -> filter.keeps(table, metric)).toList();
      List<Example> examples =
          table.meaning().examples().stream()
              .filter(example -> filter.keeps(table, example))
              .toList();
      if (!metrics.equals(table.meaning().metrics())
          || !examples.equals(table.meaning().examples())) {
        TableBuilder discreet = table.toBuilder().withoutQueries();
        metrics.forEach(discreet::metric);
        examples.forEach(discreet::example);
        changed.add(discreet.build());
      }
    }
    return new Shown(whole.with(changed), List.copyOf(filter.dropped));
  }

  /** Whether any metric or example needs the guard's verdict, for which PII must be traced. */
  static boolean mayDrop(Catalog whole) {
    HiddenNameFilter filter = new HiddenNameFilter(whole);
    return !filter.hidden.isEmpty()
        && whole.tables().stream()
            .flatMap(
                table ->
                    Stream.concat(
                        table.meaning().metrics().stream().map(Metric::sql),
                        table.meaning().examples().stream().map(Example::sql)))
            .anyMatch(filter::mayReachHidden);
  }

  /** Through MEASURE, SQL can reach a name that it does not spell. */
  private boolean mayReachHidden(String sql) {
    return namesHidden(sql) || words(sql).contains("measure");
  }

  private boolean keeps(Table table, Metric metric) {
    String use = metric.totalQuery(table.name(), whole.dialect());
    return keeps(table, "metric " + metric.name(), metric.sql(), use);
  }

  private boolean keeps(Table table, Example example) {
    String what = "example \"" + Text.cut(example.question(), 100) + '"';
    return keeps(table, what, example.sql(), example.sql());
  }

  private boolean keeps(Table table, String what, String written, String use) {
    if (!mayReachHidden(written)) {
      return true;
    }
    try {
      guard.check(use, 1);
      return true;
    } catch (Refusal refusal) {
      if (!namesHidden(written) && !namesHidden(refusal.getMessage())) {
        return true;
      }
      dropped.add(
          "%s has the broken %s, which agents do not see as it names something hidden: %s"
              .formatted(whole.displayName(table.name()), what, refusal.getMessage()));
      return false;
    }
  }

  private void hide(String name) {
    List<String> words = words(name);
    hidden.computeIfAbsent(words.get(0), unused -> new HashSet<>()).add(words);
  }

  private boolean namesHidden(String text) {
    // The spaces give the empty word, with which a name such as $cost starts.
    Set<String> words = new HashSet<>(words(" " + text + " "));
    return words.stream()
        .flatMap(word -> hidden.getOrDefault(word, Set.of()).stream())
        .anyMatch(words::containsAll);
  }

  private static List<String> words(String text) {
    return List.of(BETWEEN_WORDS.split(text.toLowerCase(Locale.ROOT), -1));
  }
}
