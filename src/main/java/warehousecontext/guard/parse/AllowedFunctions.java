package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.SqlFunction.Role;

/** Finds a called name on the dialect's allow-list, or says what to write instead. */
record AllowedFunctions(Dialect dialect) implements Functions {
  @Override
  public SqlFunction find(List<Identifier> path, SqlFunction.Kind... kinds) {
    Identifier last = path.get(path.size() - 1);
    String name = last.text().toLowerCase(Locale.ROOT);
    CaseRule caseRule = dialect.caseRule();
    // Where quotes keep a name's case, "Upper" is some user's function and not the built-in one.
    boolean sameCase = caseRule.key(last).equals(caseRule.key(Identifier.bare(name)));
    return dialect
        .function(name, kinds)
        .filter(function -> sameCase && (path.size() == 1 || isIn(function, path)))
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Code.FUNCTION,
                    "The function %s is not allowed. %s"
                        .formatted(Identifier.dotted(path), advice(path, kinds))));
  }

  /**
   * The call as one overload of its name, where the others are of another kind or not allowed.
   *
   * <p>{@code ST_Union(g)} aggregates, and {@code ST_Union(a, b)} does not.
   */
  Call narrowed(Call call) {
    SqlFunction function = call.function();
    if (call.has(Flag.TWOFOLD) && looksLikeAggregate(call)) {
      function = dialect.function(function.name(), SqlFunction.Kind.AGGREGATE).orElse(function);
    }
    List<Expr> values = new ArrayList<>(call.values());
    int integer = function.positionOf(Role.INTEGER);
    if (integer > 0) {
      if (values.size() != integer) {
        throw Unsupported.of("This form of " + function.name(), "Give it a value and a number.");
      }
      values.set(integer - 1, new Cast(values.get(integer - 1), "INTEGER", Cast.Form.CAST));
    }
    return new Call(function, call.arguments(), call.groupOrder(), call.filter(), call.over())
        .withValues(values);
  }

  /** The scalar takes two values or a list; the aggregate a value, and perhaps a number. */
  private static boolean looksLikeAggregate(Call call) {
    List<Expr> values = call.values();
    if (!call.isPlain() || values.isEmpty()) {
      return true;
    }
    Expr first = values.get(0);
    boolean list =
        (first instanceof Call inner && inner.has(Flag.MAKES_LIST))
            || first.children().contains(Operator.prefix("ARRAY"));
    return !list && (values.size() == 1 || values.get(1) instanceof Expr.Numeral);
  }

  /** Whether {@code (value).name} is a field of what an extension's function gives, and no call. */
  boolean hasField(Expr value, Identifier name) {
    return value instanceof Expr.Enclosed
        && value.unwrapped() instanceof Call call
        && dialect
            .function(call.function().name(), SqlFunction.Kind.TABLE)
            .filter(function -> function.has(Flag.RECORD))
            .filter(function -> function.columns().contains(dialect.caseRule().stored(name)))
            .isPresent();
  }

  private boolean isIn(SqlFunction function, List<Identifier> path) {
    return path.size() == 2
        && function.schema().filter(s -> dialect.caseRule().matches(path.get(0), s)).isPresent();
  }

  private String advice(List<Identifier> path, SqlFunction.Kind... kinds) {
    String name = Identifier.dotted(path);
    String lower = name.toLowerCase(Locale.ROOT);
    Optional<String> equivalent = dialect.equivalent(name);
    List<String> known =
        Arrays.stream(kinds)
            .flatMap(kind -> dialect.functions(kind).stream())
            .filter(
                function ->
                    function.kind() != SqlFunction.Kind.TABLE || function.schema().isEmpty())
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
    return "Only the pure built-in functions of %s are%s."
            .formatted(
                dialect.name(),
                dialect.additions().functions().isEmpty()
                    ? ""
                    : ", and those of well-known extensions whose names no user has taken")
        + Spelling.nearest(name, known).map(near -> " The nearest is " + near + ".").orElse("");
  }
}
