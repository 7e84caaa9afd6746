package warehousecontext.context.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.pii.PersonalText;
import warehousecontext.context.reply.TableDescription.Match;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.Deadline;
import warehousecontext.context.snapshot.Memo;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Warning;
import warehousecontext.guard.suspects.NotIn;
import warehousecontext.guard.suspects.Suspect;
import warehousecontext.guard.suspects.Suspects;
import warehousecontext.guard.suspects.TextCondition;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;

/**
 * Says why one answer is empty or zero, where a condition can be shown to match nothing: {@code
 * no_match} and {@code null_in_list}. The warehouse judges each text, by its own collation.
 */
public record Misses(
    Probes probes, Snapshot snapshot, Deadline deadline, Cancellation cancellation) {
  private static final int MOST_WARNINGS = 3;
  private static final int MOST_VALUES = 5;
  private static final int CONDITION_BYTES = 200;
  private static final int VALUES_BYTES = 400;

  private static final Warning NULL_IN_LIST =
      new Warning(
          "null_in_list",
          "The list after NOT IN holds a null, so the condition is true of no row. Use NOT EXISTS,"
              + " or keep nulls out of the list with IS NOT NULL.");

  public List<Warning> in(Suspects suspects, Rows rows) {
    List<Suspect> blamed = blamed(suspects, rows);
    // All probes start before any is waited for.
    List<Supplier<Optional<Warning>>> verdicts = new ArrayList<>();
    for (Suspect suspect : blamed) {
      verdicts.add(
          suspect instanceof TextCondition test ? judge(test, rows) : judge((NotIn) suspect));
    }
    suspects.lists().stream()
        .filter(list -> !blamed.contains(list) && !strays(list, known(list), rows).isEmpty())
        .limit(MOST_WARNINGS)
        .forEach(list -> verdicts.add(judge(list, known(list), rows)));
    return verdicts.stream()
        .flatMap(verdict -> verdict.get().stream())
        .distinct()
        .limit(MOST_WARNINGS)
        .toList();
  }

  private static List<Suspect> blamed(Suspects suspects, Rows rows) {
    if (rows.values().isEmpty()) {
      return rows.truncated() ? List.of() : suspects.ofNoRows();
    }
    IntPredicate isZero =
        output -> {
          Stream<Boolean> zeros = rows.values().stream().map(row -> isNothing(row.get(output)));
          return suspects.isStacked() ? zeros.anyMatch(z -> z) : zeros.allMatch(z -> z);
        };
    return suspects.ofZeroIn(
        IntStream.range(0, rows.values().get(0).size()).filter(isZero).boxed().toList());
  }

  private static boolean isNothing(@Nullable Object cell) {
    return cell == null
        || cell.equals(false)
        || (cell instanceof Number number && number.doubleValue() == 0);
  }

  private Supplier<Optional<Warning>> judge(NotIn notIn) {
    if (notIn.nullsSql() == null) {
      return () -> Optional.of(NULL_IN_LIST);
    }
    Memo<Rows> nulls = probes.start(snapshot, notIn.nullsSql(), 1);
    return () -> awaited(nulls).filter(rows -> !rows.values().isEmpty()).map(rows -> NULL_IN_LIST);
  }

  private Supplier<Optional<Warning>> judge(TextCondition test, Rows answer) {
    if (!StoredValues.canSearch(table(test), column(test))) {
      return Optional::empty;
    }
    return hasCodes(test)
        ? judge(test, known(test), answer)
        : ifNeverTrue(test, () -> neverHeld(test));
  }

  private Supplier<Optional<Warning>> judge(TextCondition test, List<String> known, Rows answer) {
    List<String> strays = strays(test, known, answer);
    List<String> sure =
        strays.stream()
            .filter(text -> known.stream().noneMatch(new Wanted(text)::passesFor))
            .toList();
    if (!sure.isEmpty() || strays.isEmpty()) {
      return () ->
          sure.isEmpty() ? Optional.empty() : Optional.of(notAmong(known, test.withTexts(sure)));
    }
    // 'PAID' is the code paid under some collations, which few warehouses tell of.
    return ifNeverTrue(test.withTexts(strays), () -> notAmong(known, test.withTexts(strays)));
  }

  /** All that the column is known to hold, at no cost: its codes, or else values read lately. */
  private List<String> known(TextCondition test) {
    if (!test.isLiteral() || !StoredValues.canSearch(table(test), column(test))) {
      return List.of();
    }
    return hasCodes(test)
        ? List.copyOf(column(test).values().keySet())
        : probes.rememberedValues(snapshot, table(test), column(test));
  }

  private Supplier<Optional<Warning>> ifNeverTrue(TextCondition test, Supplier<Warning> warning) {
    String condition = test.sql(snapshot.quoted(column(test).name()), snapshot.catalog().dialect());
    String sql = "SELECT 1 FROM " + snapshot.quoted(table(test)) + " WHERE " + condition;
    Memo<Rows> first = probes.start(snapshot, sql, 1);
    return () -> awaited(first).filter(rows -> rows.values().isEmpty()).map(none -> warning.get());
  }

  private Warning neverHeld(TextCondition test) {
    Wanted wanted = new Wanted(test.texts().get(0));
    StoredValues search = new StoredValues(snapshot, table(test), column(test), wanted);
    Optional<Rows> rows = awaited(probes.start(snapshot, search.sql(), StoredValues.CANDIDATES));
    rows.ifPresent(found -> probes.rememberValues(snapshot, table(test), column(test), found));
    List<String> held =
        rows.stream().flatMap(r -> search.in(r).stream()).map(Match::value).toList();
    List<String> near = nearest(test, held);
    String advice = "Find its spelling with describe_table's value.";
    if (!near.isEmpty()) {
      advice = "The nearest stored values are " + listed(near) + ". Use one if you meant it.";
    } else if (!held.isEmpty() && rows.filter(all -> isWhole(all, held)).isPresent()) {
      advice = "No stored value is near; the commonest are " + listed(held) + ".";
    }
    String condition =
        test.sql(snapshot.display(column(test).name()), snapshot.catalog().dialect());
    return new Warning(
        "no_match",
        "No row of %s has %s. %s"
            .formatted(
                snapshot.display(table(test)), Text.fit(condition, CONDITION_BYTES), advice));
  }

  /** Whether these are all the values that the column holds. */
  private static boolean isWhole(Rows rows, List<String> shown) {
    return !rows.truncated() && rows.values().size() == shown.size();
  }

  private Warning notAmong(List<String> known, TextCondition strays) {
    List<String> nearestFirst =
        Stream.concat(nearest(strays, known).stream(), known.stream()).distinct().toList();
    return new Warning(
        "no_match",
        "The %s of %s do not include %s. The nearest are %s. Use one if you meant it."
            .formatted(
                hasCodes(strays) ? "known codes" : "stored values",
                snapshot.display(strays.column().table(), strays.column().column()),
                listed(strays.texts()),
                listed(nearestFirst)));
  }

  /** The texts that are not known. A list may be incomplete, as the answer itself can show. */
  private static List<String> strays(TextCondition test, List<String> known, Rows answer) {
    return test.texts().stream()
        .filter(text -> !known.isEmpty() && !known.contains(text))
        .filter(text -> answer.values().stream().flatMap(List::stream).noneMatch(text::equals))
        .limit(MOST_VALUES)
        .toList();
  }

  /** A redacted code may be the very text that is asked for. */
  private boolean hasCodes(TextCondition test) {
    Set<String> codes = column(test).values().keySet();
    return test.isLiteral()
        && !codes.isEmpty()
        && !(snapshot.catalog().redacts(table(test))
            && codes.stream().anyMatch(c -> c.contains(PersonalText.MASK)));
  }

  /** A code is also as near as its meaning: C is for Cancelled. */
  private List<String> nearest(TextCondition test, List<String> values) {
    List<Wanted> all = test.texts().stream().limit(MOST_VALUES).map(Wanted::new).toList();
    Map<String, String> meanings = column(test).values();
    return StoredValues.nearest(
        values,
        value ->
            all.stream()
                .mapToDouble(
                    w ->
                        Math.max(
                            w.nearness(value), w.nearness(meanings.getOrDefault(value, value))))
                .max()
                .orElse(0),
        MOST_VALUES);
  }

  private String listed(List<String> values) {
    String all =
        values.stream()
            .limit(MOST_VALUES)
            .map(snapshot.catalog().dialect()::string)
            .collect(Collectors.joining(", "));
    return Text.fit(all, VALUES_BYTES);
  }

  private Optional<Rows> awaited(Memo<Rows> probe) {
    return probe.awaited(Background.PATIENCE, deadline, cancellation);
  }

  private Table table(TextCondition test) {
    return snapshot.catalog().table(test.column().table()).orElseThrow();
  }

  private Column column(TextCondition test) {
    return table(test).column(test.column().column()).orElseThrow();
  }
}
