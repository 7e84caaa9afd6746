package warehousecontext.evidence;

import java.util.List;
import warehousecontext.evidence.Twin.Access;
import warehousecontext.evidence.Twin.Type;

/** Text that yields these columns. */
record Part(String sql, List<Visible> columns) {
  /** This source as {@code text} writes it, under the name {@code owner}. */
  Part as(String text, String owner) {
    return new Part(text, columns.stream().map(column -> column.of(owner)).toList());
  }

  /** A column to join by: an open number, if it has one. */
  Visible key(Dice dice) {
    List<Visible> numbers =
        columns.stream().filter(column -> column.type() == Type.NUMBER && column.open()).toList();
    return dice.among(numbers.isEmpty() ? columns : numbers);
  }

  /** The engine's own star would show a hidden column, and so have no right answer. */
  boolean hidesAny() {
    return columns.stream().anyMatch(column -> column.access() == Access.HIDDEN);
  }
}
