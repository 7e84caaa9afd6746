package warehousecontext.catalog.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.tartarus.snowball.ext.EnglishStemmer;
import warehousecontext.catalog.Words;

/** Turns text into English stems without accents. It remembers them, so it suits one thread. */
final class Stemmer {
  /** What questions are made of, whatever they ask about. */
  private static final Set<String> FILLER =
      Set.copyOf(
          Words.of(
              """
              a all an and any are as at be been but by can did do does each for from give had has
              have how i if in into is it its many me much my no not of on or our per s show such
              than that the their them then there these they this those to was we were what when
              where which who whose will with
              """));

  /** Names recur in table after table; longer texts seldom do. */
  private static final int LONGEST_REMEMBERED = 80;

  private final Map<String, List<String>> knownTexts = new HashMap<>();
  private final EnglishStemmer english = new EnglishStemmer();
  private final Map<String, String> known = new HashMap<>();

  List<String> stems(String text) {
    return text.length() > LONGEST_REMEMBERED
        ? split(text)
        : knownTexts.computeIfAbsent(text, this::split);
  }

  private List<String> split(String text) {
    List<String> words = new ArrayList<>(Words.of(text));
    words.replaceAll(word -> known.computeIfAbsent(word, this::stem));
    return words;
  }

  /** A search's distinct stems, without filler words unless it has no others. */
  List<String> telling(String text) {
    List<String> words = Words.of(text);
    List<String> telling = words.stream().filter(word -> !FILLER.contains(word)).toList();
    return (telling.isEmpty() ? words : telling).stream().map(this::stem).distinct().toList();
  }

  private String stem(String word) {
    char[] folded = new char[word.length() * 4];
    english.setCurrent(
        folded, ASCIIFoldingFilter.foldToASCII(word.toCharArray(), 0, folded, 0, word.length()));
    english.stem();
    return english.getCurrent();
  }
}
