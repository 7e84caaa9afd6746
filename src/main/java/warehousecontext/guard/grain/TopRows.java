package warehousecontext.guard.grain;

import java.util.List;
import java.util.Map;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;

/**
 * Tells a top n, which leaves a join several rows to match, from what may pick a single row.
 *
 * <p>{@code LIMIT 3} and {@code rn <= 3} keep several; {@code LIMIT 1} and {@code rn < 2} do not.
 */
final class TopRows {
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private TopRows() {}

  /** Whether the query has no LIMIT, or one that is plainly above 1. */
  static boolean keepsSeveral(Query query) {
    Expr limit = query.slice().limit();
    return limit == null || number(limit) > 1;
  }

  /** Whether a condition on a rank plainly lets several ranks through. */
  static boolean keepsSeveral(Conjunct condition) {
    List<Expr> parts = condition.parts();
    if (parts.size() < 3 || !(parts.get(1) instanceof Operator sign)) {
      return false;
    }
    if (parts.size() == 5 && sign.text().equals("BETWEEN")) {
      return number(parts.get(2)) >= 0 && number(parts.get(4)) > Math.max(1, number(parts.get(2)));
    }
    if (parts.size() > 3) {
      return false;
    }
    return number(parts.get(0)) >= 0
        ? keepsSeveral(MIRRORED.getOrDefault(sign.text(), sign.text()), parts.get(0))
        : keepsSeveral(sign.text(), parts.get(2));
  }

  private static boolean keepsSeveral(String sign, Expr bound) {
    return switch (sign) {
      case "<=" -> number(bound) > 1;
      case "<" -> number(bound) > 2;
      case ">", ">=", "<>", "!=" -> number(bound) >= 0;
      case "IN" -> bound.children().stream().filter(n -> number(n) > 0).distinct().count() > 1;
      default -> false;
    };
  }

  /** The value of a whole number of a few digits; -1 for anything else. */
  private static int number(Expr value) {
    return value.unwrapped() instanceof Expr.Numeral n && n.text().matches("\\d{1,9}")
        ? Integer.parseInt(n.text())
        : -1;
  }
}
