package warehousecontext.sql;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one database adds to its dialect, and its backend has found safe: the functions and
 * operators of extensions, and named types.
 */
public record Additions(
    Set<Function> functions,
    Set<String> prefixOperators,
    Set<String> infixOperators,
    List<Type> types) {
  public static final Additions NONE = ofTypes(List.of());

  /**
   * A function that is always called with its schema.
   *
   * @param entry as in an allow-list; see {@link SqlFunction}
   */
  public record Function(String schema, SqlFunction.Kind kind, String entry) {}

  /**
   * An enum, a domain, an alias or an extension's type.
   *
   * @param printed its name as SQL, qualified in full
   * @param bare whether its name means it without the schema
   * @param takesModifiers whether words or numbers may follow it: {@code geometry(Point, 4326)}
   * @param users for each list of labels and each check within it, all the columns that have that
   */
  public record Type(
      String schema,
      String name,
      String printed,
      boolean bare,
      boolean takesModifiers,
      List<Set<User>> users) {}

  /** A column that has a type, perhaps deep within its own. */
  public record User(TableName table, String column) {}

  public static Additions ofTypes(List<Type> types) {
    return new Additions(Set.of(), Set.of(), Set.of(), types);
  }

  public Additions keepingTypes(Predicate<Type> kept) {
    return new Additions(
        functions, prefixOperators, infixOperators, types.stream().filter(kept).toList());
  }

  /** The type that {@code name}, {@code schema.name} or {@code database.schema.name} means. */
  public Optional<Type> type(List<Identifier> path, CaseRule caseRule) {
    int last = path.size() - 1;
    return types.stream()
        .filter(type -> caseRule.matches(path.get(last), type.name))
        .filter(type -> last == 0 ? type.bare : caseRule.matches(path.get(last - 1), type.schema))
        .findFirst();
  }
}
