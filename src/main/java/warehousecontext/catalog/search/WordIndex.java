package warehousecontext.catalog.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;

/**
 * Ranks items by the words they share with a search: rare words count for more, and so do words in
 * a name. Unlike BM25 it ignores length and repeats, so that a well-documented table loses nothing
 * and two equal matches tie exactly, which leaves the choice to the order of the items.
 */
final class WordIndex<T> {
  static final int MAX_SEARCH_WORDS = 32;
  private static final double OTHER_PLACES = 0.2;
  private static final double PART_OF_A_WORD = 0.45;
  private static final double WHOLE_NAME = 2;

  /** The share of the best score below which a match is weak. */
  private static final double WEAK = 0.15;

  /** Where in an item a word stands. A part is the name of a column or metric. */
  enum Place {
    NAME(0b0001, 4),
    PART(0b0010, 2),
    DESCRIPTION(0b0100, 2),
    DETAIL(0b1000, 1);

    private final int bit;
    private final double weight;

    Place(int bit, double weight) {
      this.bit = bit;
      this.weight = weight;
    }
  }

  /** Takes one item's text. */
  interface Text {
    void add(Place place, @Nullable String text);
  }

  /** The items that have a stem, in order, each packed with the bits of its places. */
  private static final class Postings {
    private static final int BITS = Place.values().length;
    private int[] packed = new int[1];
    private int size;
    private boolean inNames;

    void add(int item, Place place) {
      if (size == 0 || packed[size - 1] >> BITS != item) {
        packed = size < packed.length ? packed : Arrays.copyOf(packed, size * 2);
        packed[size++] = item << BITS;
      }
      packed[size - 1] |= place.bit;
      inNames |= place == Place.NAME || place == Place.PART;
    }
  }

  private static final double[] WEIGHTS =
      IntStream.range(0, 1 << Postings.BITS).mapToDouble(WordIndex::weight).toArray();

  private final List<T> items;
  private final Map<String, Postings> byStem = new HashMap<>();
  private final List<String> nameStems = new ArrayList<>();

  /**
   * The words of names that stemming changed, each with its stem. The stem of {@code sbdailyprice}
   * has lost the end of {@code price}.
   */
  private final Map<String, String> stemsOfNameWords = new HashMap<>();

  /** A search that spells out a name has its last stem, so it need look at no other names. */
  private final Map<String, List<Name>> namesByLastStem = new HashMap<>();

  /** One of an item's names, as its distinct stems without those of a layer. */
  private record Name(int item, List<String> stems) {}

  WordIndex(List<T> items, BiConsumer<T, Text> textOf, Stemmer stemmer) {
    this.items = items;
    Set<String> names = new HashSet<>();
    for (int i = 0; i < items.size(); i++) {
      int item = i;
      textOf.accept(
          items.get(item),
          (place, text) -> {
            if (text != null) {
              List<String> stems = stemmer.stems(text);
              add(item, place, stems);
              if ((place == Place.NAME || place == Place.PART) && names.add(text)) {
                addSpellings(Words.of(text), stems);
              }
            }
          });
    }
    byStem.forEach(
        (stem, having) -> {
          if (having.inNames && Character.isLetter(stem.charAt(0))) {
            nameStems.add(stem);
          }
        });
  }

  private void add(int item, Place place, List<String> stems) {
    for (String stem : stems) {
      byStem.computeIfAbsent(stem, unused -> new Postings()).add(item, place);
    }
    if (place == Place.NAME) {
      List<String> subject = new ArrayList<>(stems.size());
      for (String stem : stems) {
        if (!Words.LAYERS.contains(stem) && !subject.contains(stem)) {
          subject.add(stem);
        }
      }
      if (!subject.isEmpty()) {
        namesByLastStem
            .computeIfAbsent(subject.get(subject.size() - 1), unused -> new ArrayList<>(1))
            .add(new Name(item, subject));
      }
    }
  }

  private void addSpellings(List<String> words, List<String> stems) {
    for (int i = 0; i < words.size(); i++) {
      if (!words.get(i).equals(stems.get(i))) {
        stemsOfNameWords.put(words.get(i), stems.get(i));
      }
    }
  }

  /** The stems that a search for this text looks for. */
  static List<String> sought(String text) {
    return new Stemmer().telling(text).stream().limit(MAX_SEARCH_WORDS).toList();
  }

  /** The items that have any of the {@link #sought} stems. */
  Ranking<T> search(List<String> stems) {
    return ranked(scores(stems));
  }

  /**
   * As {@link #search}, less the items that have only a stray word of it: none in a name, and under
   * half of them elsewhere.
   */
  Ranking<T> about(List<String> stems) {
    double[] scores = scores(stems);
    double[] inName = new double[items.size()];
    int[] shared = new int[items.size()];
    for (String stem : stems) {
      double[] weights = weights(stem);
      Arrays.setAll(shared, item -> shared[item] + (weights[item] > 0 ? 1 : 0));
      raise(inName, byStem.get(stem), 1, Place.NAME.bit);
    }
    Arrays.setAll(scores, i -> inName[i] > 0 || 2 * shared[i] >= stems.size() ? scores[i] : 0);
    return ranked(scores);
  }

  private double[] scores(List<String> stems) {
    double[] scores = new double[items.size()];
    Map<String, Double> rarity = new HashMap<>();
    for (String stem : stems) {
      double[] weights = weights(stem);
      int having = 0;
      for (double weight : weights) {
        having += weight > 0 ? 1 : 0;
      }
      double rare = Math.log(1 + (items.size() - having + 0.5) / (having + 0.5));
      rarity.put(stem, rare);
      addTo(scores, rare, weights);
    }
    addTo(scores, WHOLE_NAME, wholeNames(rarity));
    return scores;
  }

  private static void addTo(double[] scores, double factor, double[] weights) {
    for (int item = 0; item < scores.length; item++) {
      scores[item] += factor * weights[item];
    }
  }

  /** Positive floats order as their bits do, so one primitive sort ranks by score and then item. */
  private Ranking<T> ranked(double[] scores) {
    long[] keys = new long[scores.length];
    int count = 0;
    for (int item = 0; item < scores.length; item++) {
      if (scores[item] > 0) {
        keys[count++] = ((long) -Float.floatToIntBits((float) scores[item]) << Integer.SIZE) | item;
      }
    }
    Arrays.sort(keys, 0, count);
    List<T> ranked = new ArrayList<>(count);
    int strong = 0;
    for (int i = 0; i < count; i++) {
      ranked.add(items.get((int) keys[i]));
      strong += scores[(int) keys[i]] >= WEAK * scores[(int) keys[0]] ? 1 : 0;
    }
    return new Ranking<>(ranked, strong);
  }

  /** How strongly each item has the stem, whole or, as in {@code sbcustomer}, inside a name. */
  private double[] weights(String stem) {
    double[] weights = new double[items.size()];
    raise(weights, byStem.get(stem), 1, -1);
    for (String known : around(stem)) {
      raise(weights, byStem.get(known), PART_OF_A_WORD, Place.NAME.bit | Place.PART.bit);
    }
    return weights;
  }

  /** The stems of the words of names that hold this stem. Three letters must start the word. */
  private List<String> around(String stem) {
    if (stem.length() < 3) {
      return List.of();
    }
    // The stem of daily is daili.
    String spelt = stem.endsWith("i") ? stem.substring(0, stem.length() - 1) + "y" : stem;
    Predicate<String> holds =
        word ->
            stem.length() == 3
                ? word.startsWith(stem)
                : word.contains(stem) || word.contains(spelt);
    return Stream.concat(
            nameStems.stream().filter(holds),
            stemsOfNameWords.keySet().stream().filter(holds).map(stemsOfNameWords::get))
        .toList();
  }

  private static void raise(double[] weights, @Nullable Postings having, double share, int places) {
    for (int i = 0; having != null && i < having.size; i++) {
      int item = having.packed[i] >> Postings.BITS;
      double weight = WEIGHTS[having.packed[i] & places & (WEIGHTS.length - 1)];
      weights[item] = Math.max(weights[item], share * weight);
    }
  }

  /** For each item, the worth of its best name that the search spells out in full. */
  private double[] wholeNames(Map<String, Double> rarity) {
    double[] best = new double[items.size()];
    for (String stem : rarity.keySet()) {
      for (Name name : namesByLastStem.getOrDefault(stem, List.of())) {
        best[name.item] = Math.max(best[name.item], worth(name.stems, rarity));
      }
    }
    return best;
  }

  private static double worth(List<String> name, Map<String, Double> rarity) {
    double sum = 0;
    for (String stem : name) {
      Double rare = rarity.get(stem);
      if (rare == null) {
        return 0;
      }
      sum += rare;
    }
    return sum;
  }

  /** A word's best place counts in full, and each other place a little. */
  private static double weight(int places) {
    double best = 0;
    double sum = 0;
    for (Place place : Place.values()) {
      if ((places & place.bit) != 0) {
        best = Math.max(best, place.weight);
        sum += place.weight;
      }
    }
    return best + OTHER_PLACES * (sum - best);
  }
}
