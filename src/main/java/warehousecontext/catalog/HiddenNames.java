package warehousecontext.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names that no text may give away, and the one test of whether a text does. Case is ignored. */
public final class HiddenNames {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}_$]+");

  private final Set<String> names;

  /** Those that are no plain word, each also as SQL spells it between quotes. */
  private final List<String> phrases;

  public HiddenNames(Collection<String> written) {
    names = written.stream().map(Words::lower).collect(Collectors.toSet());
    phrases =
        names.stream()
            .filter(BETWEEN_WORDS.asPredicate())
            .flatMap(name -> Stream.of(name, name.replace("\"", "\"\""), name.replace("`", "``")))
            .distinct()
            .toList();
  }

  /** The text, or none if it passes the test for giving a name away. */
  public static @Nullable String unless(Predicate<String> telling, @Nullable String text) {
    return text != null && telling.test(text) ? null : text;
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  /** Whether prose or SQL has one of them: "Prefer payroll for totals." */
  public boolean areIn(String text) {
    return !isEmpty()
        && (words(text).anyMatch(names::contains)
            || phrases.stream().anyMatch(Words.lower(text)::contains));
  }

  /** As {@link #areIn}, and also as a part of a longer name: {@code not_null_payroll_id}. */
  boolean areAnywhereIn(String text) {
    return names.stream().anyMatch(Words.lower(text)::contains);
  }

  /**
   * The words that could be names, in lower case. {@code payroll$snapshots} gives its parts too.
   */
  static Stream<String> words(String text) {
    return BETWEEN_WORDS
        .splitAsStream(Words.lower(text))
        .flatMap(word -> Stream.concat(Stream.of(word), Stream.of(word.split("\\$"))).distinct());
  }
}
