package warehousecontext.lineage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Finds named things in a text that need not parse. A name counts when all its words are there, in
 * any letter case, so no way of quoting it, even inside a string, can hide it.
 */
final class NamesInText<T> {
  private record Entry<T>(String name, Set<String> words, T thing) {}

  private final Map<String, List<Entry<T>>> byLongestWord = new HashMap<>();
  private final List<Entry<T>> wordless = new ArrayList<>();

  void add(String name, T thing) {
    Entry<T> entry = new Entry<>(name, Set.copyOf(words(name)), thing);
    entry.words.stream()
        .max(Comparator.comparingInt(String::length))
        .map(word -> byLongestWord.computeIfAbsent(word, unused -> new ArrayList<>(1)))
        .orElse(wordless)
        .add(entry);
  }

  /** What {@code text}, whose {@link #words} these are, names. */
  List<T> in(String text, Set<String> words) {
    List<T> found = new ArrayList<>();
    for (String word : words) {
      for (Entry<T> entry : byLongestWord.getOrDefault(word, List.of())) {
        if (words.containsAll(entry.words)) {
          found.add(entry.thing);
        }
      }
    }
    wordless.stream().filter(e -> text.contains(e.name)).forEach(e -> found.add(e.thing));
    return found;
  }

  static Set<String> words(String text) {
    Set<String> words = new LinkedHashSet<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length()
          || !(Character.isLetterOrDigit(text.charAt(i)) || text.charAt(i) == '_')) {
        if (i > start) {
          words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = i + 1;
      }
    }
    return words;
  }
}
