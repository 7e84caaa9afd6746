package warehousecontext.guard.parse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warehousecontext.guard.Limit;
import warehousecontext.guard.parse.Token.Kind;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Escapes;
import warehousecontext.sql.Trait;

/** Splits text into tokens by a dialect's rules for strings, names and comments. */
final class Scanner {
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d[\\d_]*+(?:\\.[\\d_]*+)?|\\.\\d[\\d_]*+)(?:[eE][-+]?\\d++)?");
  private static final Pattern OTHER_BASE = Pattern.compile("[XOB][\\p{XDigit}_]+");
  private static final Pattern STRAY_SEPARATOR = Pattern.compile("(?<!\\d)_|_(?!\\d)");
  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");
  private static final List<String> PUNCTUATION = List.of("::", ":=", "=>", "->");
  private static final int LONGEST_SYMBOL = 5;

  private final Source source;
  private final String text;
  private final Dialect dialect;
  private final BitSet inComment = new BitSet(0);
  private int at;

  private Scanner(Source source, Dialect dialect) {
    this.source = source;
    this.text = source.text();
    this.dialect = dialect;
  }

  static List<Token> scan(Source source, Dialect dialect) {
    Scanner scanner = new Scanner(source, dialect);
    List<Token> tokens = scanner.sequence(0);
    if (scanner.at < source.text().length()) {
      throw source.syntaxError(scanner.at, "This bracket closes nothing.");
    }
    return tokens;
  }

  static String withoutComments(Source source, Dialect dialect) {
    Scanner scanner = new Scanner(source, dialect);
    scanner.sequence(0);
    StringBuilder rest = new StringBuilder();
    for (int i = 0; i < scanner.text.length(); i++) {
      if (!scanner.inComment.get(i)) {
        rest.append(scanner.text.charAt(i));
      } else if (!scanner.inComment.get(i + 1)) {
        rest.append(' ');
      }
    }
    return rest.toString();
  }

  /** Whether drivers pass this text on whole: it has no NUL and no half of a surrogate pair. */
  static boolean isSendable(String text) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (c == 0 || Character.getType(c) == Character.SURROGATE) {
        return false;
      }
      i += Character.charCount(c);
    }
    return true;
  }

  /** The tokens up to a closing bracket or the end. */
  private List<Token> sequence(int depth) {
    Limit.NESTING.check(depth);
    List<Token> tokens = new ArrayList<>();
    for (skipBlanks(); at < text.length() && ")]}".indexOf(peek(0)) < 0; skipBlanks()) {
      tokens.add(token(depth));
    }
    return tokens;
  }

  private Token token(int depth) {
    char c = peek(0);
    if (c == '\'' || (c == '"' && dialect.has(Trait.DOUBLE_QUOTED_STRINGS))) {
      return string(at, dialect.escapes());
    }
    if (c == '"' || (c == '`' && dialect.has(Trait.BACKTICK_NAMES))) {
      return quotedName(c);
    }
    if (c == '[' && dialect.has(Trait.BRACKET_NAMES)) {
      return quotedName(']');
    }
    if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      return number();
    }
    if (c != '$' && isWordPart(c)) {
      return word();
    }
    return switch (c) {
      case '(' -> group(Kind.PARENS, ')', depth);
      case '[' -> group(Kind.BRACKETS, ']', depth);
      case '{' -> group(Kind.BRACES, '}', depth);
      case '$' -> dollarString();
      default -> symbol();
    };
  }

  private Token group(Kind kind, char close, int depth) {
    int start = at++;
    List<Token> inside = sequence(depth + 1);
    if (peek(0) != close) {
      throw source.syntaxError(start, "This bracket needs a closing " + close + ".");
    }
    at++;
    return Token.group(kind, inside, start);
  }

  private Token word() {
    int start = at;
    String word = wordRest();
    if (word.equalsIgnoreCase("e") && peek(0) == '\'' && dialect.has(Trait.ESCAPE_STRINGS)) {
      return string(start, Escapes.E_STRING);
    }
    if (word.equalsIgnoreCase("u")
        && text.startsWith("&'", at)
        && dialect.has(Trait.UNICODE_STRINGS)) {
      at++;
      return string(start, Escapes.UNICODE);
    }
    if (word.equalsIgnoreCase("r")
        && "'\"".indexOf(peek(0)) >= 0
        && dialect.has(Trait.RAW_STRINGS)) {
      return rawString(start, String.valueOf(peek(0)));
    }
    if (word.equalsIgnoreCase("q") && peek(0) == '\'' && dialect.has(Trait.CHOSEN_QUOTES)) {
      int bracket = "([{<".indexOf(peek(1));
      return rawString(start, (bracket < 0 ? peek(1) : ")]}>".charAt(bracket)) + "'");
    }
    return checked(Kind.WORD, word, start);
  }

  private String wordRest() {
    int start = at;
    while (isWordPart(peek(0))) {
      at++;
    }
    return text.substring(start, at);
  }

  private Token number() {
    int start = at;
    String digits = match(NUMBER);
    at += digits.length();
    String suffix = wordRest().toUpperCase(Locale.ROOT);
    boolean separatorsFit =
        digits.indexOf('_') < 0
            || (dialect.has(Trait.DIGIT_SEPARATORS) && !STRAY_SEPARATOR.matcher(digits).find());
    if (digits.equals("0") && OTHER_BASE.matcher(suffix).matches()) {
      throw Unsupported.of("A number in another base", "Write it in plain decimal digits.");
    }
    if (!separatorsFit
        || !(suffix.isEmpty() || dialect.words(Words.NUMBER_SUFFIXES).contains(suffix))) {
      throw source.syntaxError(
          start, "Write a number in plain decimal digits, and quote a name that starts with one.");
    }
    return Token.of(Kind.NUMBER, digits.replace("_", "") + suffix, start);
  }

  private Token string(int start, Escapes escapes) {
    char quote = peek(0);
    String body = delimited(quote, escapes != Escapes.NONE);
    String advice =
        escapes == Escapes.SPARK
            ? "Write a quote inside a string as \\" + quote + "; runtimes differ on a doubled one."
            : "Write the character itself in place of its numeric escape.";
    String value =
        escapes
            .decode(body, quote)
            .orElseThrow(() -> Unsupported.of("This escape in a string", advice));
    return checked(Kind.STRING, value, start);
  }

  private Token quotedName(char close) {
    int start = at;
    String name = delimited(close, false).replace("" + close + close, "" + close);
    if (name.isEmpty()) {
      throw source.syntaxError(start, "A quoted name cannot be empty. Strings take single quotes.");
    }
    return checked(Kind.QUOTED, name, start);
  }

  /** What stands between the opening mark here and {@code close}, which doubling escapes. */
  private String delimited(char close, boolean backslashes) {
    int start = at++;
    while (at < text.length()) {
      if (peek(0) == close && peek(1) != close) {
        return text.substring(start + 1, at++);
      }
      at += peek(0) == close || (backslashes && peek(0) == '\\') ? 2 : 1;
    }
    throw source.syntaxError(start, "This quote is never closed.");
  }

  private Token dollarString() {
    String tag = match(DOLLAR_TAG);
    Trait needed = tag.equals("$$") ? Trait.DOLLAR_STRINGS : Trait.TAGGED_DOLLAR_STRINGS;
    return tag.isEmpty() || !dialect.has(needed) ? symbol() : rawString(at, tag);
  }

  /** The text up to {@code delimiter}, after an opening mark of the same length. */
  private Token rawString(int start, String delimiter) {
    int from = at + delimiter.length();
    int end = text.indexOf(delimiter, from);
    if (end < 0) {
      throw source.syntaxError(start, "This string is never closed.");
    }
    at = end + delimiter.length();
    return checked(Kind.STRING, text.substring(from, end), start);
  }

  /** Drivers cut text at a NUL and replace half a surrogate pair, so neither would arrive. */
  private Token checked(Kind kind, String value, int start) {
    if (!isSendable(value)) {
      throw source.syntaxError(start, "Remove the NUL or broken character from this text.");
    }
    return Token.of(kind, value, start);
  }

  private Token symbol() {
    int start = at;
    int length = Math.min(LONGEST_SYMBOL, text.length() - start);
    while (length > 1 && !isSymbol(text.substring(start, start + length))) {
      length--;
    }
    at += length;
    return Token.of(Kind.SYMBOL, text.substring(start, at), start);
  }

  private boolean isSymbol(String candidate) {
    return PUNCTUATION.contains(candidate)
        || dialect.words(Words.INFIX_OPERATORS).contains(candidate)
        || dialect.words(Words.PREFIX_OPERATORS).contains(candidate);
  }

  private void skipBlanks() {
    while (at < text.length()) {
      int start = at;
      if (isBlank(peek(0))) {
        at++;
      } else if (text.startsWith("/*", at)) {
        skipBlockComment();
        inComment.set(start, at);
      } else if (atLineComment()) {
        while (at < text.length() && peek(0) != '\n' && peek(0) != '\r') {
          at++;
        }
        inComment.set(start, at);
      } else {
        return;
      }
    }
  }

  private boolean atLineComment() {
    if (dialect.has(Trait.MYSQL_COMMENTS)) {
      return peek(0) == '#' || (text.startsWith("--", at) && peek(2) <= ' ');
    }
    return text.startsWith("--", at)
        || (text.startsWith("//", at) && dialect.has(Trait.SLASH_COMMENTS));
  }

  private void skipBlockComment() {
    int start = at;
    boolean executable = text.startsWith("/*!", at) || text.startsWith("/*M!", at);
    if (executable && dialect.has(Trait.MYSQL_COMMENTS)) {
      throw source.syntaxError(start, "Executable comments are not run. Write the SQL itself.");
    }
    at += 2;
    for (int open = 1; open > 0; ) {
      if (at >= text.length()) {
        throw source.syntaxError(start, "This comment is never closed.");
      } else if (text.startsWith("*/", at)) {
        open--;
        at += 2;
      } else if (text.startsWith("/*", at) && dialect.has(Trait.NESTED_COMMENTS)) {
        open++;
        at += 2;
      } else {
        at++;
      }
    }
  }

  private String match(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    return matcher.lookingAt() ? matcher.group() : "";
  }

  private char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return c > 127 ? !isBlank(c) : Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
  }
}
