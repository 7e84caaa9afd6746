package warehousecontext.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An operator or connecting word of an {@link Expr.Chain}, from the dialect's own vocabulary. */
public record Operator(String text, Position position, Meaning meaning) implements Expr.Atom {
  /** Where an operator stands. */
  public enum Position {
    PREFIX,
    INFIX,
    POSTFIX
  }

  /** What the checks know of an operator. It is the same in every dialect that has it. */
  public enum Meaning {
    AND("AND"),
    OR("OR", "XOR"),
    NOT("NOT", "!"),
    EQUALS("=", "=="),
    NULL_SAFE_EQUALS("<=>", "IS NOT DISTINCT FROM"),
    IS_NULL("IS NULL", "ISNULL"),
    IS_NOT_NULL("IS NOT NULL", "NOTNULL", "NOT NULL"),
    /** Any other test that starts with {@code IS}. */
    IS,
    BETWEEN("BETWEEN", "NOT BETWEEN", "BETWEEN SYMMETRIC", "NOT BETWEEN SYMMETRIC"),
    MEMBERSHIP("IN", "NOT IN"),
    /** These, and any other operator that starts with {@code NOT}. */
    COMPARISON("<>", "!=", "<", "<=", ">", ">=", "LIKE", "ILIKE"),
    ARITHMETIC("+", "-", "*", "/", "//", "%", "||"),
    COLLATE,
    OUTER_JOIN_MARK("(+)"),
    OTHER;

    private static final Map<String, Meaning> BY_SPELLING = new HashMap<>();

    static {
      for (Meaning meaning : values()) {
        meaning.spellings.forEach(spelling -> BY_SPELLING.put(spelling, meaning));
      }
    }

    private final List<String> spellings;

    Meaning(String... spellings) {
      this.spellings = List.of(spellings);
    }

    private static Meaning of(String text) {
      Meaning listed = BY_SPELLING.get(text);
      if (listed != null) {
        return listed;
      }
      return switch (text.split(" ", 2)[0]) {
        case "IS" -> IS;
        case "NOT" -> COMPARISON;
        case "COLLATE" -> COLLATE;
        default -> OTHER;
      };
    }

    /** Whether it gives true or false even for a null. */
    public boolean seesNulls() {
      return this == IS_NULL || this == IS_NOT_NULL || this == IS || this == NULL_SAFE_EQUALS;
    }

    /** Whether it makes a truth value. */
    public boolean tests() {
      return switch (this) {
        case NOT, EQUALS, BETWEEN, MEMBERSHIP, COMPARISON -> true;
        default -> seesNulls();
      };
    }
  }

  public static Operator prefix(String text) {
    return new Operator(text, Position.PREFIX, Meaning.of(text));
  }

  public static Operator infix(String text) {
    return new Operator(text, Position.INFIX, Meaning.of(text));
  }

  public static Operator postfix(String text) {
    return new Operator(text, Position.POSTFIX, Meaning.of(text));
  }

  /** Whether a part of a chain is an operator with this meaning. */
  public static boolean means(Expr part, Meaning meaning) {
    return part instanceof Operator operator && operator.meaning == meaning;
  }
}
