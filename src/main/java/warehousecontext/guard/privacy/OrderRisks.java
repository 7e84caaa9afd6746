package warehousecontext.guard.privacy;

import java.util.List;
import java.util.Map;

/**
 * What could still put a query's rows in the order of PII, for a backend that steers its planner
 * with settings.
 *
 * @param indexes those over PII that the query can reach, also through views, each with its parts
 * @param handlesPii whether the printed SQL reads a PII column, which a planner might then sort by
 */
public record OrderRisks(Map<String, List<String>> indexes, boolean handlesPii) {
  public static final OrderRisks NONE = new OrderRisks(Map.of(), false);
}
