package warehousecontext.catalog.dbt;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.ForeignKey;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/** Lays what a project's constraints, tests and last runs show over its tables. */
record Evidence(Project project, Map<String, Outcome> outcomes, Placement placement, Draft draft) {

  void apply() {
    for (Node node : project.nodes.values()) {
      for (Rule rule : project.constraints.getOrDefault(node.id(), List.of())) {
        applyRule(node, rule, node.parents());
      }
      Optional.ofNullable(outcomes.get(node.id())).ifPresent(outcome -> applyRun(node, outcome));
      if (!outcomes.isEmpty()) {
        placement.tables(node).forEach(name -> dateAbsentSources(node, name));
      }
    }
    project.tests.forEach(this::applyTest);
  }

  /** Whether the last run found that these stored columns of a table are not unique. */
  boolean disproves(TableName table, List<String> key) {
    for (Project.Test test : outcomes.isEmpty() ? List.<Project.Test>of() : project.tests) {
      Outcome outcome = outcomes.get(test.id());
      if (outcome != null
          && outcome.foundFaults()
          && test.rule() instanceof Rule.Unique unique
          && project.subjects(test).stream().anyMatch(n -> placement.tables(n).contains(table))
          && draft.columns(table, unique.columns()).filter(c -> c.containsAll(key)).isPresent()) {
        return true;
      }
    }
    return false;
  }

  private void applyTest(Project.Test test) {
    List<Node> subjects = project.subjects(test);
    Optional<Outcome> outcome = Optional.ofNullable(outcomes.get(test.id()));
    Rule rule = test.rule();
    // A key that the data has just broken would hide a fan-out.
    boolean disproved =
        rule instanceof Rule.Unique && outcome.filter(Outcome::foundFaults).isPresent();
    if (rule != null && subjects.size() == 1 && !disproved) {
      applyRule(subjects.get(0), rule, test.parents());
    }
    Optional<String> trouble =
        outcome.filter(result -> !result.status().equals("skipped")).flatMap(Outcome::trouble);
    if (trouble.isPresent()) {
      String ending = trouble.get() + ".";
      subjects.stream()
          .flatMap(node -> placement.tables(node).stream())
          .forEach(
              name ->
                  draft.note(
                      name, "The dbt test " + test.name() + " " + ending, "A dbt test " + ending));
    }
  }

  private void applyRule(Node node, Rule rule, List<String> likelyTargets) {
    for (TableName name : placement.tables(node)) {
      List<String> columns = draft.columns(name, rule.columns()).orElse(List.of());
      if (columns.isEmpty()) {
        continue;
      }
      if (rule instanceof Rule.Unique unique) {
        boolean isGrain = unique.primary() && draft.table(name).grain().isEmpty();
        draft.change(name, table -> (isGrain ? table.grain(columns) : table).key(columns));
      } else if (rule instanceof Rule.Accepts accepts) {
        draft.change(
            name, table -> table.changeColumn(columns.get(0), c -> c.withValues(accepts.values())));
      } else if (rule instanceof Rule.References references) {
        project
            .resolve(references.to(), likelyTargets)
            .flatMap(target -> placement.seenFrom(name, target))
            .flatMap(target -> foreignKey(columns, target, references.toColumns()))
            .ifPresent(key -> draft.change(name, table -> table.foreignKey(key)));
      }
    }
  }

  private Optional<ForeignKey> foreignKey(List<String> from, TableName target, List<String> to) {
    return draft
        .columns(target, to)
        .filter(stored -> stored.size() == from.size())
        .map(stored -> new ForeignKey(from, target, stored));
  }

  private void applyRun(Node node, Outcome outcome) {
    boolean source = node.kind() == Node.Kind.SOURCE;
    String what = source ? "The last dbt freshness check " : "The last dbt build ";
    for (TableName name : placement.tables(node)) {
      outcome.trouble().ifPresent(words -> draft.change(name, t -> t.note(what + words + ".")));
    }
    if (source) {
      date(node, outcome.loaded(), "dbt's last freshness check");
    } else if (outcome.status().equals("success") && node.kind() != Node.Kind.VIEW) {
      date(node, outcome.at(), "dbt's last build");
    }
  }

  /** Only dbt's last check can date a source that has no table here, as in another database. */
  private void dateAbsentSources(Node model, TableName name) {
    List<Instant> due = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<Node> waiting = new ArrayDeque<>(project.nodes(model.parents()));
    for (Node node = waiting.poll(); node != null; node = waiting.poll()) {
      if (seen.add(node.id()) && placement.seenFrom(name, node).isEmpty()) {
        waiting.addAll(project.nodes(node.parents()));
        Double hours = node.expectedHours();
        Outcome check = outcomes.get(node.id());
        if (hours != null && check != null && check.loaded() != null) {
          due.add(check.loaded().plusSeconds(Math.round(hours * 3_600)));
        }
      }
    }
    due.stream().min(Instant::compareTo).ifPresent(at -> draft.change(name, t -> t.sourcesDue(at)));
  }

  /** Dates the table that dbt ran on, unless the warehouse knows of a later change. */
  private void date(Node node, @Nullable Instant at, String basis) {
    TableName name = placement.exact(node).orElse(null);
    if (at != null && name != null) {
      Table.Change known = draft.table(name).recency().lastChanged();
      if (known == null || known.at().isBefore(at)) {
        draft.change(name, table -> table.lastChanged(at, basis));
      }
    }
  }
}
