package warehousecontext.guard.parse;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Vocabulary;

/**
 * What to write instead of constructs that agents try and the guard does not read. This only
 * improves messages: whatever is not understood is refused whether or not it is listed.
 */
final class RefusedConstructs {
  /** How far before the token that does not fit a construct may have begun. */
  private static final int MOST_TAKEN = 2;

  /** The name of a construct, and what to write instead. */
  private record Advice(String construct, String rewrite) {}

  /**
   * By phrases of keys, in which {@code ()}, <code>{}</code>, {@code ''} and 0 stand for any such.
   */
  private static final Map<String, Advice> ADVICE = new HashMap<>();

  static {
    clauses();
    sources();
    values();
  }

  private static final Vocabulary CONSTRUCTS = new Vocabulary(ADVICE.keySet());

  private static final Set<String> READING_STATEMENTS = Set.of("PIVOT", "UNPIVOT", "SUMMARIZE");

  private RefusedConstructs() {}

  private static void clauses() {
    add("Leave it out: the rows come back in the reply.", "INTO");
    add(
        "Leave the locking clause out.",
        "FOR UPDATE, FOR SHARE, LOCK IN, FOR NO KEY, FOR KEY, FOR READ");
    add("Write a recursive CTE.", "CONNECT BY, START WITH, PRIOR");
    add(
        "Carry a depth or a path in a column of the CTE, and use that.",
        "SEARCH DEPTH, SEARCH BREADTH, CYCLE, USING KEY");
    add("Leave it out. For a series of over 100 rows, use sequence or range.", "MAX RECURSION");
    add(
        "Leave the hint out.",
        "USE INDEX, FORCE INDEX, IGNORE INDEX, USE KEY, FORCE KEY, IGNORE KEY, INDEXED BY, NOT INDEXED, "
            + "HIGH_PRIORITY, SQL_CACHE, SQL_NO_CACHE, SQL_BUFFER_RESULT, SQL_BIG_RESULT, "
            + "SQL_SMALL_RESULT, SQL_CALC_FOUND_ROWS, ROWS EXAMINED, DIRECTED JOIN, DISTRIBUTE BY");
    add("Write SELECT DISTINCT.", "DISTINCTROW, SELECT UNIQUE");
    add("Write GROUP BY CUBE (a, b).", "WITH CUBE");
    add("Write GROUP BY GROUPING SETS (…), with no keys before it.", "GROUPING SETS");
    add("Write GROUP BY alone, and list each set once.", "GROUP BY DISTINCT, GROUP BY ALL");
    add("List the same columns, in one order, in each branch.", "CORRESPONDING");
    add("Use ORDER BY.", "SORT BY, CLUSTER BY");
    add("Filter on rank() OVER (ORDER BY …).", "WITH TIES");
    add("Number the rows with row_number() and filter on that.", "PERCENT");
    add("Use FETCH FIRST, or row_number().", "ROWNUM");
    add(
        "Use lag() and lead().",
        "MATCH_RECOGNIZE, MEASURES, PATTERN (), MODEL DIMENSION, MODEL PARTITION, MODEL RETURN");
    add("Call describe_table with profile.", "SUMMARIZE");
    add("Call describe_table.", "DESCRIBE");
    add("Call list_tables or describe_table.", "SHOW");
    add("Write SELECT * FROM the table.", "TABLE");
    add("FETCH without FIRST", "Write FETCH FIRST n ROWS ONLY.", "FETCH 0");
    add("Sorting by an operator", "Write ASC or DESC.", "USING <, USING >");
    add("A pipe", "Write each step as a CTE.", "| >, -> > SELECT");
  }

  private static void sources() {
    add(
        "Where the dialect has it, it follows one table or subquery. Else write one aggregate a"
            + " value: sum(CASE WHEN k = 'a' THEN v END) AS a.",
        "PIVOT, PIVOT XML");
    add("Write one SELECT a column, joined by UNION ALL.", "UNPIVOT");
    add("Use ORDER BY random() with a LIMIT, or sample_rows.", "TABLESAMPLE, USING SAMPLE, SAMPLE");
    add("Number each side with row_number() and join on that.", "POSITIONAL JOIN");
    add("Write CROSS JOIN LATERAL (…).", "CROSS APPLY");
    add("Write LEFT JOIN LATERAL (…) ON 1 = 1.", "OUTER APPLY");
    add("Write ASOF JOIN or ASOF LEFT JOIN.", "ASOF RIGHT, ASOF FULL, ASOF SEMI, ASOF ANTI");
    add("Give each function WITH ORDINALITY, and join on that.", "ROWS FROM");
    add("Write JOIN.", "STRAIGHT_JOIN");
    add("Query the table with its children, or one child.", "ONLY");
    add(
        "Query the table as it is now.",
        "AT, BEFORE, CHANGES, AS OF, AS OF TIMESTAMP, AS OF SCN, VERSION AS OF, TIMESTAMP AS OF, "
            + "FOR SYSTEM_TIME, VERSIONS BETWEEN, FOR VERSION AS OF, FOR TIMESTAMP AS OF");
    add("Join a LATERAL subquery with ORDER BY and LIMIT 1.", "NEAREST ()");
    add("Naming a partition", "Filter on its key.", "PARTITION (), SUBPARTITION ()");
    add("Filling gaps", "LEFT JOIN the rows to a series.", "PARTITION BY, RESAMPLE ()");
    add("A row without parentheses", "Write VALUES (1), (2).", "VALUES 0, VALUES '', VALUES ROW");
    add("An alias on USING", "Name its columns without one.", "USING () AS");
    add("A name without its schema", "Write database.schema.table.", ". .");
  }

  private static void values() {
    add(
        "Leave it out. If it is a column's name, put it in quotes.",
        "CURRENT_ROLE, CURRENT_USER, SESSION_USER, SYSTEM_USER, USER, CURRENT_SCHEMA, CURRENT_CATALOG, CURRENT_PATH");
    add("Write the value itself in the query.", "?, $, @");
    add("Name the column.", "#");
    add("Write lower(a) LIKE lower(b).", "ILIKE");
    add("Write lower(a) NOT LIKE lower(b).", "NOT ILIKE");
    add(
        "A REGEXP operator",
        "Use LIKE, or a function.",
        "REGEXP '', NOT REGEXP, RLIKE '', NOT RLIKE");
    add("Full-text search", "Use LIKE.", "MATCH ''");
    add("Compare the ends: a_start < b_end AND b_start < a_end.", "OVERLAPS");
    add("Select the aggregate's value.", "EXPORT_STATE");
    add("Leave it out.", "ASYMMETRIC, ON OVERFLOW, COLLATION FOR");
    add("Use IN or EXISTS.", "MATCH (), MATCH UNIQUE, MATCH SIMPLE, MATCH PARTIAL, MATCH FULL");
    add("Write the escapes with backslashes.", "UESCAPE");
    add("Write the arguments one by one.", "VARIADIC, * COLUMNS");
    add("Reverse the window's order if you need to, and leave it out.", "FROM FIRST, FROM LAST");
    add("Compare the text with normalize(text).", "IS NORMALIZED, IS NOT NORMALIZED");
    add("Leave it out, and cast the result.", "RETURNING");
    add(
        "A fallback in a call",
        "Leave it out, and use CASE or coalesce.",
        "NULL ON, ERROR ON, DEFAULT NULL ON, DEFAULT 0 ON, DEFAULT '' ON");
    add("Write numtodsinterval or numtoyminterval.", "DAY TO SECOND, YEAR TO MONTH");
    add("A column by its number", "Name the column.", ". $");
    add("OPERATOR(…)", "Write the operator alone.", "OPERATOR ()");
    add("A field after parentheses", "Write to_jsonb(x) ->> 'field', or name a column.", "() .");
    add(
        "A star after a value, or with aliases,",
        "Name the columns or fields one by one.",
        "() . *, * AS ()");
    add("A string after a string", "Write one string, or add the missing comma.", "'' ''");
    add("A letter before a string", "Write the string alone, or cast it.", "N '', B ''");
    add("A value in braces", "Call a function, or write DATE '…'.", "{}");
    add("Write CAST(x AS type).", "::");
    add("?::", "Write try_cast(x AS type).", "? ::");
    add(
        "An interval's precision",
        "Leave it out.",
        "() TO MONTH, () TO HOUR, () TO MINUTE, () TO SECOND, INTERVAL () ''");
  }

  /** Each of these phrases, which have commas between, is a construct's own name. */
  private static void add(String rewrite, String phrases) {
    for (String phrase : phrases.split(", ")) {
      add(phrase, rewrite, phrase);
    }
  }

  private static void add(String construct, String rewrite, String phrases) {
    for (String phrase : phrases.split(", ")) {
      ADVICE.put(phrase, new Advice(construct, rewrite));
    }
  }

  /** Refuses if one of the listed constructs comes next. */
  static void refuseAt(Tokens in) {
    Optional<Refusal> refusal = startingAt(in, 0);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  /**
   * The refusal of the listed construct that the next token is part of. Its first words may have
   * been taken for something else: {@code FROM t CROSS APPLY} reads well up to APPLY.
   */
  static Optional<Refusal> around(Tokens in) {
    return IntStream.rangeClosed(-MOST_TAKEN, 0)
        .mapToObj(start -> startingAt(in, start))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Refusal> startingAt(Tokens in, int start) {
    Advice longest = null;
    String phrase = shape(in.peek(start));
    for (int last = start; ; phrase += " " + shape(in.peek(++last))) {
      longest = last >= 0 ? ADVICE.getOrDefault(phrase, longest) : null;
      if (!CONSTRUCTS.continues(phrase)) {
        return Optional.ofNullable(longest)
            .map(advice -> Unsupported.of(advice.construct, advice.rewrite));
      }
    }
  }

  private static String shape(Token token) {
    return switch (token.kind()) {
      case PARENS -> "()";
      case BRACES -> "{}";
      case STRING -> "''";
      case NUMBER -> "0";
      default -> token.key();
    };
  }

  /** The refusal of a statement that opens with this word. */
  static Refusal notSelect(Token first) {
    Advice advice = ADVICE.get(first.key());
    if (advice != null && first.is("TABLE")) {
      return Unsupported.of(advice.construct, advice.rewrite);
    }
    return advice != null && READING_STATEMENTS.contains(first.key())
        ? new Refusal(
            Code.NOT_SELECT, "Only a SELECT can run, not " + first.key() + ". " + advice.rewrite)
        : Unsupported.notSelect();
  }
}
