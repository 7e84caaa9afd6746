package warehousecontext.catalog.dbt;

import static warehousecontext.catalog.dbt.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;

/**
 * How a node fared when dbt last built, tested or checked it. dbt's own message is left behind: it
 * can quote the warehouse's, and so a personal value.
 *
 * @param at when it ran
 * @param loaded when it found a source's data last loaded
 */
record Outcome(String status, @Nullable Instant at, @Nullable Instant loaded) {
  private static final Set<String> BUILDING =
      Set.of("", "build", "run", "test", "seed", "snapshot", "retry");

  /** The results in run_results.json or sources.json by node id; none if the file is absent. */
  static Map<String, Outcome> read(Path file) {
    if (!Files.exists(file)) {
      return Map.of();
    }
    Map<String, Outcome> outcomes = new HashMap<>();
    Map<String, JsonNode> arguments = new HashMap<>();
    Map<String, JsonNode> metadata = new HashMap<>();
    Artifact.read(
        file,
        Map.of(
            "metadata", metadata::put,
            "args", arguments::put,
            "results", (key, result) -> outcomes.put(text(result, "unique_id"), of(result))));
    // After compile or docs generate, "success" says only that the SQL was rendered.
    if (arguments.containsKey("which") && !BUILDING.contains(text(arguments.get("which")))) {
      return Map.of();
    }
    Instant written =
        Optional.ofNullable(metadata.get("generated_at")).flatMap(Fields::instant).orElse(null);
    outcomes.replaceAll(
        (id, each) -> each.at == null ? new Outcome(each.status, written, each.loaded) : each);
    return outcomes;
  }

  /** Whether a test found rows that break its rule. */
  boolean foundFaults() {
    return status.equals("fail") || status.equals("warn");
  }

  /** What went wrong, in words that follow the name of what ran; empty if nothing did. */
  Optional<String> trouble() {
    String verdict =
        switch (status) {
          case "fail" -> "failed";
          case "error", "runtime error" -> "failed with an error";
          case "warn" -> "failed with a warning";
          case "partial success" -> "failed in part";
          case "skipped" -> "was skipped";
          default -> null;
        };
    String when = at == null ? "" : " at " + at.truncatedTo(ChronoUnit.SECONDS);
    return Optional.ofNullable(verdict).map(words -> words + when);
  }

  private static Outcome of(JsonNode result) {
    Instant finished = null;
    for (JsonNode step : result.path("timing")) {
      finished = Fields.instant(step.path("completed_at")).orElse(finished);
    }
    // dbt dates a source that has no rows to the year 1.
    Instant loaded =
        Fields.instant(result.path("max_loaded_at")).filter(Instant.EPOCH::isBefore).orElse(null);
    return new Outcome(Words.lower(text(result, "status")), finished, loaded);
  }
}
