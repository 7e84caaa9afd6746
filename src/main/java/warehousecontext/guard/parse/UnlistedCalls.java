package warehousecontext.guard.parse;

import static java.util.stream.Collectors.joining;
import static warehousecontext.catalog.Words.lower;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SqlFunction;

/**
 * Finds what stored SQL calls beyond the allow-list. A view runs with its owner's rights, so it may
 * call a user function that the warehouse does not list to this role. It goes by tokens, as the
 * parser stops at the first thing it does not know, and errs toward too many.
 */
public final class UnlistedCalls {
  /** Grammar that may stand before a parenthesis, beside a dialect's own words. */
  private static final Set<String> GRAMMAR =
      Set.of(
          """
          ALL AND ANY AS AT BEFORE BETWEEN BY CASE CHANGES CUBE DISTINCT ELSE EXCEPT EXISTS
          FILTER FOR FROM GROUP HAVING IDENTIFIER IN INTERSECT INTERVAL JOIN LATERAL LIKE LIMIT
          MATCH_CONDITION MATCH_RECOGNIZE MEASURE NOT NULLS OFFSET ON OR OVER PATTERN PIVOT ROLLUP
          SELECT SETS SOME TABLE THEN UNION UNPIVOT USING VALUES VARYING WHEN WHERE WITH\
          """
              .split("\\s"));

  private static final Pattern BEFORE_PARENTHESIS =
      Pattern.compile("(?<![\\p{L}\\p{N}_$])([\\p{L}\\p{N}_$]++)[\"`]?\\s*+\\(");

  private final Dialect dialect;
  private final Set<String> found = new TreeSet<>();

  private UnlistedCalls(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * The names that these tables' definitions and generated columns call, in lower case. Each keeps
   * its qualifiers, so that {@code util.round} is not taken to shadow {@code round}. Which of them
   * are built in, only the warehouse can say.
   */
  public static Set<String> of(Collection<Table> tables, Dialect dialect) {
    UnlistedCalls calls = new UnlistedCalls(dialect);
    for (Table table : tables) {
      Stream.concat(
              Stream.of(table.sources().viewSql()),
              table.columns().stream().map(Column::generatedAs))
          .filter(Objects::nonNull)
          .forEach(calls::inText);
    }
    return calls.found;
  }

  private void inText(String sql) {
    try {
      in(Scanner.scan(new Source(StoredSql.of(sql, dialect, Set.of()).query()), dialect));
    } catch (Refusal unscannable) {
      BEFORE_PARENTHESIS
          .matcher(sql)
          .results()
          .forEach(word -> add(List.of(Token.of(Kind.WORD, word.group(1), 0))));
    }
  }

  private void in(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      in(tokens.get(i).inside());
      if (!tokens.get(i).isName() || !at(tokens, i + 1).is(Kind.PARENS)) {
        continue;
      }
      int start = i;
      while (at(tokens, start - 1).is(".") && start > 1) {
        start -= at(tokens, start - 2).isName() ? 2 : 1;
      }
      if (tokens.get(i).is("IDENTIFIER") && at(tokens, i + 2).is(Kind.PARENS)) {
        tokens.get(i + 1).inside().forEach(name -> found.add(lower(name.text())));
      } else if (!isOuterJoinMark(tokens.get(i + 1)) && (start < i || isCall(tokens, i))) {
        add(tokens.subList(start, i + 1).stream().filter(Token::isName).toList());
      }
    }
  }

  /** Not a CTE or an alias with its columns, or a type with its size. */
  private static boolean isCall(List<Token> tokens, int name) {
    Token before = at(tokens, name - 1);
    List<Token> inside = tokens.get(name + 1).inside();
    boolean onlyNames = inside.stream().allMatch(token -> token.isName() || token.is(","));
    boolean defined = at(tokens, name + 2).is("AS") && at(tokens, name + 3).is(Kind.PARENS);
    boolean cte =
        defined && !at(tokens, name + 3).inside().stream().allMatch(UnlistedCalls::isPlain);
    boolean alias = before.is("AS") || before.is(Kind.PARENS);
    return !(onlyNames && (cte || alias)) && !before.is("::");
  }

  private static boolean isOuterJoinMark(Token parentheses) {
    return parentheses.inside().size() == 1 && parentheses.inside().get(0).is("+");
  }

  /** What a list of column names is made of, as in {@code f(x) AS (a, b)}. */
  private static boolean isPlain(Token token) {
    return token.is(",") || (token.isName() && !token.is("SELECT"));
  }

  private void add(List<Token> path) {
    String name = path.stream().map(this::spelling).collect(joining("."));
    boolean listed = dialect.function(name, SqlFunction.Kind.values()).isPresent();
    if (!listed && (path.size() > 1 || !isGrammar(path.get(0).key()))) {
      found.add(name);
    }
  }

  private boolean isGrammar(String word) {
    return GRAMMAR.contains(word)
        || Stream.of(Words.RESERVED, Words.CONSTRUCTS, Words.INFIX_OPERATORS, Words.TYPES)
            .anyMatch(list -> dialect.words(list).contains(word));
  }

  /** Where quotes keep a name's case, "Upper" is some user's function and not the built-in one. */
  private String spelling(Token name) {
    String bare = dialect.caseRule().key(Identifier.bare(name.text()));
    boolean needsQuotes = !dialect.caseRule().key(name.identifier()).equals(bare);
    return lower(needsQuotes ? dialect.quote(name.text()) : name.text());
  }

  private static Token at(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.of(Kind.END, "", 0);
  }
}
