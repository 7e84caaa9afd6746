package warehousecontext.guard.parse;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;

/**
 * What stored SQL may call and still be traced: the allow-list, the users' functions, and the other
 * built-in ones that take their arguments as values.
 *
 * @param isUsers whether a dotted name may mean a user's function
 */
record StoredFunctions(Dialect dialect, Predicate<String> isUsers) implements Functions {
  @Override
  public SqlFunction find(List<Identifier> path, SqlFunction.Kind... kinds) {
    String name = Identifier.dotted(path).toLowerCase(Locale.ROOT);
    boolean users = isUsers.test(name);
    if (users && dialect.has(Trait.SHADOWED_BUILTINS)) {
      return SqlFunction.unlisted(name, kinds[0]);
    }
    try {
      return new AllowedFunctions(dialect).find(path, kinds);
    } catch (Refusal unlisted) {
      // The x of x.f() may be a column, and a table function may read anything.
      boolean plain =
          path.size() == 1
              && kinds[0] != SqlFunction.Kind.TABLE
              && !name.equals("columns")
              && !StoredSql.READERS_OF_TEXT.contains(name);
      if (users || plain) {
        return SqlFunction.unlisted(name, kinds[0]);
      }
      throw unlisted;
    }
  }
}
