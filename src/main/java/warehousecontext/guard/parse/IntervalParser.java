package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Interval;
import warehousecontext.sql.Vocabulary;

/** Reads {@code INTERVAL 3 DAY} and its other forms. */
final class IntervalParser {
  private IntervalParser() {}

  /** Whether an interval comes next. Before anything but an amount, INTERVAL is a column's name. */
  static boolean startsAt(Tokens in, Dialect dialect) {
    Vocabulary units = dialect.words(Words.INTERVAL_UNITS);
    Token amount = in.peek(1);
    if (!in.peek().is("INTERVAL") || units.phrases().isEmpty()) {
      return false;
    }
    if (dialect.supports("INTERVAL LITERAL")) {
      return amount.is(Kind.STRING) || atSignedLiteral(in, 1, units);
    }
    return amount.is(Kind.STRING)
        || amount.is(Kind.NUMBER)
        || amount.is(Kind.PARENS)
        || (dialect.supports("INTERVAL EXPRESSION")
            && (amount.isName() || amount.is("-") || amount.is("+")));
  }

  static Interval read(Tokens in, Grammar grammar) {
    Vocabulary units = grammar.dialect.words(Words.INTERVAL_UNITS);
    boolean literals = grammar.dialect.supports("INTERVAL LITERAL");
    List<Interval.Part> parts = new ArrayList<>();
    in.expect("INTERVAL");
    do {
      boolean text = in.peek().is(Kind.STRING);
      Expr amount = text || literals ? signedLiteral(in, grammar) : grammar.expression(in);
      String unit = in.take(units);
      if (unit == null && !text) {
        throw in.error("Expected an interval's unit, such as DAY.");
      }
      List<Token> digits = in.peek().is(Kind.PARENS) ? in.peek().inside() : List.of();
      if (unit != null && digits.size() == 1 && digits.get(0).is(Kind.NUMBER)) {
        unit += "(" + in.parens().next().text() + ")";
      }
      parts.add(new Interval.Part(amount, Objects.toString(unit, "")));
    } while (atSignedLiteral(in, 0, units) && (literals || in.peek().is(Kind.NUMBER)));
    return new Interval(parts);
  }

  private static Expr signedLiteral(Tokens in, Grammar grammar) {
    List<Expr> parts = new ArrayList<>();
    grammar.expressions.prefix(in, parts);
    parts.add(grammar.operands.operand(in));
    return Expr.Chain.joining(parts);
  }

  private static boolean atSignedLiteral(Tokens in, int ahead, Vocabulary units) {
    int at = in.peek(ahead).is("-") || in.peek(ahead).is("+") ? ahead + 1 : ahead;
    return (in.peek(at).is(Kind.NUMBER) || in.peek(at).is(Kind.STRING))
        && units.contains(in.peek(at + 1).key());
  }
}
