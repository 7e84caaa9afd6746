package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Case;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Vocabulary;

/** Reads what stands between operators: a literal, a name, a call, a CASE or a subquery. */
final class OperandParser {
  private static final Vocabulary CONSTANTS = Vocabulary.of("NULL", "TRUE", "FALSE");

  /** {@code X'1F'} and {@code B'101'}: the digits that each letter takes. */
  private static final Map<String, Pattern> DIGIT_STRINGS =
      Map.of("X", Pattern.compile("\\p{XDigit}*"), "B", Pattern.compile("[01]*"));

  private final Grammar grammar;
  private final Dialect dialect;
  private final Map<String, Expr> parameters;

  OperandParser(Grammar grammar, Map<String, Expr> parameters) {
    this.grammar = grammar;
    this.dialect = grammar.dialect;
    this.parameters = parameters;
  }

  Expr operand(Tokens in) {
    Token token = in.peek();
    if (dialect.has(Trait.METHOD_CALLS) && !token.is("CASE") && !token.is("INTERVAL")) {
      int receiver = Shorthands.receiverLength(in);
      if (receiver > 0) {
        return methodCall(in, receiver);
      }
    }
    return switch (token.kind()) {
      case NUMBER -> new Expr.Numeral(in.next().text());
      case STRING -> new Expr.Text(in.next().text());
      case PARENS -> token.isQuery() ? subquery(in) : new Expr.Enclosed(Brackets.PARENS, row(in));
      case BRACKETS, BRACES -> collection(in);
      case WORD, QUOTED -> word(in);
      case SYMBOL, END -> symbol(in);
    };
  }

  /** The values between the parentheses that come next. */
  List<Expr> row(Tokens in) {
    Tokens inside = in.parens();
    if (inside.rest().size() == 2 && inside.peek(1).is(",")) {
      throw inside.error("Leave out the trailing comma, or write row(x) for a row of one.");
    }
    return inside.each(grammar::expression);
  }

  /** Reads {@code x.f(y)} as {@code f(x, y)}. */
  private Expr methodCall(Tokens in, int receiverLength) {
    List<Token> receiver = new ArrayList<>(in.rest().subList(0, receiverLength));
    receiver.add(Token.of(Kind.SYMBOL, ",", in.peek(receiverLength).offset()));
    in.skip(receiverLength + 1);
    return grammar.calls.call(List.of(in.name()), receiver, in);
  }

  private Expr symbol(Tokens in) {
    Expr parameter = in.peek().is(":") ? parameters.get(in.peek(1).text()) : null;
    if (parameter != null) {
      in.skip(2);
      return parameter;
    }
    if (in.take("*")) {
      return StarParser.modifiers(in, List.of(), grammar);
    }
    throw in.unexpected();
  }

  private Expr subquery(Tokens in) {
    return new Expr.Subquery(grammar.query(in.parens()), false);
  }

  private Expr collection(Tokens in) {
    if (!dialect.has(Trait.COLLECTION_LITERALS)) {
      throw in.unexpected();
    }
    Token group = in.next();
    if (group.is(Kind.BRACES)) {
      return new Expr.Enclosed(Brackets.BRACES, in.inside(group).each(entry -> entry(entry, true)));
    }
    List<Token> call =
        dialect.has(Trait.COMPREHENSIONS) ? Shorthands.comprehension(group) : List.of();
    return call.isEmpty()
        ? new Expr.Enclosed(Brackets.LIST, in.inside(group).each(grammar::expression))
        : grammar.expression(in.over(call));
  }

  private Expr entry(Tokens in, boolean keyIsName) {
    Expr key =
        keyIsName && (in.peek().isName() || in.peek().is(Kind.STRING))
            ? new Expr.Text(in.next().text())
            : grammar.expressions.until(in, ":");
    in.expect(":");
    return Expr.Chain.of(key, Operator.infix(":"), grammar.expression(in));
  }

  /** An operand that starts with a keyword or a name. */
  private Expr word(Tokens in) {
    Token after = in.peek(1);
    if (in.phrase(CONSTANTS) != null) {
      return new Expr.Keyword(in.next().key());
    }
    if (in.take("CASE")) {
      return choice(in);
    }
    if (after.isQuery() && in.take("EXISTS")) {
      return new Expr.Subquery(grammar.query(Shorthands.withSelectItem(in.parens())), true);
    }
    if (IntervalParser.startsAt(in, dialect)) {
      return IntervalParser.read(in, grammar);
    }
    if (atDigitString(in)) {
      return new Expr.Keyword(in.next().key() + "'" + in.next().text() + "'");
    }
    Unsupported.refuseLiteralAt(in, dialect);
    if (atConstructor(in)) {
      return constructor(in);
    }
    return atTypedLiteral(in) ? typedLiteral(in) : named(in);
  }

  private Expr choice(Tokens in) {
    Expr subject = in.peek().is("WHEN") ? null : grammar.expression(in);
    Supplier<Expr> part =
        () -> grammar.expressions.after(subject == null ? in.peek(-1).key() : "=", in, "");
    List<Case.When> whens = new ArrayList<>();
    do {
      in.expect("WHEN");
      Expr test = part.get();
      in.expect("THEN");
      whens.add(new Case.When(test, part.get()));
    } while (in.peek().is("WHEN"));
    Expr otherwise = in.take("ELSE") ? part.get() : null;
    in.expect("END");
    return new Case(subject, whens, otherwise);
  }

  /** With a space between, {@code b '1'} is a column and its alias. */
  private boolean atDigitString(Tokens in) {
    Token letter = in.peek();
    Pattern digits = DIGIT_STRINGS.get(letter.key());
    return digits != null
        && (letter.is("X") || dialect.supports("BIT STRING"))
        && in.peek(1).is(Kind.STRING)
        && in.peek(1).offset() == letter.offset() + 1
        && digits.matcher(in.peek(1).text()).matches();
  }

  /** {@code ARRAY[…]}, {@code ARRAY(query)} or <code>MAP {…}</code>. */
  private boolean atConstructor(Tokens in) {
    Token after = in.peek(1);
    boolean array = in.peek().is("ARRAY") && (after.is(Kind.BRACKETS) || after.isQuery());
    boolean map = in.peek().is("MAP") && after.is(Kind.BRACES);
    return (array || map) && dialect.supports(in.peek().key());
  }

  private Expr constructor(Tokens in) {
    Operator keyword = Operator.prefix(in.next().key());
    Expr contents =
        switch (in.peek().kind()) {
          case BRACES ->
              new Expr.Enclosed(
                  Brackets.BRACES, in.inside(in.next()).each(entry -> entry(entry, false)));
          case BRACKETS -> array(in);
          default -> subquery(in);
        };
    return Expr.Chain.of(keyword, contents);
  }

  private Expr array(Tokens in) {
    List<Expr> elements =
        in.inside(in.next())
            .each(
                element ->
                    element.peek().is(Kind.BRACKETS) && element.rest().size() == 1
                        ? array(element)
                        : grammar.expression(element));
    return new Expr.Enclosed(Brackets.LIST, elements);
  }

  /** {@code DATE '2026-01-31'} and the like. */
  private boolean atTypedLiteral(Tokens in) {
    boolean sized =
        in.peek(1).is(Kind.PARENS) && in.peek(1).inside().stream().allMatch(Types::isSize);
    int length = sized && !dialect.has(Trait.BARE_STRING_ALIASES) ? 2 : 1;
    while (length < 6 && Types.continuesWith(in.peek(length))) {
      length++;
    }
    return in.peek(length).is(Kind.STRING)
        && dialect.supports("TYPED LITERAL")
        && grammar.types.startsAt(in);
  }

  private Expr typedLiteral(Tokens in) {
    String type = grammar.types.read(in);
    if (!in.peek().is(Kind.STRING)) {
      throw in.unexpected();
    }
    return new Cast(new Expr.Text(in.next().text()), type, Cast.Form.LITERAL);
  }

  private Expr named(Tokens in) {
    String word = in.peek().text().toLowerCase(Locale.ROOT);
    if (grammar.isReserved(in.peek())
        && !in.peek(1).is(Kind.PARENS)
        && dialect.function(word, SqlFunction.Kind.BARE).isEmpty()) {
      if (in.peek(-1).is("SELECT") && in.peek().is("FROM") && dialect.supports("SELECT FROM")) {
        throw Unsupported.of("An empty select list", "Write SELECT 1.");
      }
      throw in.error("Expected a value. If this is a column's name, put it in quotes.");
    }
    List<Identifier> path = in.path();
    if (in.take(".", "*")) {
      return StarParser.modifiers(in, path, grammar);
    }
    return in.peek().is(Kind.PARENS) && !grammar.expressions.atOuterJoinMark(in)
        ? grammar.calls.call(path, List.of(), in)
        : new Expr.Name(path);
  }
}
