package warehousecontext.guard.parse;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Vocabulary;

/**
 * What to write instead of constructs that agents try and the guard does not read. This only
 * improves messages: whatever is not understood is refused whether or not it is listed.
 */
final class Unsupported {
  private static final String SAMPLE = "Use ORDER BY random() with a LIMIT, or sample_rows.";
  private static final String PIVOT =
      "Where the dialect has it, it follows one table or subquery. Else write one aggregate a value:"
          + " sum(CASE WHEN k = 'a' THEN v END) AS a.";
  private static final String LEVELS = "Write a recursive CTE.";
  private static final String TRACK =
      "Carry a depth or a path in a column of the CTE, and use that.";
  private static final String HINT = "Leave the hint out.";
  private static final String SESSION = "Leave it out. If it is a column's name, put it in quotes.";
  private static final String LOCK = "Leave the locking clause out.";
  private static final String TIME_TRAVEL = "Query the table as it is now.";
  private static final String VALUE = "Write the value itself in the query.";
  private static final String NUMBER_ROWS = "Number the rows with row_number() and filter on that.";

  private static final Map<String, String> REWRITES =
      Map.ofEntries(
          entry("INTO", "Leave it out: the rows come back in the reply."),
          entry("FOR UPDATE", LOCK),
          entry("FOR SHARE", LOCK),
          entry("LOCK IN", LOCK),
          entry("FOR NO KEY", LOCK),
          entry("FOR KEY", LOCK),
          entry("PIVOT", PIVOT),
          entry("UNPIVOT", "Write one SELECT a column, joined by UNION ALL."),
          entry("TABLESAMPLE", SAMPLE),
          entry("USING SAMPLE", SAMPLE),
          entry("SAMPLE", SAMPLE),
          entry("POSITIONAL JOIN", "Number each side with row_number() and join on that."),
          entry("CONNECT BY", LEVELS),
          entry("START WITH", LEVELS),
          entry("SEARCH DEPTH", TRACK),
          entry("SEARCH BREADTH", TRACK),
          entry("CYCLE", TRACK),
          entry("USING KEY", TRACK),
          entry("MAX RECURSION", TRACK),
          entry("CROSS APPLY", "Write CROSS JOIN LATERAL (…)."),
          entry("OUTER APPLY", "Write LEFT JOIN LATERAL (…) ON 1 = 1."),
          entry("ROWS FROM", "Give each function WITH ORDINALITY, and join on that."),
          entry("USE INDEX", HINT),
          entry("FORCE INDEX", HINT),
          entry("IGNORE INDEX", HINT),
          entry("INDEXED BY", HINT),
          entry("NOT INDEXED", HINT),
          entry("STRAIGHT_JOIN", "Write JOIN."),
          entry("EXPORT_STATE", "Select the aggregate's value."),
          entry("CURRENT_ROLE", SESSION),
          entry("CURRENT_USER", SESSION),
          entry("SESSION_USER", SESSION),
          entry("ROWNUM", "Use FETCH FIRST, or row_number()."),
          entry("MATCH_RECOGNIZE", "Use lag() and lead()."),
          entry("AT", TIME_TRAVEL),
          entry("BEFORE", TIME_TRAVEL),
          entry("CHANGES", TIME_TRAVEL),
          entry("AS OF", TIME_TRAVEL),
          entry("VERSION AS OF", TIME_TRAVEL),
          entry("TIMESTAMP AS OF", TIME_TRAVEL),
          entry("FOR SYSTEM_TIME", TIME_TRAVEL),
          entry("WITH CUBE", "Write GROUP BY CUBE (a, b)."),
          entry("SORT BY", "Use ORDER BY."),
          entry("CLUSTER BY", "Use ORDER BY."),
          entry("DISTRIBUTE BY", "Leave it out."),
          entry("WITH TIES", "Filter on rank() OVER (ORDER BY …)."),
          entry("PERCENT", NUMBER_ROWS),
          entry("OVERLAPS", "Compare the ends: a_start < b_end AND b_start < a_end."),
          entry("SUMMARIZE", "Call describe_table with profile."),
          entry("DESCRIBE", "Call describe_table."),
          entry("SHOW", "Call list_tables or describe_table."),
          entry("TABLE", "Write SELECT * FROM the table."),
          entry("ILIKE", "Write lower(a) LIKE lower(b)."),
          entry("NOT ILIKE", "Write lower(a) NOT LIKE lower(b)."),
          entry("::", "Write CAST(x AS type)."),
          entry("?", VALUE),
          entry("$", VALUE),
          entry("@", VALUE),
          entry("#", "Name the column."));
  private static final Vocabulary CONSTRUCTS = new Vocabulary(REWRITES.keySet());

  private static final Set<String> READING_STATEMENTS =
      Set.of("PIVOT", "UNPIVOT", "SUMMARIZE", "TABLE");

  private Unsupported() {}

  /** Refuses if one of the listed constructs comes next. */
  static void refuseAt(Tokens in) {
    String construct = in.phrase(CONSTRUCTS);
    if (construct != null) {
      throw of(construct, REWRITES.getOrDefault(construct, ""));
    }
  }

  /** Refuses {@code DATE '2026-01-31'} or {@code INTERVAL '7 days'} where time is only text. */
  static void refuseLiteralAt(Tokens in, Dialect dialect) {
    Token value = in.peek(1);
    boolean literal = value.is(Token.Kind.STRING) || value.is(Token.Kind.NUMBER);
    if (literal && !dialect.supports("TYPED LITERAL") && value.text().matches("(?s)-?\\d.*")) {
      Optional<String> way = dialect.equivalent(in.peek().key() + "''");
      if (way.isPresent()) {
        throw of(in.peek().key() + " before a literal", "Write " + way.get() + ".");
      }
    }
  }

  static Refusal of(String construct, String rewrite) {
    return new Refusal(Code.UNSUPPORTED, construct + " is not supported. " + rewrite);
  }

  /** The refusal of a statement that opens with this word. */
  static Refusal notSelect(Token first) {
    return READING_STATEMENTS.contains(first.key())
        ? new Refusal(
            Code.NOT_SELECT,
            "Only a SELECT can run, not " + first.key() + ". " + REWRITES.get(first.key()))
        : notSelect();
  }

  static Refusal notSelect() {
    return new Refusal(
        Code.NOT_SELECT,
        "Only one SELECT statement can run, with WITH if you like; the warehouse is read-only."
            + " To explore, call list_tables and describe_table.");
  }
}
