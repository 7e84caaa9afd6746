package warehousecontext.sql;

import java.util.Map;
import java.util.Optional;

/**
 * How a dialect writes what the metric planner needs, from {@code dialects/formulas.txt} and the
 * dialect's own {@code formulas.txt}. They are read only when a metric is planned.
 */
public final class Formulas {
  private final Map<String, String> byName;

  public Formulas(Dialect dialect) {
    byName =
        new ListFile("dialects", "formulas.txt", dialect.name() + "/formulas.txt")
            .settings("formulas");
  }

  /** The SQL under this name for this unit, or else for any unit. Empty if the dialect has none. */
  public Optional<String> find(String name, String unit) {
    return Optional.ofNullable(byName.getOrDefault(name + " " + unit, byName.get(name)))
        .filter(sql -> !sql.equals("none"))
        .map(sql -> sql.replace("$unit", unit));
  }
}
