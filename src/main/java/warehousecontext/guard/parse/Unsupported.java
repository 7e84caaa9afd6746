package warehousecontext.guard.parse;

import java.util.Optional;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Dialect;

/** The refusals of what the guard does not read. */
final class Unsupported {
  private Unsupported() {}

  /** Refuses what a WITH can declare beside queries: {@code WITH FUNCTION f(x int) …}. */
  static void refuseDeclarationAt(Tokens in) {
    if (in.peek().is("FUNCTION") || in.peek().is("PROCEDURE")) {
      throw of("WITH " + in.peek().key(), "Write its expression where it is called.");
    }
    if (in.peek().is("SESSION")) {
      throw of("WITH SESSION", "Leave it out: the session's settings are the operator's.");
    }
  }

  /** Refuses {@code DATE '2026-01-31'} or {@code INTERVAL '7 days'} where time is only text. */
  static void refuseLiteralAt(Tokens in, Dialect dialect) {
    Token value = in.peek(1);
    boolean literal = value.is(Token.Kind.STRING) || value.is(Token.Kind.NUMBER);
    if (literal && !dialect.supports("TYPED LITERAL") && value.text().matches("(?s)-?\\d.*")) {
      Optional<String> way = dialect.equivalent(in.peek().key() + "''");
      if (way.isPresent()) {
        throw of(in.peek().key() + " before a literal", "Write " + way.get() + ".");
      }
    }
  }

  static Refusal of(String construct, String rewrite) {
    return new Refusal(Code.UNSUPPORTED, construct + " is not supported. " + rewrite);
  }

  static Refusal notSelect() {
    return new Refusal(
        Code.NOT_SELECT,
        "Only one SELECT statement can run, with WITH if you like; the warehouse is read-only."
            + " To explore, call list_tables and describe_table.");
  }
}
