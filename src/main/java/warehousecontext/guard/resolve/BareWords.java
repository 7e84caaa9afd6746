package warehousecontext.guard.resolve;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Vocabulary;

/**
 * Keeps a column from answering for one of the dialect's own words. SQLite reads {@code TRUE}, and
 * Oracle {@code CURRENT_DATE}, as a column if there is one so named, even a PII or hidden one.
 */
final class BareWords {
  private final Vocabulary shadowable;
  private final Set<String> used = new HashSet<>();

  BareWords(Dialect dialect) {
    this.shadowable = dialect.words(Dialect.Words.SHADOWABLE);
  }

  /** Whether a column that the guard names must not be given this name. */
  boolean isShadowable(String name) {
    return shadowable.contains(name.toUpperCase(Locale.ROOT));
  }

  /** Notes printed text that may end in such a word, as {@code IS TRUE} does. */
  void note(String text) {
    String last = text.substring(text.lastIndexOf(' ') + 1).toUpperCase(Locale.ROOT);
    if (shadowable.contains(last)) {
      used.add(last);
    }
  }

  /** A stored column cannot be printed under another name. */
  void refuseIfShadowedIn(List<Table> tables) {
    for (String word : used) {
      for (Table table : tables) {
        if (table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(word))) {
          throw new Refusal(
              Refusal.Code.AMBIGUOUS,
              "The warehouse could take %s for a column of %s. Write it in another way."
                  .formatted(word, table.name().name()));
        }
      }
    }
  }
}
