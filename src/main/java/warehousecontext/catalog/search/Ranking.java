package warehousecontext.catalog.search;

import java.util.List;

/**
 * What a search has found, best first.
 *
 * @param strong how many of them lead the weak matches, which score far below the best
 */
public record Ranking<T>(List<T> all, int strong) {
  public List<T> withoutWeak() {
    return all.subList(0, strong);
  }
}
