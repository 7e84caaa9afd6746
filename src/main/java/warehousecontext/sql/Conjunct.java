package warehousecontext.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Operator.Meaning;

/** One of the conditions that AND joins, as its run of a chain's parts. */
public record Conjunct(List<Expr> parts) {

  /** The two sides of an equation, and whether it is true of two nulls. */
  public record Equation(Expr left, Expr right, boolean matchesNulls) {}

  public static List<Conjunct> of(@Nullable Expr condition) {
    return Stream.ofNullable(condition)
        .flatMap(whole -> whole.conjuncts().stream())
        .map(each -> new Conjunct(each instanceof Expr.Chain chain ? chain.parts() : List.of(each)))
        .toList();
  }

  /** The equation that this is, if every other operator in it binds tighter in every dialect. */
  public Optional<Equation> equation() {
    if (isInOneLiteral()) {
      return Optional.of(new Equation(side(0, 1), side(2, 3), false));
    }
    int sign = -1;
    for (int i = 0; i < parts.size(); i++) {
      Meaning meaning = meaning(parts.get(i));
      if (sign < 0 && (meaning == Meaning.EQUALS || meaning == Meaning.NULL_SAFE_EQUALS)) {
        sign = i;
      } else if (parts.get(i) instanceof Operator other && !bindsTightly(other)) {
        return Optional.empty();
      }
    }
    if (sign < 0) {
      return Optional.empty();
    }
    boolean matchesNulls = meaning(parts.get(sign)) == Meaning.NULL_SAFE_EQUALS;
    return Optional.of(new Equation(side(0, sign), side(sign + 1, parts.size()), matchesNulls));
  }

  /** {@code line IN (1)} */
  private boolean isInOneLiteral() {
    return parts.size() == 3
        && parts.get(1).equals(Operator.infix("IN"))
        && parts.get(2) instanceof Expr.Enclosed list
        && (list.unwrapped() instanceof Expr.Numeral || list.unwrapped() instanceof Expr.Text);
  }

  /** The operand of a lone {@code IS NULL}. */
  public Optional<Expr> testedForNull() {
    return parts.size() == 2 && meaning(parts.get(1)) == Meaning.IS_NULL
        ? Optional.of(parts.get(0))
        : Optional.empty();
  }

  /** A column with the mark {@code (+)}, which makes this the condition of an outer join. */
  public Optional<Expr> outerJoined() {
    return marked(parts);
  }

  private static Optional<Expr> marked(List<Expr> siblings) {
    int mark = siblings.stream().map(Conjunct::meaning).toList().indexOf(Meaning.OUTER_JOIN_MARK);
    return mark > 0
        ? Optional.of(siblings.get(mark - 1))
        : siblings.stream().flatMap(part -> marked(part.children()).stream()).findFirst();
  }

  private static boolean bindsTightly(Operator operator) {
    return operator.position() == Operator.Position.INFIX
        ? operator.meaning() == Meaning.ARITHMETIC
        : !operator.meaning().tests();
  }

  private Expr side(int from, int to) {
    boolean alone =
        to - from == 1 || (to - from == 2 && meaning(parts.get(to - 1)) == Meaning.OUTER_JOIN_MARK);
    return alone ? parts.get(from).unwrapped() : new Expr.Chain(parts.subList(from, to));
  }

  private static Meaning meaning(Expr part) {
    return part instanceof Operator operator ? operator.meaning() : Meaning.OTHER;
  }
}
