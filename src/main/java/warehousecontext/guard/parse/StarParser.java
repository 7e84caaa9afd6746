package warehousecontext.guard.parse;

import java.util.List;
import java.util.stream.IntStream;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;

/** Reads the modifiers after a star: EXCLUDE or EXCEPT, REPLACE, and RENAME. */
final class StarParser {
  private StarParser() {}

  /** The star that has just been taken, with the modifiers that come next. */
  static Expr.Star modifiers(Tokens in, List<Identifier> qualifier, Grammar grammar) {
    Dialect dialect = grammar.dialect;
    List<Expr.Name> excluded = List.of();
    boolean except = in.peek(1).is(Kind.PARENS) && !in.peek(1).isQuery();
    if (take(in, "EXCLUDE", dialect) || (except && take(in, "EXCEPT", dialect))) {
      excluded = entries(in, 1).each(entry -> new Expr.Name(entry.path()));
    }
    List<Query.Item> replaced = List.of();
    if (take(in, "REPLACE", dialect)) {
      replaced =
          in.parens().each(entry -> new Query.Item(grammar.expression(entry), newName(entry)));
    }
    List<Expr.Star.Renaming> renamed = List.of();
    if (take(in, "RENAME", dialect)) {
      renamed =
          entries(in, 3)
              .each(entry -> new Expr.Star.Renaming(new Expr.Name(entry.path()), newName(entry)));
    }
    return new Expr.Star(qualifier, excluded, replaced, renamed);
  }

  private static boolean take(Tokens in, String modifier, Dialect dialect) {
    return dialect.supports(modifier) && in.take(modifier);
  }

  /** A list in parentheses, or one entry of {@code length} tokens without them. */
  private static Tokens entries(Tokens in, int length) {
    if (in.peek().is(Kind.PARENS)) {
      return in.parens();
    }
    return in.over(IntStream.range(0, length).mapToObj(unused -> in.next()).toList());
  }

  private static Identifier newName(Tokens in) {
    in.take("AS");
    return in.name();
  }
}
