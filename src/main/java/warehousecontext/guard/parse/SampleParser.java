package warehousecontext.guard.parse;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Sample;

/**
 * Reads a sampling clause and spells it again. Dialects order its parts differently, but in all of
 * them it holds only numbers and these words, so it is left to the warehouse to judge.
 */
final class SampleParser {
  private static final Set<String> BY_PLACE = Set.of("SYSTEM", "BLOCK", "REPEATABLE", "SEED");
  private static final Set<String> OTHER_WORDS =
      Set.of("BERNOULLI", "RESERVOIR", "ROW", "ROWS", "PERCENT", "%", "BUCKET", "OUT", "OF");

  private boolean byPlace;

  private SampleParser() {}

  /** Whether the clause of one table comes next. */
  static boolean atTableSample(Tokens in, Dialect dialect) {
    return (in.peek().is("TABLESAMPLE") || in.peek().is("SAMPLE"))
        && dialect.supports(in.peek().key())
        && continues(in.peek(1));
  }

  /** The clause whose opening words have been taken. */
  static Sample read(String opening, Tokens in) {
    SampleParser parser = new SampleParser();
    String rest = parser.words(in);
    if (rest.isEmpty()) {
      throw unsupported();
    }
    return new Sample(opening + " " + rest, parser.byPlace);
  }

  private String words(Tokens in) {
    StringJoiner words = new StringJoiner(" ");
    while (continues(in.peek())) {
      Token token = in.next();
      byPlace |= BY_PLACE.contains(token.key());
      words.add(token.is(Kind.PARENS) ? list(in.inside(token)) : spelling(token));
    }
    return words.toString();
  }

  private String list(Tokens inside) {
    List<String> entries = inside.list(this::words);
    if (inside.more()) {
      throw unsupported();
    }
    return "(" + String.join(", ", entries) + ")";
  }

  private static String spelling(Token token) {
    return token.is(Kind.NUMBER) ? token.text() : token.key();
  }

  private static boolean continues(Token token) {
    return token.is(Kind.NUMBER)
        || token.is(Kind.PARENS)
        || BY_PLACE.contains(token.key())
        || OTHER_WORDS.contains(token.key());
  }

  private static Refusal unsupported() {
    return Unsupported.of(
        "This form of sample",
        "Use a built-in method, and give its size and seed as plain numbers.");
  }
}
