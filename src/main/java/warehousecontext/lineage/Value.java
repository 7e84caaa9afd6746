package warehousecontext.lineage;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a value in a definition depends on.
 *
 * @param cells what it is computed from
 * @param choices what picks the rows of its subqueries and windows. They pick no row of the query
 *     around them, unless that query filters by this value
 */
record Value(Set<Cell> cells, Set<Comparison> choices) {
  static final Value NONE = new Value(Set.of(), Set.of());

  static Value of(Cell cell) {
    return new Value(Set.of(cell), Set.of());
  }

  static Value chosenBy(Collection<Comparison> choices) {
    return new Value(Set.of(), new LinkedHashSet<>(choices));
  }

  /** What tells only whether these rows are there, or how often. */
  static Value counting(Collection<Row> rows) {
    return chosenBy(
        rows.stream().map(row -> new Comparison(Set.of(Cell.presenceOf(row)), false)).toList());
  }

  static Value allOf(Collection<Value> parts) {
    Set<Cell> cells = new LinkedHashSet<>();
    Set<Comparison> choices = new LinkedHashSet<>();
    for (Value part : parts) {
      cells.addAll(part.cells);
      choices.addAll(part.choices);
    }
    return new Value(cells, choices);
  }

  Value and(Value other) {
    return allOf(List.of(this, other));
  }

  Value changed() {
    return new Value(new LinkedHashSet<>(cells.stream().map(Cell::changed).toList()), choices);
  }

  /** That of asking only whether it is null, which shows nothing of an unchanged value. */
  Value counted() {
    return cells.stream().allMatch(cell -> cell.unchanged() || cell.place() == null)
        ? counting(cells.stream().map(Cell::row).toList()).and(chosenBy(choices))
        : changed();
  }

  /** A place that no column stands for, as part of each row that this value comes from. */
  Value fetching(ColumnOrTable place) {
    Set<Cell> fetched = new LinkedHashSet<>();
    cells.forEach(cell -> fetched.add(new Cell(cell.row(), place, false)));
    return fetched.isEmpty()
        ? chosenBy(List.of(new Comparison(Set.of(new Cell(Row.TOP, place, false)), false)))
        : new Value(fetched, Set.of());
  }

  /** The cells in its choices. */
  Stream<Cell> choosers() {
    return choices.stream().flatMap(choice -> choice.cells().stream());
  }
}
