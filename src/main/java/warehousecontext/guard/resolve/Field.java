package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Trait;

/**
 * A column of a relation, or of a query's result.
 *
 * @param name what the agent calls it
 * @param printed what the printed SQL calls it, unique in its relation
 * @param namedAfter the expression as written, if the name is only the guard's label for it
 */
public record Field(String name, String printed, Provenance provenance, @Nullable Expr namedAfter) {
  Field(String name, String printed, Provenance provenance) {
    this(name, printed, provenance, null);
  }

  /** The fields as a relation shows them: under the given names first, and then their own. */
  public static List<Field> renamed(List<Field> fields, List<Identifier> names, Dialect dialect) {
    if (names.size() > fields.size()) {
      throw new Refusal(
          Refusal.Code.SYNTAX,
          "The list " + names + " names more columns than the " + fields.size() + " there are.");
    }
    UniqueNames unique = new UniqueNames();
    List<Field> renamed = new ArrayList<>();
    for (Field field : fields) {
      int at = renamed.size();
      String name = at < names.size() ? dialect.caseRule().stored(names.get(at)) : field.name;
      renamed.add(field.named(dialect.has(Trait.RENAMES_DUPLICATES) ? unique.take(name) : name));
    }
    return List.copyOf(renamed);
  }

  Field named(String other) {
    return other.equals(name) ? this : new Field(other, printed, provenance);
  }

  Field labelling(Expr written) {
    return new Field(name, printed, provenance, written);
  }
}
