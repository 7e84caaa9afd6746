package warehousecontext.guard;

import java.util.ArrayList;
import java.util.List;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Call;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.SqlFunction.Role;

/**
 * Refuses a query whose constants plainly build giant values.
 *
 * <p>{@code SELECT repeat('x', 1000000000)}
 *
 * <p>A database server builds them in its own memory, which no setting of a session bounds. A size
 * that depends on the data is not seen here.
 */
final class GiantValues {
  private GiantValues() {}

  static void refuse(Analysis analysis) {
    if (analysis.functions().stream().noneMatch(GiantValues::grows)) {
      return;
    }
    List<Call> calls = new ArrayList<>();
    Rewriter.collecting(Call.class, calls).query(analysis.query());
    double characters = 0;
    for (Call call : calls) {
      characters += grows(call.function()) ? length(call) : 0;
    }
    Limit.BUILT_TEXT.check((long) characters);
  }

  private static boolean grows(SqlFunction function) {
    return function.positionOf(Role.TIMES) + function.positionOf(Role.LENGTH) > 0;
  }

  /** The characters that the constants alone put into a value. */
  private static double length(Expr value) {
    if (value instanceof Expr.Text text) {
      return text.text().length();
    }
    double parts = value.children().stream().mapToDouble(GiantValues::length).sum();
    if (!(value instanceof Call call) || !grows(call.function())) {
      return parts;
    }
    return Math.max(Math.max(1, parts) * argument(call, Role.TIMES), argument(call, Role.LENGTH));
  }

  private static double argument(Call call, Role role) {
    int position = call.function().positionOf(role);
    return position == 0 || position > call.values().size()
        ? 0
        : number(call.values().get(position - 1));
  }

  /** A number, or a product of numbers; anything else counts as 1. */
  private static double number(Expr written) {
    Expr value = written.unwrapped();
    if (value instanceof Expr.Numeral numeral) {
      return Double.parseDouble(numeral.text().replaceFirst("[A-Z]+$", ""));
    }
    if (value instanceof Cast cast) {
      return number(cast.value());
    }
    boolean product =
        value instanceof Expr.Chain chain
            && chain.parts().stream()
                .allMatch(part -> !(part instanceof Operator op) || op.text().equals("*"));
    return product
        ? value.children().stream().mapToDouble(GiantValues::number).reduce(1, (a, b) -> a * b)
        : 1;
  }
}
