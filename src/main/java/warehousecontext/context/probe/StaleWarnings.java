package warehousecontext.context.probe;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import warehousecontext.context.probe.FreshnessChecks.Staleness;
import warehousecontext.context.reply.Freshness;
import warehousecontext.guard.Warning;

/** Words the {@code stale} warnings of one query, so that each stale table is dated once. */
final class StaleWarnings {
  private static final int MOST_NAMED = 3;

  private StaleWarnings() {}

  static List<Warning> of(List<Staleness> tables) {
    Map<String, List<String>> builtFrom = new LinkedHashMap<>();
    List<Freshness> late = new ArrayList<>();
    List<Freshness> datedAsSources = new ArrayList<>();
    for (Staleness table : tables) {
      if (table.own() != null) {
        late.add(table.own());
      } else {
        source(table)
            .ifPresent(
                source ->
                    builtFrom.computeIfAbsent(source, s -> new ArrayList<>()).add(table.table()));
        table.sources().stream().findFirst().ifPresent(datedAsSources::add);
      }
    }
    late.removeAll(datedAsSources);
    List<String> facts = new ArrayList<>();
    late.forEach(own -> facts.add(own.table() + late(own)));
    builtFrom.forEach(
        (source, names) ->
            facts.add(
                String.join(", ", names)
                    + (names.size() == 1 ? " is" : " are")
                    + " built from "
                    + source));
    return facts.stream()
        .map(fact -> new Warning("stale", fact + " Say so in your answer."))
        .toList();
  }

  /** What is stale beneath a table, to follow "built from". */
  private static Optional<String> source(Staleness table) {
    List<Freshness> sources = table.sources();
    if (sources.isEmpty()) {
      return Optional.of("a source that is past its expected freshness.")
          .filter(s -> table.unnamed());
    }
    String others =
        sources.stream()
            .skip(1)
            .limit(MOST_NAMED)
            .map(Freshness::table)
            .collect(Collectors.joining(", "));
    String also = others.isEmpty() ? "" : " Also stale: " + others + ".";
    return Optional.of(sources.get(0).table() + ", which" + late(sources.get(0)) + also);
  }

  private static String late(Freshness freshness) {
    return " was last updated at %s, but is expected every %s hours."
        .formatted(freshness.lastUpdated(), freshness.expectedHours());
  }
}
