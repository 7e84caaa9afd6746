package warehousecontext.catalog;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of the tables and columns that a role may not see, to be found in free text. */
public final class HiddenNames {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}_]+");

  private final Set<String> names;
  private final List<String> ofSeveralWords;

  /** The names are in lower case. */
  public HiddenNames(Set<String> names) {
    this.names = names;
    this.ofSeveralWords = names.stream().filter(BETWEEN_WORDS.asPredicate()).toList();
  }

  /**
   * Takes from a draft the text that has one of these names, unless something visible shares it.
   * That text was written for those who see all: "Prefer payroll for totals."
   */
  static void keepFromRole(Collection<String> written, Draft draft) {
    Set<String> names =
        written.stream().map(Words::lower).collect(Collectors.toCollection(HashSet::new));
    for (Table table : draft.tables()) {
      if (draft.isVisible(table)) {
        names.remove(Words.lower(table.name().name()));
        table.visibleColumns().forEach(column -> names.remove(Words.lower(column.name())));
      }
    }
    if (!names.isEmpty()) {
      draft.namesKeptFromRole.addAll(names);
      draft.dropText(new HiddenNames(names)::areIn);
    }
  }

  public boolean areIn(String text) {
    String lower = Words.lower(text);
    return BETWEEN_WORDS.splitAsStream(lower).anyMatch(names::contains)
        || ofSeveralWords.stream().anyMatch(lower::contains);
  }
}
