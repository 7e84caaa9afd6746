package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;

/**
 * SQL that a warehouse or dbt keeps as a table's definition. It is only ever traced, never run.
 *
 * @param query the SELECT alone, for the {@link Parser}
 * @param columns the names that {@code CREATE VIEW} gives to the leading columns
 */
public record StoredSql(String query, List<Identifier> columns) {
  /** The built-in functions that read the table or run the query that a string spells. */
  public static final Set<String> READERS_OF_TEXT =
      Set.of("query", "query_table", "json_execute_serialized_sql", "identifier", "query_to_xml");

  private static final Pattern CALLS_A_READER =
      Pattern.compile("(?i)\\b(?:" + String.join("|", READERS_OF_TEXT) + ")\\W*(?:\\(|/\\*|--)");

  /** What may stand between the literal arguments of such a function. */
  private static final Set<String> BETWEEN_LITERALS =
      Set.of(",", ".", "MAIN", "LIST_VALUE", "TRUE", "FALSE", "CAST", "AS", "BOOLEAN");

  private static final Set<String> AFTER_SELECT_LIST =
      Set.of("FROM", "UNION", "EXCEPT", "INTERSECT");

  private static final Set<String> VIEW_OPTIONS =
      Set.of("CASCADED", "LOCAL", "CHECK", "OPTION", "READ", "ONLY", "NO", "DATA", ";");

  /** Reads a query or a whole {@code CREATE VIEW}, or throws a {@link Refusal}. */
  public static StoredSql of(String text, Dialect dialect, Set<String> userFunctions) {
    List<Token> tokens = Scanner.scan(new Source(text), dialect);
    int start = queryStart(tokens);
    int end = queryEnd(tokens);
    if (start >= end) {
      throw Unsupported.notSelect();
    }
    StringBuilder query = new StringBuilder(text);
    query.setLength(end < tokens.size() ? tokens.get(end).offset() : text.length());
    new Reprints(query, dialect, userFunctions).undo(tokens.subList(start, end));
    return new StoredSql(
        query.substring(tokens.get(start).offset()), columnList(tokens.subList(0, start)));
  }

  /** The text with a space for each comment, or a {@link Refusal} if it cannot be read. */
  public static String withoutComments(String text, Dialect dialect) {
    return Scanner.withoutComments(new Source(text), dialect).strip();
  }

  /** The names, strings and symbols of a definition, without its comments and heading. */
  public static String substance(String text, Dialect dialect) {
    return joined(text, dialect, token -> true);
  }

  /** As {@link #substance}, but without the strings. */
  public static String withoutStrings(String text, Dialect dialect) {
    return joined(text, dialect, token -> !token.is(Kind.STRING));
  }

  private static String joined(String text, Dialect dialect, Predicate<Token> wanted) {
    try {
      List<Token> all = Scanner.scan(new Source(text), dialect);
      List<Token> tokens = new ArrayList<>(all.subList(queryStart(all), all.size()));
      StringJoiner substance = new StringJoiner(" ");
      for (int i = 0; i < tokens.size(); i++) {
        tokens.addAll(tokens.get(i).inside());
        if (wanted.test(tokens.get(i))) {
          substance.add(tokens.get(i).text());
        }
      }
      return substance.toString();
    } catch (Refusal unscannable) {
      return text;
    }
  }

  /** The aliases in the first select list of a definition, which need not be one that parses. */
  public static List<String> aliases(String text, Dialect dialect) {
    try {
      List<Token> list =
          Scanner.scan(new Source(text), dialect).stream()
              .dropWhile(token -> !token.is("SELECT"))
              .takeWhile(token -> !AFTER_SELECT_LIST.contains(token.key()))
              .toList();
      return IntStream.range(1, list.size())
          .filter(i -> list.get(i - 1).is("AS"))
          .mapToObj(i -> list.get(i).text())
          .toList();
    } catch (Refusal unscannable) {
      return List.of();
    }
  }

  /** Whether it computes the name of a table or the text of a query, and so may read anything. */
  public static boolean computesWhatItReads(String text, Dialect dialect) {
    try {
      List<Token> tokens = Scanner.scan(new Source(text), dialect);
      return computesWhatItReads(tokens.subList(queryStart(tokens), tokens.size()));
    } catch (Refusal unscannable) {
      return CALLS_A_READER.matcher(text).find();
    }
  }

  private static boolean computesWhatItReads(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean read =
          i > 0
              && token.is(Kind.PARENS)
              && READERS_OF_TEXT.contains(tokens.get(i - 1).text().toLowerCase(Locale.ROOT));
      if (read ? !areLiterals(token.inside()) : computesWhatItReads(token.inside())) {
        return true;
      }
    }
    return false;
  }

  /** Two strings side by side are joined, and a string can hold a further call or an escape. */
  private static boolean areLiterals(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean literal =
          switch (token.kind()) {
            case STRING ->
                (i == 0 || tokens.get(i - 1).is(","))
                    && !token.text().contains("\\")
                    && !CALLS_A_READER.matcher(token.text()).find();
            case PARENS, BRACKETS -> areLiterals(token.inside());
            default -> BETWEEN_LITERALS.contains(token.key());
          };
      if (!literal) {
        return false;
      }
    }
    return true;
  }

  private static int queryStart(List<Token> tokens) {
    if (!tokens.isEmpty() && tokens.get(0).is("CREATE")) {
      for (int i = 1; i < tokens.size(); i++) {
        if (tokens.get(i).is("AS")) {
          return i + 1;
        }
      }
    }
    return 0;
  }

  private static int queryEnd(List<Token> tokens) {
    int end = tokens.size();
    while (end > 0 && VIEW_OPTIONS.contains(tokens.get(end - 1).key())) {
      end--;
    }
    return end > 0 && tokens.get(end - 1).is("WITH") ? end - 1 : tokens.size();
  }

  /** The list that follows the view's name. Later parentheses belong to tags and policies. */
  private static List<Identifier> columnList(List<Token> heading) {
    for (int i = 2; i < heading.size(); i++) {
      Token beforeName = heading.get(i - 2);
      if (heading.get(i).is(Kind.PARENS)
          && (beforeName.is("VIEW") || beforeName.is("EXISTS") || beforeName.is("."))) {
        List<Token> list = heading.get(i).inside();
        List<Identifier> names = new ArrayList<>();
        for (int at = 0; at < list.size(); at++) {
          if (at == 0 || list.get(at - 1).is(",")) {
            names.add(list.get(at).identifier());
          }
        }
        return names;
      }
    }
    return List.of();
  }
}
