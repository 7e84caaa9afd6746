package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Limit;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Trait;

/** Reads an expression as one chain of operands and the operators that the dialect allows. */
final class ExprParser {
  private static final Set<String> QUANTIFIERS = Set.of("ANY", "ALL", "SOME");
  private static final Pattern BEFORE_TEXT =
      Pattern.compile("[=!<>|,]{1,2}|(NOT )?(LIKE|GLOB|BETWEEN)|IS( NOT)?|THEN|ELSE");

  private final Grammar grammar;
  private final Dialect dialect;
  private int depth;

  ExprParser(Grammar grammar) {
    this.grammar = grammar;
    this.dialect = grammar.dialect;
  }

  /** Reads an expression that also ends at the operator {@code stop}, unless that is empty. */
  Expr until(Tokens in, String stop) {
    return after("", in, stop);
  }

  /**
   * Reads an expression that comes after the word or operator {@code first}, which decides whether
   * it can start with a string in double quotes.
   */
  Expr after(String first, Tokens in, String stop) {
    Limit.NESTING.check(++depth);
    List<Expr> parts = new ArrayList<>();
    String before = first;
    int operators = 0;
    int conditions = 0;
    while (true) {
      for (int prefixes = 1; prefix(in, parts); prefixes++) {
        Limit.NESTING.check(depth + prefixes);
      }
      List<Expr> operand = new ArrayList<>(List.of(operandAfter(before, in)));
      while (postfix(in, stop, operand)) {
        Limit.OPERATORS.check(++operators);
      }
      parts.addAll(operand);
      Operator operator = in.peek().is(stop) && !stop.isEmpty() ? null : infix(in);
      if (operator == null) {
        depth--;
        return Expr.Chain.joining(parts);
      }
      parts.add(operator);
      before = before.endsWith("BETWEEN") ? "=" : operator.text();
      if (operator.meaning() == Operator.Meaning.AND || operator.meaning() == Operator.Meaning.OR) {
        Limit.CONDITIONS.check(++conditions);
        operators = 0;
      } else {
        Limit.OPERATORS.check(++operators);
      }
    }
  }

  /** Takes a prefix operator into {@code parts}, and says whether one came next. */
  boolean prefix(Tokens in, List<Expr> parts) {
    String operator = in.take(dialect.words(Words.PREFIX_OPERATORS));
    return operator != null && parts.add(Operator.prefix(operator));
  }

  private @Nullable Operator infix(Tokens in) {
    String written = in.take(dialect.words(Words.INFIX_OPERATORS));
    if (written == null) {
      return null;
    }
    if (written.equals("||") && dialect.has(Trait.AMBIGUOUS_PIPES)) {
      throw Unsupported.of("The operator ||", "Write concat(a, b) to join text, or else OR.");
    }
    Operator operator = Operator.infix(written);
    if (operator.meaning() == Operator.Meaning.MEMBERSHIP
        && !in.peek().is(Kind.PARENS)
        && !dialect.has(Trait.IN_LISTS)) {
      throw in.error("IN takes a list or a subquery in parentheses.");
    }
    boolean quantified = QUANTIFIERS.contains(in.peek().key()) && in.peek(1).is(Kind.PARENS);
    return quantified ? Operator.infix(written + " " + in.next().key()) : operator;
  }

  /** Adds what may follow an operand to its {@code parts}, and says whether any came next. */
  private boolean postfix(Tokens in, String stop, List<Expr> parts) {
    String operator = in.take(dialect.words(Words.POSTFIX_OPERATORS));
    if (operator != null) {
      parts.add(Operator.postfix(operator));
    } else if (dialect.supports("::") && in.take("::")) {
      cast(parts, grammar.types.read(in));
    } else if (dialect.supports("COLLATE") && in.take("COLLATE")) {
      parts.add(Operator.postfix("COLLATE " + collation(in)));
    } else if (in.peek().is(Kind.BRACKETS) && dialect.has(Trait.SUBSCRIPTS)) {
      // Where a colon starts a path, x[a:b] is no slice, and b no column.
      boolean paths = dialect.has(Trait.COLON_PATHS);
      List<Expr> steps = in.inside(in.next()).each(paths ? this::pathStep : this::slice);
      parts.add(new Expr.Enclosed(Brackets.SUBSCRIPT, steps));
    } else if (in.peek(1).is(Kind.BRACKETS) && dialect.supports("BRACKET PATHS") && in.take(":")) {
      parts.add(Operator.postfix(":"));
    } else if (atMember(in, stop) || atField(in, parts)) {
      parts.add(new Expr.Member(in.next().text(), in.name()));
    } else if (atOuterJoinMark(in)) {
      in.skip(1);
      parts.add(Operator.postfix("(+)"));
    } else {
      return false;
    }
    return true;
  }

  /**
   * Makes the operand so far the value of a cast. After a test, as in {@code a + b IS NULL::INT},
   * the value reaches further back by the engine's precedence, so the cast stays an operator.
   */
  private static void cast(List<Expr> operand, String type) {
    if (operand.stream().anyMatch(part -> part instanceof Operator op && op.meaning().tests())) {
      operand.add(Operator.postfix("::" + type));
    } else {
      Expr value = Expr.Chain.joining(operand);
      operand.clear();
      operand.add(new Cast(value, type, Cast.Form.COLONS));
    }
  }

  boolean atOuterJoinMark(Tokens in) {
    List<Token> inside = in.peek().inside();
    return inside.size() == 1
        && inside.get(0).is("+")
        && in.peek().is(Kind.PARENS)
        && in.peek(-1).isName()
        && dialect.supports("(+)");
  }

  private boolean atMember(Tokens in, String stop) {
    boolean paths = dialect.has(Trait.COLON_PATHS);
    boolean separated =
        in.peek().is(".")
            ? paths || dialect.has(Trait.STRUCT_FIELDS)
            : paths && in.peek().is(":") && !stop.equals(":");
    if (separated && in.peek(2).is(Kind.PARENS)) {
      throw Unsupported.of("A call after a dot", "Write f(x) for x.f().");
    }
    return separated && in.peek(1).isName() && !in.peek(-1).is(Kind.NUMBER);
  }

  private boolean atField(Tokens in, List<Expr> operand) {
    return operand.size() == 1
        && in.peek().is(".")
        && in.peek(1).isName()
        && new AllowedFunctions(dialect).hasField(operand.get(0), in.peek(1).identifier());
  }

  private String collation(Tokens in) {
    if (in.peek().is(Kind.STRING)) {
      return dialect.string(in.next().text());
    }
    return String.join(".", in.path().stream().map(grammar.types::field).toList());
  }

  private Expr pathStep(Tokens in) {
    return dialect.supports("BRACKET PATHS") && in.rest().size() == 1 && in.take("*")
        ? new Expr.Keyword("*")
        : until(in, "");
  }

  /** An index, or {@code from:to:step} with any of the three left out. */
  private Expr slice(Tokens in) {
    Operator colon = Operator.infix(":");
    List<Expr> parts = new ArrayList<>();
    do {
      if (in.take(":")) {
        parts.add(colon);
      } else if (in.take("::")) {
        parts.addAll(List.of(colon, colon));
      } else if (in.peek(1).is(":") && in.peek(-1).is(":") && in.take("-")) {
        parts.add(Operator.infix("-"));
      } else {
        parts.add(until(in, ":"));
        if (!in.peek().is(":")) {
          break;
        }
      }
    } while (in.more());
    return Expr.Chain.joining(parts);
  }

  /** Double quotes give text only where people write some; elsewhere a typo is the likelier. */
  private Expr operandAfter(String before, Tokens in) {
    if (dialect.has(Trait.NAMES_OR_STRINGS)) {
      if (in.atDoubleQuotes() && BEFORE_TEXT.matcher(before).matches()) {
        Identifier name = in.name();
        return new Expr.NameOrText(new Expr.Name(name), new Expr.Text(name.text()));
      }
      if (before.endsWith("IN") && !in.peek().isQuery()) {
        return new Expr.Enclosed(Brackets.PARENS, in.parens().each(item -> after("=", item, "")));
      }
    }
    return grammar.operands.operand(in);
  }
}
