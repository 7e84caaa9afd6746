package warehousecontext.guard.suspects;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Operator.Meaning;
import warehousecontext.sql.Printer;
import warehousecontext.sql.Query;

/**
 * A {@code NOT IN}, which is true of no row once its list has a null.
 *
 * @param nullsSql a query for the nulls in the list; none if the list is written with one
 */
public record NotIn(@Nullable String nullsSql) implements Suspect {
  private static final Set<Expr> SIGNS =
      Set.of(Operator.infix("NOT IN"), Operator.infix("<> ALL"), Operator.infix("!= ALL"));

  /** The one that these parts of a chain are, however it is spelt. */
  static Optional<NotIn> of(List<Expr> parts, Analysis analysis) {
    return list(parts).flatMap(list -> over(list, analysis));
  }

  private static Optional<Expr> list(List<Expr> parts) {
    if (parts.size() == 3 && SIGNS.contains(parts.get(1))) {
      return Optional.of(parts.get(2));
    }
    if (parts.size() < 2 || !Operator.means(parts.get(0), Meaning.NOT)) {
      return Optional.empty();
    }
    List<Expr> denied =
        parts.size() == 2 && parts.get(1).unwrapped() instanceof Expr.Chain chain
            ? chain.parts()
            : parts.subList(1, parts.size());
    return denied.size() == 3 && denied.get(1).equals(Operator.infix("IN"))
        ? Optional.of(denied.get(2))
        : Optional.empty();
  }

  private static Optional<NotIn> over(Expr list, Analysis analysis) {
    if (!(list.unwrapped() instanceof Expr.Subquery subquery)) {
      boolean hasNull =
          list instanceof Expr.Enclosed in
              && in.items().stream().map(Expr::uncast).anyMatch(Expr.Keyword.NULL::equals);
      return hasNull ? Optional.of(new NotIn(null)) : Optional.empty();
    }
    Query query = subquery.query();
    List<Query.Item> items = query.selects().get(0).items();
    if (items.size() != 1
        || query.selects().stream()
            .anyMatch(s -> analysis.concealed(s.values().get(0)).isPresent())) {
      return Optional.empty();
    }
    Query alone = OuterCtes.addedTo(query, analysis.query());
    String rows = Printer.print(alone, analysis.dialect(), analysis.printedNames());
    String name = analysis.dialect().quote(items.get(0).name());
    return Optional.of(new NotIn("SELECT 1 FROM (" + rows + ") q WHERE q." + name + " IS NULL"));
  }
}
