package warehousecontext.context.operator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import warehousecontext.catalog.Table;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.TableName;

/** Tests on the data whether a grain is unique. One that is not would hide a fan-out. */
final class Grains {
  private final Survey survey;
  private final Snapshot snapshot;

  /** The tables as the warehouse itself declares them, if it enforces what it declares. */
  private final Map<TableName, Table> enforced = new HashMap<>();

  Grains(Survey survey, Snapshot snapshot) {
    this.survey = survey;
    this.snapshot = snapshot;
    if (survey.enforcesKeys()) {
      snapshot.catalog().metadata().tables().forEach(table -> enforced.put(table.name(), table));
    }
  }

  /** Reports a problem if rows share the table's grain, and a note if that cannot be told. */
  void check(Table table, Consumer<String> problem, Consumer<String> note) {
    List<String> grain = table.grain();
    Table declared = enforced.get(table.name());
    if (grain.isEmpty() || (declared != null && declared.uniqueOn(grain))) {
      return;
    }
    String names = grain.stream().map(snapshot::display).collect(Collectors.joining(", "));
    String claim = snapshot.display(table) + " has the grain [" + names + "], which ";
    try {
      List<Long> counts = survey.counts(countSql(snapshot, table, grain, true));
      if (!counts.get(0).equals(counts.get(1))) {
        problem.accept(
            "%sis not unique: %s rows have %s different values. Correct the grain or the data."
                .formatted(claim, counts.get(0), counts.get(1)));
      }
    } catch (Refusal refusal) {
      note.accept(claim + "could not be tested (" + refusal.code().label() + ").");
    }
  }

  /**
   * A query for the number of rows, and of different values in these columns.
   *
   * @param skipNulls whether to leave out rows with a null there, as a unique constraint does
   */
  static String countSql(Snapshot snapshot, Table table, List<String> columns, boolean skipNulls) {
    List<String> names = columns.stream().map(column -> "t." + snapshot.quoted(column)).toList();
    String from = " FROM " + snapshot.quoted(table) + " t";
    if (skipNulls) {
      from += " WHERE " + String.join(" IS NOT NULL AND ", names) + " IS NOT NULL";
    }
    // A masked column can be counted, but not grouped by.
    return names.size() == 1
        ? "SELECT count(*), count(DISTINCT " + names.get(0) + ")" + from
        : "SELECT coalesce(sum(g.n), 0), count(*) FROM (SELECT count(*) AS n%s GROUP BY %s) g"
            .formatted(from, String.join(", ", names));
  }
}
