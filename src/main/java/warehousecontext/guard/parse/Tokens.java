package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Vocabulary;

/** A cursor over the tokens at one level of brackets. Past the last it yields an END token. */
final class Tokens {
  private final Source source;
  private final List<Token> tokens;
  private final Token end;
  private int at;

  Tokens(Source source, List<Token> tokens, int endOffset) {
    this.source = source;
    this.tokens = tokens;
    this.end = Token.of(Kind.END, "", endOffset);
  }

  /** A cursor over what is inside a pair of brackets. */
  Tokens inside(Token group) {
    return new Tokens(source, group.inside(), group.offset());
  }

  /** A cursor over other tokens that stand in for these. */
  Tokens over(List<Token> others) {
    return new Tokens(source, others, end.offset());
  }

  /** A cursor over these words, and then what is left here. */
  Tokens after(String... words) {
    List<Token> all = new ArrayList<>();
    for (String word : words) {
      all.add(Token.of(Dialect.isPlain(word) ? Kind.WORD : Kind.SYMBOL, word, peek().offset()));
    }
    all.addAll(rest());
    return over(all);
  }

  /** Takes the next tokens, as a cursor of their own. */
  Tokens first(int count) {
    Tokens first = over(rest().subList(0, count));
    at += count;
    return first;
  }

  boolean more() {
    return at < tokens.size();
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    int index = at + ahead;
    return index >= 0 && index < tokens.size() ? tokens.get(index) : end;
  }

  Token next() {
    Token token = peek();
    at++;
    return token;
  }

  void skip(int count) {
    at += count;
  }

  List<Token> rest() {
    return tokens.subList(Math.min(at, tokens.size()), tokens.size());
  }

  /** Takes these words or symbols if all of them come next. */
  boolean take(String... keys) {
    for (int i = 0; i < keys.length; i++) {
      if (!peek(i).is(keys[i])) {
        return false;
      }
    }
    at += keys.length;
    return true;
  }

  /** Takes the longest phrase of the vocabulary that comes next. */
  @Nullable String take(Vocabulary vocabulary) {
    String phrase = phrase(vocabulary);
    if (phrase != null) {
      at += phrase.split(" ").length;
    }
    return phrase;
  }

  /** The longest phrase of the vocabulary that comes next. */
  @Nullable String phrase(Vocabulary vocabulary) {
    String longest = null;
    String words = peek().key();
    for (int ahead = 1; ; ahead++) {
      if (vocabulary.contains(words)) {
        longest = words;
      }
      if (!vocabulary.continues(words)) {
        return longest;
      }
      words += " " + peek(ahead).key();
    }
  }

  void expect(String key) {
    if (!take(key)) {
      throw error("Expected " + key + ".");
    }
  }

  void expectEnd() {
    if (more()) {
      throw unexpected();
    }
  }

  Tokens parens() {
    if (!peek().is(Kind.PARENS)) {
      throw error("Expected an opening parenthesis.");
    }
    return inside(next());
  }

  /** Whether a lone name in double quotes comes next. */
  boolean atDoubleQuotes() {
    return peek().is(Kind.QUOTED)
        && source.text().startsWith("\"", peek().offset())
        && !peek(1).is(".")
        && !peek(1).is(Kind.PARENS);
  }

  Identifier name() {
    if (!peek().isName()) {
      throw error("Expected a name.");
    }
    return next().identifier();
  }

  /** Takes names joined by dots. */
  List<Identifier> path() {
    List<Identifier> path = new ArrayList<>(List.of(name()));
    while (peek().is(".") && peek(1).isName()) {
      skip(1);
      path.add(name());
    }
    return path;
  }

  /** Takes the names in the parentheses that come next. */
  List<Identifier> names() {
    Tokens inside = parens();
    return inside.more() ? inside.each(Tokens::name) : List.of(inside.name());
  }

  /** Takes one entry, and one more after each comma. */
  <T> List<T> list(Function<Tokens, T> entry) {
    List<T> entries = new ArrayList<>();
    do {
      entries.add(entry.apply(this));
    } while (take(","));
    return entries;
  }

  /** Reads all that is left as one thing. */
  <T> T whole(Function<Tokens, T> reader) {
    T read = reader.apply(this);
    expectEnd();
    return read;
  }

  /** Reads all that is left as things with commas between. */
  <T> List<T> each(Function<Tokens, T> reader) {
    List<T> all = new ArrayList<>();
    for (Tokens part : split()) {
      all.add(part.whole(reader));
    }
    return all;
  }

  /** Takes all that is left, as the parts between commas. A trailing comma is let pass. */
  List<Tokens> split() {
    List<Tokens> parts = new ArrayList<>();
    while (more()) {
      int start = at;
      while (more() && !peek().is(",")) {
        at++;
      }
      parts.add(new Tokens(source, tokens.subList(start, at), next().offset()));
    }
    return parts;
  }

  /** The refusal of the next token: with a rewrite if it is part of a known construct. */
  Refusal error(String advice) {
    String words = peek().is("`") ? "Names take double quotes here, not backticks." : advice;
    return RefusedConstructs.around(this)
        .orElseGet(() -> source.syntaxError(peek().offset(), words));
  }

  /** The refusal of the next token, which fits nowhere. */
  Refusal unexpected() {
    return error(
        more()
            ? "Look for a missing comma or operator; quote a name that is a keyword."
            : "Something is missing before the end of this part.");
  }
}
