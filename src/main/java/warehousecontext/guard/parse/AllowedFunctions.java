package warehousecontext.guard.parse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.SqlFunction;

/** Finds a called name on the dialect's allow-list, or says what to write instead. */
record AllowedFunctions(Dialect dialect) {
  SqlFunction find(List<Identifier> path, SqlFunction.Kind... kinds) {
    String name = path.get(0).text().toLowerCase(Locale.ROOT);
    CaseRule caseRule = dialect.caseRule();
    // Where quotes keep a name's case, "Upper" is some user's function and not the built-in one.
    boolean builtIn =
        path.size() == 1 && caseRule.key(path.get(0)).equals(caseRule.key(Identifier.bare(name)));
    return dialect
        .function(name, kinds)
        .filter(unused -> builtIn)
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Code.FUNCTION,
                    "The function %s is not allowed. %s"
                        .formatted(Identifier.dotted(path), advice(path, kinds))));
  }

  private String advice(List<Identifier> path, SqlFunction.Kind... kinds) {
    String name = Identifier.dotted(path);
    String lower = name.toLowerCase(Locale.ROOT);
    Optional<String> equivalent = dialect.equivalent(name);
    List<String> known =
        Arrays.stream(kinds)
            .flatMap(kind -> dialect.functions(kind).stream())
            .map(SqlFunction::name)
            .sorted()
            .toList();

    if (kinds[0] == SqlFunction.Kind.TABLE && equivalent.isEmpty()) {
      return "FROM takes tables, subqueries" + (known.isEmpty() ? "." : " and " + known + ".");
    }
    if (path.size() > 1) {
      return "Call a built-in function by its bare name, as f(x) for x.f().";
    }
    if (dialect.function(lower, SqlFunction.Kind.TABLE).isPresent()) {
      return "It is a table function: call it in FROM, with an alias that names its columns.";
    }
    if (lower.equals("columns")) {
      return "Name the columns; describe_table lists them.";
    }
    if (equivalent.isPresent()) {
      return "In %s, write %s.".formatted(dialect.name(), equivalent.get());
    }
    return "Only the pure built-in functions of %s are.".formatted(dialect.name())
        + Spelling.nearest(name, known).map(near -> " The nearest is " + near + ".").orElse("");
  }
}
