package warehousecontext.guard.privacy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;

/** Tells the concatenations of personal data that can be masked whole. */
public record Concatenations(Analysis analysis) {
  /**
   * Whether this joins personal text with other text, and does no more with it.
   *
   * <p>{@code first_name || ' ' || coalesce(last_name, '')}
   */
  public boolean isPersonal(Expr value) {
    return operands(value.unwrapped()).isPresent()
        && onlyJoins(value)
        && !personalIn(value).isEmpty();
  }

  /** The personal columns in an expression. */
  public List<Expr.Column> personalIn(Expr value) {
    List<Expr.Column> columns = new ArrayList<>();
    Rewriter.collecting(Expr.Column.class, columns).expr(value);
    columns.removeIf(column -> analysis.concealed(column).isEmpty());
    return columns;
  }

  private boolean onlyJoins(Expr part) {
    Expr value = part.unwrapped();
    Optional<List<Expr>> operands = operands(value);
    if (value instanceof Cast
        || (value instanceof Call call && call.has(SqlFunction.Flag.PASSES_ON) && call.isPlain())) {
      operands = Optional.of(value.children());
    }
    if (operands.isPresent()) {
      return operands.get().stream().allMatch(this::onlyJoins);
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

  private static Optional<List<Expr>> operands(Expr value) {
    boolean joins =
        value instanceof Expr.Chain chain
            ? IntStream.range(0, chain.parts().size())
                .allMatch(i -> (i % 2 == 1) == chain.parts().get(i).equals(Operator.infix("||")))
            : value instanceof Call call
                && call.has(SqlFunction.Flag.CONCATENATES)
                && call.isPlain();
    return joins ? Optional.of(value.children()) : Optional.empty();
  }
}
