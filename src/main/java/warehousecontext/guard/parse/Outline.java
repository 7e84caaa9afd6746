package warehousecontext.guard.parse;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sample;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Window;

/**
 * One query as JSqlParser is shown it: keywords, and a placeholder for each part that has already
 * been built.
 *
 * <p>{@code SELECT p0 FROM p1 LEFT JOIN p2 ON p3 WHERE p4 UNION (SELECT p5) ORDER BY p6}
 *
 * <p>JSqlParser has one lexer, one keyword list and one operator table for all dialects, and where
 * they differ from a warehouse's it drops or regroups text in silence. So no character of the
 * agent's reaches it.
 */
final class Outline {
  private static final String CLAUSE_ORDER =
      "Clauses go in the order WITH, SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT.";

  /**
   * What JSqlParser made of recent short outlines; these trees are only read. Most queries share a
   * few outlines, and parsing one costs more than the rest of a small query's parse.
   */
  private static final Map<String, Select> KNOWN = new ConcurrentHashMap<>();

  private static final int MOST_KNOWN = 100;
  private static final int LONGEST_KNOWN = 300;

  final Parts<Query.Cte> ctes = new Parts<>();
  final Parts<Query> branches = new Parts<>();
  final Parts<ClauseParser.SelectList> selectLists = new Parts<>();
  final Parts<From> tables = new Parts<>();
  final Parts<Expr> expressions = new Parts<>();
  final Parts<List<Identifier>> names = new Parts<>();
  final Parts<List<Expr>> groupKeys = new Parts<>();
  final Parts<List<Sort>> sortKeys = new Parts<>();
  final Parts<Map<Identifier, Window>> windows = new Parts<>();
  final Parts<Query.Slice> fetches = new Parts<>();

  /** Clauses that JSqlParser does not know, by the table or select list that they follow. */
  final IdentityHashMap<From, Expr> matchConditions = new IdentityHashMap<>();

  final IdentityHashMap<ClauseParser.SelectList, Sample> samples = new IdentityHashMap<>();

  private final Tokens source;
  private final StringBuilder text = new StringBuilder();
  private final TreeMap<Integer, Token> tokensByPosition = new TreeMap<>();
  private int added;
  private int taken;

  Outline(Tokens source) {
    this.source = source;
    tokensByPosition.put(0, source.peek());
  }

  /** The parts of one kind, by their placeholders. */
  final class Parts<T> {
    private final Map<String, T> parts = new HashMap<>();
    private @Nullable T last;

    /** Writes {@code form}, in which {@code ?} stands for this part. */
    void add(String form, T part) {
      String placeholder = "p" + added++;
      parts.put(placeholder, part);
      last = part;
      write(form.replace("?", placeholder));
    }

    /** The part that JSqlParser's node stands for. */
    T take(Object node) {
      T part = parts.remove(node.toString());
      if (part == null) {
        // JSqlParser has taken a keyword for a name, or put a part in another's place.
        throw outOfPlace();
      }
      taken++;
      return part;
    }

    /** Notes a clause that belongs to the latest part, which can have only one. */
    <C> void attach(IdentityHashMap<T, C> clauses, C clause) {
      if (last == null || clauses.put(last, clause) != null) {
        throw outOfPlace();
      }
    }

    @Nullable T takeIfAny(@Nullable Object node) {
      return node == null ? null : take(node);
    }
  }

  void write(String words) {
    text.append(words).append(' ');
  }

  /** Notes that what is written next comes from this token. */
  void mark(Token token) {
    tokensByPosition.put(text.length(), token);
  }

  /** The structure that JSqlParser finds. */
  Select parse() {
    String outline = text.toString();
    if (outline.length() > LONGEST_KNOWN) {
      return parse(outline);
    }
    if (KNOWN.size() > MOST_KNOWN) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(outline, this::parse);
  }

  private Select parse(String outline) {
    var parser = new CCJSqlParser(new StringProvider(outline));
    try {
      // Left to itself, JSqlParser stops in silence where it no longer understands.
      if (parser.withAllowComplexParsing(false).Statement() instanceof Select select
          && parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
        return select;
      }
      throw misplaced(parser);
    } catch (ParseException e) {
      throw misplaced(parser);
    }
  }

  /** JSqlParser accepts some clauses twice, and keeps only the second. */
  void refuseIfAnyPartIsLeft() {
    if (taken < added) {
      throw new Refusal(Refusal.Code.SYNTAX, "A clause is given twice. " + CLAUSE_ORDER);
    }
  }

  private static Refusal outOfPlace() {
    return new Refusal(Refusal.Code.SYNTAX, "A clause is out of place. " + CLAUSE_ORDER);
  }

  private Refusal misplaced(CCJSqlParser parser) {
    int position = Math.max(0, parser.getToken(1).beginColumn);
    Token token = tokensByPosition.floorEntry(position).getValue();
    return source.over(List.of(token)).error(CLAUSE_ORDER);
  }
}
