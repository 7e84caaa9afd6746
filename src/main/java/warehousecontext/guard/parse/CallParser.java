package warehousecontext.guard.parse;

import static warehousecontext.sql.SqlFunction.Kind.AGGREGATE;
import static warehousecontext.sql.SqlFunction.Kind.SCALAR;
import static warehousecontext.sql.SqlFunction.Kind.TABLE;
import static warehousecontext.sql.SqlFunction.Kind.UNNEST;
import static warehousecontext.sql.SqlFunction.Kind.WINDOW;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Call;
import warehousecontext.sql.Call.GroupOrder;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Flag;
import warehousecontext.sql.Vocabulary;
import warehousecontext.sql.Window;

/** Reads a call of an allowed function, with the clauses inside and after its parentheses. */
final class CallParser {
  private static final Pattern LIMIT = Pattern.compile("LIMIT \\d+( (,|OFFSET) \\d+)?");
  private static final Vocabulary NULLS = Vocabulary.of("IGNORE NULLS", "RESPECT NULLS");

  private final Grammar grammar;
  private final Dialect dialect;
  private final AllowedFunctions allowed;

  CallParser(Grammar grammar) {
    this.grammar = grammar;
    this.dialect = grammar.dialect;
    this.allowed = new AllowedFunctions(dialect);
  }

  /** The call whose name has been taken and whose arguments, after {@code leading}, come next. */
  Expr call(List<Identifier> path, List<Token> leading, Tokens in) {
    SqlFunction function = grammar.functions.find(path, SCALAR, AGGREGATE, WINDOW, UNNEST);
    List<Token> inside = new ArrayList<>(leading);
    inside.addAll(in.parens().rest());
    if (function.has(Flag.CASTS)) {
      return in.over(inside).whole(tokens -> cast(tokens, function));
    }
    if (function.has(Flag.PICKS) && (!leading.isEmpty() || hasParameter(inside))) {
      throw Unsupported.of("COLUMNS of a value", "Write the names or the pattern in the query.");
    }
    if (function.kind() == WINDOW && in.peek().is("FROM")) {
      RefusedConstructs.refuseAt(in);
    }
    String nulls = Objects.requireNonNullElseGet(in.take(NULLS), () -> removeNulls(in, inside));
    String limit = function.has(Flag.LIMIT) ? removeLimit(in, inside) : "";
    String separator = function.has(Flag.SEPARATOR) ? removeSeparator(in, inside) : "";
    String closing = (separator + " " + limit).strip();
    Call.Arguments arguments =
        in.over(inside).whole(tokens -> arguments(tokens, function, nulls, closing));
    return allowed.narrowed(new Call(function, arguments, groupOrder(in), filter(in), over(in)));
  }

  /** The call of a table function that comes next. */
  From tableCall(Tokens in, From.Generated.Form form) {
    SqlFunction function = grammar.functions.find(in.path(), TABLE);
    if (function.has(Flag.PATHS)) {
      return new JsonTableParser(grammar).read(function, form, in.parens());
    }
    Call call = Call.of(function, new ArgumentParser(grammar, function).values(in.parens()));
    boolean ordinality = dialect.supports("WITH ORDINALITY") && in.take("WITH", "ORDINALITY");
    return new From.Generated(form, allowed.narrowed(call), ordinality, List.of());
  }

  private Cast cast(Tokens in, SqlFunction function) {
    refuseBareSubquery(in);
    Expr value = grammar.expression(in);
    in.expect("AS");
    Cast.Form form = Cast.Form.valueOf(function.name().toUpperCase(Locale.ROOT));
    String type = grammar.types.read(in);
    if (in.peek().is(Kind.WORD)) {
      RefusedConstructs.refuseAt(in);
      throw Unsupported.of(in.peek().text() + " after a cast's type", "Leave it out.");
    }
    return new Cast(value, type, form);
  }

  private Call.Arguments arguments(Tokens in, SqlFunction function, String nulls, String closing) {
    boolean distinct = in.take("DISTINCT");
    if (!distinct && function.kind() == AGGREGATE) {
      in.take("ALL");
    }
    refuseBareSubquery(in);
    int length = 0;
    while (!in.peek(length).is(Kind.END)
        && !(in.peek(length).is("ORDER") && in.peek(length + 1).is("BY"))) {
      length++;
    }
    List<Expr> values = new ArgumentParser(grammar, function).values(in.first(length));
    return new Call.Arguments(distinct, values, grammar.windows.orderBy(in), nulls, closing);
  }

  private static void refuseBareSubquery(Tokens in) {
    if (in.peek().is("SELECT") || in.peek().is("WITH")) {
      throw in.error("A subquery as an argument needs parentheses of its own.");
    }
  }

  private GroupOrder groupOrder(Tokens in) {
    boolean keep = in.peek(1).is(Kind.PARENS) && dialect.supports("KEEP") && in.take("KEEP");
    if (!keep && !in.take("WITHIN", "GROUP")) {
      return GroupOrder.NONE;
    }
    Tokens order = in.parens();
    GroupOrder.Form form = GroupOrder.Form.WITHIN_GROUP;
    if (keep) {
      order.expect("DENSE_RANK");
      boolean first = order.take("FIRST");
      if (!(first || order.take("LAST")) || !order.peek().is("ORDER")) {
        throw order.error("Expected FIRST or LAST, and ORDER BY.");
      }
      form = first ? GroupOrder.Form.KEEP_FIRST : GroupOrder.Form.KEEP_LAST;
    }
    return new GroupOrder(form, order.whole(grammar.windows::orderBy));
  }

  private @Nullable Expr filter(Tokens in) {
    if (!in.peek(1).is(Kind.PARENS) || !in.take("FILTER")) {
      return null;
    }
    Tokens condition = in.parens();
    condition.take("WHERE");
    return condition.whole(grammar::expression);
  }

  private @Nullable Window over(Tokens in) {
    if (!(in.peek(1).is(Kind.PARENS) || in.peek(1).isName()) || !in.take("OVER")) {
      return null;
    }
    return in.peek().isName()
        ? new Window(in.name(), List.of(), List.of(), null)
        : grammar.windows.definition(in);
  }

  private static boolean hasParameter(List<Token> tokens) {
    return tokens.stream().anyMatch(token -> token.is(":") || hasParameter(token.inside()));
  }

  private String removeSeparator(Tokens in, List<Token> arguments) {
    int last = arguments.size() - 1;
    if (last < 2 || !arguments.get(last - 1).is("SEPARATOR")) {
      return "";
    }
    Token separator = arguments.get(last);
    if (!separator.is(Kind.STRING)) {
      throw in.over(List.of(separator)).error("SEPARATOR takes a string.");
    }
    arguments.subList(last - 1, last + 1).clear();
    return "SEPARATOR " + dialect.string(separator.text());
  }

  private static String removeLimit(Tokens in, List<Token> arguments) {
    for (int i = 1; i < arguments.size(); i++) {
      if (arguments.get(i).is("LIMIT")) {
        List<Token> clause = arguments.subList(i, arguments.size());
        String limit =
            String.join(
                " ", clause.stream().map(t -> t.is(Kind.NUMBER) ? t.text() : t.key()).toList());
        if (!LIMIT.matcher(limit).matches()) {
          throw in.over(clause).error("LIMIT comes last in a call, and takes whole numbers.");
        }
        clause.clear();
        return limit;
      }
    }
    return "";
  }

  private static String removeNulls(Tokens in, List<Token> arguments) {
    for (int i = 1; i < arguments.size(); i++) {
      if (arguments.get(i).is("NULLS")) {
        List<Token> pair = arguments.subList(i - 1, i + 1);
        String nulls = in.over(pair).phrase(NULLS);
        if (nulls != null) {
          pair.clear();
          return nulls;
        }
      }
    }
    return "";
  }
}
