package warehousecontext.lineage;

import java.util.List;
import java.util.stream.Stream;

/**
 * One use of a source of rows in a definition. A CTE that is read twice gives two of each.
 *
 * @param path the relations, subqueries and branches that lead to it, from the outside in
 */
record Row(List<Integer> path) {
  static final Row TOP = new Row(List.of());

  Row in(int number) {
    return new Row(Stream.concat(path.stream(), Stream.of(number)).toList());
  }

  Row inBranch(int index) {
    return in(-1 - index);
  }

  /** Whether the two can stand side by side: they differ, and no union chooses between them. */
  boolean meets(Row other) {
    for (int i = 0; i < Math.min(path.size(), other.path.size()); i++) {
      if (!path.get(i).equals(other.path.get(i))) {
        return path.get(i) >= 0 || other.path.get(i) >= 0;
      }
    }
    return path.size() != other.path.size();
  }
}
