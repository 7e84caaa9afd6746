package warehousecontext.evidence;

import java.util.List;
import java.util.stream.Stream;
import warehousecontext.evidence.Twin.Access;
import warehousecontext.evidence.Twin.Type;

/**
 * A column or alias that the generator believes to be in scope. It can be wrong, as an agent can:
 * the engine decides what the name means.
 *
 * @param owner the stored name of its relation, or empty
 */
record Visible(String owner, String name, Type type, Access access) {
  static List<Visible> concat(List<Visible> first, List<Visible> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  Visible of(String relation) {
    return new Visible(relation, name, type, access);
  }

  Visible named(String other) {
    return new Visible(owner, other, type, access);
  }

  boolean open() {
    return access == Access.OPEN;
  }
}
