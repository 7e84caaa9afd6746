package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Trait;

/** Spells out, in standard order, forms that are only other ways to write the same thing. */
final class Shorthands {
  private static final Set<String> SET_OPERATORS = Set.of("UNION", "INTERSECT", "EXCEPT");
  private static final Set<String> CLAUSES =
      Set.of("SELECT", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET");

  private static final Set<String> BEFORE_NO_CLAUSE = Set.of(".", "AS", "WITHIN");

  private Shorthands() {}

  /** One level of a query, with SELECT before FROM and QUALIFY before WINDOW. */
  static List<Token> reorderClauses(List<Token> written, Dialect dialect) {
    List<Token> tokens = new ArrayList<>(written);
    boolean selecting = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("FROM") && !selecting && dialect.has(Trait.FROM_FIRST)) {
        if (!moveNextClauseHere(tokens, i, "SELECT")) {
          tokens.addAll(i, List.of(word("SELECT", token), symbol("*", token)));
        }
        selecting = true;
      } else if (startsClause(tokens, i)) {
        selecting = !SET_OPERATORS.contains(token.key());
        if (token.is("WINDOW") && dialect.supports("QUALIFY")) {
          moveNextClauseHere(tokens, i, "QUALIFY");
        }
      }
    }
    return tokens;
  }

  /**
   * The call that {@code [value FOR x IN list IF condition]} stands for; empty for a plain list.
   */
  static List<Token> comprehension(Token brackets) {
    List<Token> tokens = brackets.inside();
    int each = indexOf(tokens, "FOR", 0);
    int in = indexOf(tokens, "IN", each);
    if (in == tokens.size()) {
      return List.of();
    }
    int condition = indexOf(tokens, "IF", in + 2);
    List<Token> parameters = tokens.subList(each + 1, in);
    List<Token> list = tokens.subList(in + 1, condition);
    if (condition < tokens.size()) {
      if (parameters.size() > 1) {
        throw Unsupported.of("An indexed comprehension with IF", "Use list_filter.");
      }
      List<Token> test = tokens.subList(condition + 1, tokens.size());
      list = lambdaCall("list_filter", list, parameters, test, brackets);
    }
    return lambdaCall("list_transform", list, parameters, tokens.subList(0, each), brackets);
  }

  /** At any depth, {@code VALUES 1, ROW(2, 3)} is {@code VALUES (1), (2, 3)}. */
  static List<Token> rowsInParentheses(List<Token> written) {
    List<Token> tokens = new ArrayList<>();
    List<Token> row = null;
    for (Token next : written) {
      Token token =
          next.inside().isEmpty()
              ? next
              : Token.group(next.kind(), rowsInParentheses(next.inside()), next.offset());
      if (row == null) {
        tokens.add(token);
        row = token.is("VALUES") ? new ArrayList<>() : null;
      } else if (token.is(",") || token.endsBranch()) {
        tokens.addAll(enclosed(row));
        tokens.add(token);
        row = token.is(",") ? new ArrayList<>() : null;
      } else {
        row.add(token);
      }
    }
    tokens.addAll(row == null ? List.of() : enclosed(row));
    return tokens;
  }

  /** The engine takes {@code (ROW(x))} for one value, whose type need not be known here. */
  private static List<Token> enclosed(List<Token> row) {
    if (row.isEmpty()) {
      return row;
    }
    Token last = row.get(row.size() - 1);
    boolean several = last.inside().stream().anyMatch(token -> token.is(","));
    boolean listed = row.size() == 1 || (row.size() == 2 && row.get(0).is("ROW") && several);
    return List.of(
        listed && last.is(Kind.PARENS) && !last.isQuery()
            ? last
            : Token.group(Kind.PARENS, row, row.get(0).offset()));
  }

  /** Under EXISTS, {@code SELECT FROM} is {@code SELECT 1 FROM}. */
  static Tokens withSelectItem(Tokens query) {
    if (!query.peek().is("SELECT") || !query.peek(1).is("FROM")) {
      return query;
    }
    List<Token> tokens = new ArrayList<>(query.rest());
    tokens.add(1, Token.of(Kind.NUMBER, "1", query.peek(1).offset()));
    return query.over(tokens);
  }

  /** The length of the {@code x} in a coming {@code x.f(…)}, which may end in such calls; or 0. */
  static int receiverLength(Tokens in) {
    int length = 0;
    for (int i = 1; ; i++) {
      if (in.peek(i).is(".") && in.peek(i + 1).isName()) {
        length = in.peek(i + 2).is(Kind.PARENS) ? i : length;
        i++;
      } else if (!in.peek(i).is(Kind.BRACKETS)
          && !(in.peek(i).is(Kind.PARENS) && in.peek(i - 1).isName())) {
        return length;
      }
    }
  }

  private static List<Token> lambdaCall(
      String function, List<Token> list, List<Token> parameters, List<Token> body, Token place) {
    List<Token> arguments = new ArrayList<>(list);
    arguments.add(symbol(",", place));
    arguments.add(Token.group(Kind.PARENS, parameters, place.offset()));
    arguments.add(symbol("->", place));
    arguments.addAll(body);
    return List.of(word(function, place), Token.group(Kind.PARENS, arguments, place.offset()));
  }

  /** Swaps the clause that starts {@code here} with the next, if that starts with {@code word}. */
  private static boolean moveNextClauseHere(List<Token> tokens, int here, String word) {
    int next = endOfClause(tokens, here);
    if (next == tokens.size() || !tokens.get(next).is(word)) {
      return false;
    }
    Collections.rotate(tokens.subList(here, endOfClause(tokens, next)), here - next);
    return true;
  }

  private static int endOfClause(List<Token> tokens, int start) {
    int end = start + 1;
    while (end < tokens.size() && !startsClause(tokens, end)) {
      end++;
    }
    return end;
  }

  private static boolean startsClause(List<Token> tokens, int index) {
    String word = tokens.get(index).key();
    if (!CLAUSES.contains(word) && !SET_OPERATORS.contains(word)) {
      return false;
    }
    String before = index == 0 ? "" : tokens.get(index - 1).key();
    return !BEFORE_NO_CLAUSE.contains(before) && !(before.equals("*") && word.equals("EXCEPT"));
  }

  private static int indexOf(List<Token> tokens, String word, int from) {
    for (int i = from; i < tokens.size(); i++) {
      if (tokens.get(i).is(word)) {
        return i;
      }
    }
    return tokens.size();
  }

  private static Token word(String text, Token place) {
    return Token.of(Kind.WORD, text, place.offset());
  }

  private static Token symbol(String text, Token place) {
    return Token.of(Kind.SYMBOL, text, place.offset());
  }
}
