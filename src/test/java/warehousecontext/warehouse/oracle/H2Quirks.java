package warehousecontext.warehouse.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import warehousecontext.evidence.Form;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Parser;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * The queries that H2 lacks a form of or reads in a way of its own, so that it cannot stand in for
 * Oracle.
 */
final class H2Quirks {
  /** It prefers a table to a CTE of the same name. */
  private static final Pattern CTE_NAMED_LIKE_A_TABLE =
      Pattern.compile("(MEMBERS|COACHES|VISITS|CLUBS)\"?(\\([^()]*\\))? AS \\(");

  /** It takes {@code (1)} for a constant, and fails on a second USING or NATURAL. */
  private static final Pattern MISREAD =
      Pattern.compile("(?s)(BY|,) \\(\\d\\)|(USING|NATURAL).*(USING|NATURAL)");

  private static final Pattern GROUPING = Pattern.compile("(?s)(GROUP BY|HAVING).*?(ORDER BY|$)");
  private static final Pattern ALIAS = Pattern.compile("alias=\"?([\\w .]+)");

  private static final List<Form> LACKING =
      List.of(Form.RECURSION, Form.LATERAL, Form.PIVOT, Form.UNPIVOT);

  private H2Quirks() {}

  static boolean touch(String sql) {
    if (LACKING.stream().anyMatch(form -> form.isIn(sql)) || sql.contains("RECURSIVE")) {
      return true;
    }
    if (CTE_NAMED_LIKE_A_TABLE.matcher(sql).find() || MISREAD.matcher(sql).find()) {
      return true;
    }
    try {
      Query query = new Parser(Dialect.named("oracle")).parse(sql, Map.of());
      return groupsByAnAlias(sql, query) || sortsTwoOfAName(query);
    } catch (Refusal refusal) {
      return false;
    }
  }

  /** It lets an alias win over a column there, and can mix up the values of aliased keys. */
  private static boolean groupsByAnAlias(String sql, Query query) {
    String clauses = GROUPING.matcher(sql).results().map(part -> part.group()).toList().toString();
    return ALIAS
        .matcher(query.toString())
        .results()
        .map(alias -> Pattern.compile("(?<![\\w.])" + Pattern.quote(alias.group(1)) + "(?![\\w.])"))
        .anyMatch(use -> use.matcher(clauses).find());
  }

  /** It sorts by either, where Oracle refuses. */
  private static boolean sortsTwoOfAName(Query query) {
    List<String> names = new ArrayList<>();
    for (Query.Item item : query.selects().get(0).items()) {
      if (item.alias() != null) {
        names.add(item.alias().text());
      } else if (item.value().unwrapped() instanceof Expr.Name name) {
        names.add(name.last().text());
      }
    }
    return !query.orderBy().isEmpty() && Set.copyOf(names).size() < names.size();
  }
}
