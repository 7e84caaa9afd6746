package warehousecontext.evidence;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import warehousecontext.evidence.GuardProperties.Finding;
import warehousecontext.evidence.GuardProperties.Outcome;

/** How many queries of each {@link Form} the engine took, and how many of those were answered. */
final class FormCounts {
  private static final int ENOUGH = 10;

  private final Map<Form, Integer> valid = new EnumMap<>(Form.class);
  private final Map<Form, Integer> answered = new EnumMap<>(Form.class);

  void add(Finding finding) {
    Outcome outcome = finding.outcome();
    boolean right = outcome == Outcome.ANSWERED || outcome == Outcome.ANSWERED_FROM_PII_TABLE;
    if (right || outcome == Outcome.REFUSED_FOR_PII || outcome == Outcome.REFUSED_THOUGH_VALID) {
      for (Form form : Form.values()) {
        if (form.isIn(finding.detail())) {
          valid.merge(form, 1, Integer::sum);
          answered.merge(form, right ? 1 : 0, Integer::sum);
        }
      }
    }
  }

  /** A rare form could be refused every time, and the totals would not show it. */
  void assertEachIsAnswered() {
    assertThat(valid.keySet())
        .as("%s", this)
        .allMatch(form -> valid.get(form) < ENOUGH || answered.get(form) > valid.get(form) / 4);
  }

  @Override
  public String toString() {
    return valid.keySet().stream()
        .map(form -> form + " " + answered.get(form) + "/" + valid.get(form))
        .collect(joining(", "));
  }
}
