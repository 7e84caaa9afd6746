package warehousecontext.guard.privacy;

import java.util.List;
import java.util.stream.IntStream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.SqlFunction;

/** Tells the concatenations of personal data that can be masked whole. */
public record Concatenations(Analysis analysis) {
  /**
   * Whether this joins personal text with other text.
   *
   * <p>{@code trim(first_name) || ' ' || coalesce(last_name, '')}
   *
   * <p>None of it is ever computed, so a function in it can neither fail nor take time.
   */
  public boolean isPersonal(Expr value) {
    return joins(value.uncast()) && canBeLeftOut(value) && !personalIn(value).isEmpty();
  }

  /** Whether the value is personal as a whole: such a concatenation, or a masked column. */
  boolean isWhole(Expr value) {
    return analysis.concealed(value).isPresent() || isPersonal(value);
  }

  /** The personal columns in an expression. */
  public List<Expr.Column> personalIn(Expr value) {
    List<Expr.Column> columns = value.all(Expr.Column.class);
    columns.removeIf(column -> analysis.concealed(column).isEmpty());
    return columns;
  }

  private boolean canBeLeftOut(Expr part) {
    Expr value = part.uncast();
    if (joins(value)
        || (value instanceof Call call && call.function().kind() == SqlFunction.Kind.SCALAR)) {
      return value.children().stream().allMatch(this::canBeLeftOut);
    }
    // The mask takes the place of all of it, so no part may change how many rows there are.
    return value instanceof Expr.Column
        || !value.any(
            inner ->
                inner instanceof Expr.Subquery
                    || analysis.concealed(inner).isPresent()
                    || (inner instanceof Call call
                        && call.function().kind() != SqlFunction.Kind.SCALAR));
  }

  private static boolean joins(Expr value) {
    return value instanceof Expr.Chain chain
        ? IntStream.range(0, chain.parts().size())
            .allMatch(i -> (i % 2 == 1) == chain.parts().get(i).equals(Operator.infix("||")))
        : value instanceof Call call && call.has(SqlFunction.Flag.CONCATENATES) && call.isPlain();
  }
}
