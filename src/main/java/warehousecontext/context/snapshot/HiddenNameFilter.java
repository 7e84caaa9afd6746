package warehousecontext.context.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.HiddenNames;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.TableBuilder;
import warehousecontext.context.reply.Text;
import warehousecontext.guard.Guard;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.StoredSql;

/**
 * Takes from a catalog the metrics and examples that would give a hidden name away, by their SQL or
 * by their refusal. One that the guard accepts names only a namesake, and loses just its comments.
 */
final class HiddenNameFilter {
  /** Through this call, SQL can reach a name that it does not spell. */
  private static final Pattern MEASURE = Pattern.compile("(?i)\\bmeasure\\b");

  private final Catalog whole;
  private final HiddenNames hidden;
  private final Guard guard;
  private final List<String> dropped = new ArrayList<>();

  /**
   * What an agent may see.
   *
   * @param dropped a sentence for the operator on each thing left out
   */
  record Shown(Catalog catalog, List<String> dropped) {}

  private HiddenNameFilter(Catalog whole) {
    this.whole = whole;
    this.hidden = whole.hiddenNames();
    this.guard = new Guard(whole);
  }

  static Shown of(Catalog whole) {
    HiddenNameFilter filter = new HiddenNameFilter(whole);
    List<Table> changed = filter.doubtful().map(filter::discreet).toList();
    return new Shown(whole.with(changed), List.copyOf(filter.dropped));
  }

  /** Whether any metric or example needs the guard's verdict, for which PII must be traced. */
  static boolean mayDrop(Catalog whole) {
    return new HiddenNameFilter(whole).doubtful().findAny().isPresent();
  }

  private Stream<Table> doubtful() {
    return hidden.isEmpty()
        ? Stream.empty()
        : whole.tables().stream().filter(table -> sqlOf(table).anyMatch(this::mayReachHidden));
  }

  private static Stream<String> sqlOf(Table table) {
    return Stream.concat(
        table.meaning().metrics().stream().map(Metric::sql),
        table.meaning().examples().stream().map(Example::sql));
  }

  private boolean mayReachHidden(String sql) {
    return hidden.areIn(sql) || MEASURE.matcher(sql).find();
  }

  private Table discreet(Table table) {
    TableBuilder discreet = table.toBuilder().withoutQueries();
    for (Metric metric : table.meaning().metrics()) {
      String use = metric.totalQuery(table.name(), whole.dialect());
      shown(table, "metric " + metric.name(), metric.sql(), use)
          .ifPresent(sql -> discreet.metric(new Metric(metric.name(), sql, metric.description())));
    }
    for (Example example : table.meaning().examples()) {
      String what = "example \"" + Text.cut(example.question(), 100) + '"';
      shown(table, what, example.sql(), example.sql())
          .ifPresent(sql -> discreet.example(new Example(example.question(), sql)));
    }
    return discreet.build();
  }

  /** The SQL as an agent may see it, if at all, judged by a query that uses it. */
  private Optional<String> shown(Table table, String what, String written, String use) {
    if (!mayReachHidden(written)) {
      return Optional.of(written);
    }
    boolean spelt = hidden.areIn(written);
    try {
      guard.check(use, 1);
      return Optional.of(spelt ? StoredSql.withoutComments(written, whole.dialect()) : written);
    } catch (Refusal refusal) {
      if (!spelt && !hidden.areIn(refusal.getMessage())) {
        return Optional.of(written);
      }
      dropped.add(
          "%s has the broken %s, which agents do not see as it names something hidden: %s"
              .formatted(whole.displayName(table.name()), what, refusal.getMessage()));
      return Optional.empty();
    }
  }
}
