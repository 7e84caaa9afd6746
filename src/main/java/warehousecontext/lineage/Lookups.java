package warehousecontext.lineage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the rows that a definition looks up by personal data.
 *
 * <p>{@code people p JOIN calendar c ON c.day = p.dob}
 *
 * <p>Anyone can read the calendar, so each column of {@code c} tells of {@code dob}, and so does
 * each row that is in turn looked up by {@code c}.
 */
final class Lookups {
  private final List<Comparison> comparisons;
  private final Concealed concealed;
  private final Map<Row, ColumnOrTable> found = new HashMap<>();

  private Lookups(List<Comparison> comparisons, Concealed concealed) {
    this.comparisons = comparisons;
    this.concealed = concealed;
  }

  /** Each such row, with a personal place that it tells of. */
  static Map<Row, ColumnOrTable> in(List<Comparison> comparisons, Concealed concealed) {
    Lookups lookups = new Lookups(comparisons, concealed);
    for (Comparison comparison : comparisons) {
      for (Cell cell : comparison.cells()) {
        ColumnOrTable place = cell.place();
        if (place != null && concealed.isPersonal(place)) {
          lookups.follow(comparison, cell, place);
        }
      }
    }
    return lookups.found;
  }

  private void follow(Comparison first, Cell personal, ColumnOrTable place) {
    Set<Row> reached = new HashSet<>();
    Deque<Row> waiting = new ArrayDeque<>();
    boolean ownRowToo =
        first.equatesColumns() && !personal.isFetched() && concealed.isInBuiltTable(place);
    openRows(first)
        .filter(row -> row.meets(personal.row()) || (ownRowToo && row.equals(personal.row())))
        // f(a.code) = f(b.code) compares like with like.
        .filter(
            row -> !personal.isFetched() || !first.cells().contains(new Cell(row, place, false)))
        .filter(reached::add)
        .forEach(waiting::add);
    for (Row next = waiting.poll(); next != null; next = waiting.poll()) {
      Row known = next;
      found.putIfAbsent(known, place);
      comparisons.stream()
          .filter(other -> other.cells().stream().anyMatch(cell -> cell.row().equals(known)))
          .flatMap(this::openRows)
          .filter(row -> row.meets(known) && row.meets(personal.row()) && reached.add(row))
          .forEach(waiting::add);
    }
  }

  /** A row that is compared only by what is itself concealed gives nothing away. */
  private Stream<Row> openRows(Comparison comparison) {
    return comparison.cells().stream().filter(this::isOpen).map(Cell::row);
  }

  private boolean isOpen(Cell cell) {
    ColumnOrTable place = cell.place();
    return place == null || (!cell.isFetched() && !concealed.isConcealed(place));
  }
}
