package warehousecontext.guard.suspects;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Membership;
import warehousecontext.sql.Operator;

/**
 * A comparison of an open column with text: {@code lower(country) IN ('usa', 'peru')}.
 *
 * @param functions those around the column, outermost first
 * @param operator {@code =}, {@code IN}, {@code LIKE} or {@code ILIKE}
 */
public record TextCondition(
    Origin column, List<String> functions, String operator, List<String> texts) implements Suspect {
  private static final Set<String> TIDYING = Set.of("lower", "upper", "trim", "ltrim", "rtrim");
  private static final Set<String> PATTERNS = Set.of("LIKE", "ILIKE");

  /** The test that these parts of a chain are, if they are nothing more. */
  static Optional<TextCondition> of(List<Expr> parts, Analysis analysis) {
    if (parts.size() == 3
        && parts.get(1) instanceof Operator operator
        && PATTERNS.contains(operator.text())) {
      return of(parts.get(0), operator.text(), List.of(parts.get(2).unwrapped()), analysis);
    }
    return Membership.of(parts)
        .filter(test -> !test.negated())
        .flatMap(test -> of(test.value(), test.listed() ? "IN" : "=", test.members(), analysis));
  }

  /**
   * The test for the rows that {@code <>} or {@code NOT IN} leaves out. {@code <> ''} is a
   * precaution, and right even if it leaves out none.
   */
  static Optional<TextCondition> excludedBy(List<Expr> parts, Analysis analysis) {
    return Membership.of(parts)
        .filter(Membership::negated)
        .flatMap(test -> of(test.value(), "IN", test.members(), analysis))
        .map(test -> test.withTexts(test.texts.stream().filter(text -> !text.isBlank()).toList()));
  }

  private static Optional<TextCondition> of(
      Expr tested, String sign, List<Expr> members, Analysis analysis) {
    if (!members.stream().allMatch(Expr.Text.class::isInstance)) {
      return Optional.empty();
    }
    List<String> texts = members.stream().map(member -> ((Expr.Text) member).text()).toList();
    List<String> functions = new ArrayList<>();
    Expr value = tested.unwrapped();
    while (value instanceof Call call
        && TIDYING.contains(call.function().name())
        && call.values().size() == 1) {
      functions.add(call.function().name());
      value = call.values().get(0).unwrapped();
    }
    return analysis
        .copyOf(value)
        .filter(origin -> !origin.concealed())
        .map(origin -> new TextCondition(origin, List.copyOf(functions), sign, texts));
  }

  /** Whether it asks for the stored values themselves, and not for a pattern or a tidied form. */
  public boolean isLiteral() {
    return functions.isEmpty() && !operator.endsWith("LIKE");
  }

  public TextCondition withTexts(List<String> others) {
    return new TextCondition(column, functions, operator, others);
  }

  /** As SQL on the column's own table, which calls the column {@code name}. */
  public String sql(String name, Dialect dialect) {
    String value =
        functions.stream().map(function -> function + "(").collect(Collectors.joining())
            + name
            + ")".repeat(functions.size());
    String list = texts.stream().map(dialect::string).collect(Collectors.joining(", "));
    return value + " " + operator + " " + (operator.equals("IN") ? "(" + list + ")" : list);
  }
}
