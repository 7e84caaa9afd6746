package warehousecontext.sql;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.sql.Expr.Enclosed.Brackets;

/**
 * A test of whether a value is one of some others, however it is spelt: {@code a = 'x'}, {@code a
 * NOT IN ('x', 'y')}, {@code a = ANY (ARRAY['x', 'y'])}.
 *
 * @param listed whether the members are written as a list, even of one
 */
public record Membership(Expr value, List<Expr> members, boolean listed, boolean negated) {
  private static final Set<String> SINGLE = Set.of("=", "==", "<>", "!=");
  private static final Set<String> LISTED = Set.of("IN", "NOT IN");
  private static final Set<String> QUANTIFIED = Set.of("= ANY", "= SOME", "<> ALL", "!= ALL");
  private static final Pattern NEGATED = Pattern.compile("<>|!=|NOT");

  /** An array written as text, {@code '{a,b}'}, with nothing quoted or nested in it. */
  private static final Pattern PLAIN_ARRAY = Pattern.compile("\\{[^{}\"\\\\]+}");

  /** The test that these parts of a chain are, if they are nothing more. */
  public static Optional<Membership> of(List<Expr> parts) {
    if (parts.size() < 3 || !(parts.get(1) instanceof Operator operator)) {
      return Optional.empty();
    }
    String sign = operator.text();
    boolean negated = NEGATED.matcher(sign).lookingAt();
    Expr left = parts.get(0).unwrapped();
    Expr right = Expr.Chain.joining(parts.subList(2, parts.size()));
    if (SINGLE.contains(sign) && parts.size() == 3) {
      boolean swapped = !left.any(Expr.Column.class::isInstance);
      return Optional.of(
          new Membership(
              swapped ? right.unwrapped() : left,
              List.of(swapped ? left : right.unwrapped()),
              false,
              negated));
    }
    List<Expr> members = List.of();
    if (LISTED.contains(sign)) {
      members = right instanceof Expr.Enclosed list ? list.items() : elements(right);
    } else if (QUANTIFIED.contains(sign)) {
      members = elements(right);
    }
    return members.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Membership(left, members.stream().map(Expr::unwrapped).toList(), true, negated));
  }

  /** The elements of an array that is written out; none for any other value. */
  private static List<Expr> elements(Expr value) {
    Expr array = value.unwrapped();
    if (array instanceof Cast cast) {
      return elements(cast.value());
    }
    if (array instanceof Expr.Chain chain
        && chain.parts().size() == 2
        && chain.parts().get(0).equals(Operator.prefix("ARRAY"))) {
      return elements(chain.parts().get(1));
    }
    if (array instanceof Expr.Text text && PLAIN_ARRAY.matcher(text.text()).matches()) {
      return Stream.of(text.text().substring(1, text.text().length() - 1).split(","))
          .map(String::strip)
          .map(each -> each.equalsIgnoreCase("NULL") ? Expr.Keyword.NULL : new Expr.Text(each))
          .toList();
    }
    return array instanceof Expr.Enclosed list && list.brackets() == Brackets.LIST
        ? list.items()
        : List.of();
  }
}
