package warehousecontext.guard.grain;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.KeyNames;
import warehousecontext.catalog.Table;
import warehousecontext.sql.TableName;

/** Makes each table's {@link KeyGuess} when a query first needs it, from visible names alone. */
final class KeyGuesser {
  private final Catalog catalog;
  private final Map<TableName, KeyGuess> guesses = new HashMap<>();
  private @Nullable KeyNames names;

  KeyGuesser(Catalog catalog) {
    this.catalog = catalog;
  }

  /** None for a view of visible tables: their names and its SQL tell more than its own names. */
  synchronized Optional<KeyGuess> guess(Table table, @Nullable Inside inside) {
    if (!catalog.isVisible(table)
        || (inside != null && inside.analysis().tables().stream().anyMatch(catalog::isVisible))) {
      return Optional.empty();
    }
    return Optional.of(
        guesses.computeIfAbsent(table.name(), name -> KeyGuess.of(catalog.whole(table), names())));
  }

  private KeyNames names() {
    if (names == null) {
      names = new KeyNames(catalog.tables());
    }
    return names;
  }
}
