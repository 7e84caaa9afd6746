package warehousecontext.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Splits names and prose into words: at punctuation, changes of case, and the edges of numbers. */
public final class Words {
  /** Words that tell a table's layer, not its subject. */
  public static final Set<String> LAYERS =
      Set.of("dim", "fct", "fact", "stg", "raw", "tbl", "vw", "int", "mart", "base", "src");

  private Words() {}

  public static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** The words in lower case: {@code customerSSN_2} gives customer, ssn and 2. */
  public static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      boolean separator = i == text.length() || !isWordPart(text.charAt(i));
      if (separator || (i > start && startsWord(text, i))) {
        if (i > start) {
          words.add(lower(text.substring(start, i)));
        }
        start = separator ? i + 1 : i;
      }
    }
    return words;
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c)
        || Character.isSurrogate(c)
        || Character.getType(c) == Character.NON_SPACING_MARK
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }

  private static boolean startsWord(String text, int i) {
    char before = text.charAt(i - 1);
    char here = text.charAt(i);
    if (Character.isDigit(before) != Character.isDigit(here) || Character.isIdeographic(here)) {
      return true;
    }
    // A lower-case letter ends an acronym, as in XMLFile, unless it is a plural, as in IDs.
    return Character.isUpperCase(here)
        && (!Character.isUpperCase(before) || (isLower(text, i + 1) && !isPlural(text, i + 1)));
  }

  private static boolean isPlural(String text, int i) {
    return text.charAt(i) == 's' && !isLower(text, i + 1);
  }

  private static boolean isLower(String text, int i) {
    return i < text.length() && Character.isLowerCase(text.charAt(i));
  }
}
