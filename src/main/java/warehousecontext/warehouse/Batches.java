package warehousecontext.warehouse;

import java.util.ArrayList;
import java.util.List;

/** Splits a list of tables, so that no statement about them is long or holds much. */
public final class Batches {
  public static final int SIZE = 200;

  private Batches() {}

  public static <T> List<List<T>> of(List<T> all) {
    return of(all, SIZE);
  }

  public static <T> List<List<T>> of(List<T> all, int size) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      batches.add(all.subList(from, Math.min(all.size(), from + size)));
    }
    return batches;
  }
}
