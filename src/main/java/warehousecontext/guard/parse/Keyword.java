package warehousecontext.guard.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Vocabulary;

/**
 * Words that give a query its structure.
 *
 * @param outlined what JSqlParser is shown for them
 * @param construct what the dialect must support, or empty
 */
record Keyword(String written, String outlined, Operand operand, String construct) {
  /** What follows a keyword. */
  enum Operand {
    NOTHING,
    BRANCH,
    CTES,
    SELECT_LIST,
    TABLE,
    LATERAL_VIEW,
    CONDITION,
    NAMES,
    MATCH_CONDITION,
    SAMPLE,
    GROUP_KEYS,
    SORT_KEYS,
    WINDOWS,
    COUNT,
    FETCH_COUNT,
    ROWS
  }

  private static final Map<String, Keyword> ALL = new HashMap<>();

  static {
    add(Operand.CTES, "WITH", "WITH RECURSIVE");
    add(Operand.SELECT_LIST, "SELECT");
    add(Operand.ROWS, "VALUES");
    add(Operand.TABLE, "FROM", "JOIN", "CROSS JOIN");
    add(Operand.NOTHING, "NATURAL");
    add(Operand.CONDITION, "ON", "WHERE", "HAVING");
    add(Operand.NAMES, "USING");
    add(Operand.GROUP_KEYS, "GROUP BY");
    add(Operand.SORT_KEYS, "ORDER BY");
    add(Operand.WINDOWS, "WINDOW");
    add(Operand.COUNT, "LIMIT", "OFFSET");
    add(Operand.FETCH_COUNT, "FETCH FIRST", "FETCH NEXT");
    for (String side : List.of("LEFT", "RIGHT", "FULL")) {
      add(Operand.TABLE, side + " JOIN", side + " OUTER JOIN");
    }
    for (String operator : List.of("UNION", "INTERSECT", "EXCEPT")) {
      add(Operand.BRANCH, operator, operator + " ALL", operator + " DISTINCT");
    }
    // JSqlParser forgets a NATURAL that comes before INNER.
    add("", Operand.TABLE, "JOIN", "INNER JOIN");
    add("SEMI JOIN", Operand.TABLE, "LEFT SEMI JOIN", "SEMI JOIN", "LEFT SEMI JOIN");
    // JSqlParser has no ANTI JOIN. STRAIGHT_JOIN, which nothing else produces, stands for it.
    add("ANTI JOIN", Operand.TABLE, "STRAIGHT_JOIN", "ANTI JOIN", "LEFT ANTI JOIN");
    add("ASOF JOIN", Operand.TABLE, "ASOF JOIN", "ASOF JOIN", "ASOF INNER JOIN");
    add("ASOF JOIN", Operand.TABLE, "ASOF LEFT JOIN", "ASOF LEFT JOIN", "ASOF LEFT OUTER JOIN");
    add("LATERAL VIEW", Operand.LATERAL_VIEW, ",", "LATERAL VIEW");
    add("BY NAME", Operand.BRANCH, "UNION BY NAME", "UNION BY NAME");
    add("BY NAME", Operand.BRANCH, "UNION ALL BY NAME", "UNION ALL BY NAME");
    // JSqlParser is not shown these two: each is noted beside the part that it follows.
    add("MATCH_CONDITION", Operand.MATCH_CONDITION, "", "MATCH_CONDITION");
    add("USING SAMPLE", Operand.SAMPLE, "", "USING SAMPLE");
    add("MINUS", Operand.BRANCH, "MINUS", "MINUS");
    add("QUALIFY", Operand.CONDITION, "QUALIFY", "QUALIFY");
  }

  private static final Vocabulary PHRASES = new Vocabulary(ALL.keySet());

  /** The keyword of this dialect that comes next, if any does. */
  static @Nullable Keyword at(Tokens in, Dialect dialect) {
    Keyword keyword = ALL.get(Objects.toString(in.phrase(PHRASES), ""));
    return keyword != null && (keyword.construct.isEmpty() || dialect.supports(keyword.construct))
        ? keyword
        : null;
  }

  private static void add(Operand operand, String... spellings) {
    for (String written : spellings) {
      add("", operand, written, written);
    }
  }

  private static void add(String construct, Operand operand, String outlined, String... spellings) {
    for (String written : spellings) {
      ALL.put(written, new Keyword(written, outlined, operand, construct));
    }
  }
}
