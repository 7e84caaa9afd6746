package warehousecontext.context.probe;

import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warehousecontext.context.reply.Text;
import warehousecontext.sql.Spelling;

/** A text that somebody looks for, and how near other spellings are to it. */
final class Wanted {
  /** Comparing takes time by the square of a text's length. */
  private static final int LONGEST = 100;

  private static final double NEAR = 0.5;
  private static final Pattern ACCENTS = Pattern.compile("\\p{Mn}+");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Set<String> FILLERS = Set.of("of", "the", "and");

  private final String text;
  private final List<String> words;
  private final String letters;

  Wanted(String text) {
    this.text = text;
    this.words = words(text);
    this.letters = String.join("", words);
  }

  int length() {
    return text.length();
  }

  /** Whether a collation could call them equal: they differ only in case, accents or spacing. */
  boolean passesFor(String other) {
    return letters.equals(String.join("", words(other)));
  }

  /** From 0 for a text that has nothing to do with this one, to 1 for the very same. */
  double nearness(String other) {
    if (other.equals(text)) {
      return 1;
    }
    List<String> otherWords = words(other);
    String otherLetters = String.join("", otherWords);
    int shorter = Math.min(letters.length(), otherLetters.length());
    int longer = Math.max(letters.length(), otherLetters.length());
    if (shorter == 0) {
      return 0;
    }
    double nearness = 1 - (double) Spelling.edits(letters, otherLetters, longer) / longer;
    if (isPartOf(words, otherWords) || isPartOf(otherWords, words)) {
      nearness = Math.max(nearness, 0.7 + 0.25 * shorter / longer);
    } else if (abbreviates(letters, otherWords) || abbreviates(otherLetters, words)) {
      nearness = Math.max(nearness, 0.7);
    } else if (words.stream().anyMatch(word -> word.length() > 3 && otherLetters.contains(word))) {
      nearness = Math.max(nearness, NEAR);
    }
    return nearness < NEAR ? 0 : 0.99 * nearness;
  }

  /** Short runs of its letters and digits, most of which a near spelling also has. */
  List<String> fragments(int most) {
    Set<String> all = new LinkedHashSet<>();
    for (String word : words) {
      int[] points = word.codePoints().toArray();
      int size = Math.min(3, points.length);
      for (int i = 0; i + size <= points.length; i++) {
        all.add(new String(points, i, size));
      }
    }
    List<String> runs = List.copyOf(all);
    int count = Math.min(most, runs.size());
    return IntStream.range(0, count).mapToObj(i -> runs.get(i * runs.size() / count)).toList();
  }

  /** One or two letters are part of too much, unless they are a word of it. */
  private static boolean isPartOf(List<String> part, List<String> whole) {
    String joined = String.join("", part);
    return whole.containsAll(part)
        || (joined.length() > 2 && String.join("", whole).contains(joined));
  }

  /** As US does United States, and United States of America. */
  private static boolean abbreviates(String brief, List<String> full) {
    String initials =
        full.stream()
            .filter(word -> !FILLERS.contains(word))
            .map(word -> word.substring(0, 1))
            .collect(Collectors.joining());
    return brief.length() > 1
        && initials.length() > 1
        && Math.abs(brief.length() - initials.length()) <= 1
        && (initials.startsWith(brief) || brief.startsWith(initials));
  }

  private static List<String> words(String text) {
    String split = Normalizer.normalize(Text.cut(text, LONGEST), Normalizer.Form.NFKD);
    String plain = Normalizer.normalize(ACCENTS.matcher(split).replaceAll(""), Normalizer.Form.NFC);
    return Stream.of(BETWEEN_WORDS.split(plain.toLowerCase(Locale.ROOT).replace("ß", "ss")))
        .filter(word -> !word.isEmpty())
        .toList();
  }
}
