package warehousecontext.context.reply;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The bytes of JSON that are left in a reply. */
public final class ReplySpace {
  /**
   * Replies stay under 8,000 bytes, since VS Code moves a larger one to a file. The difference pays
   * for {@code next_offset} and the keys of the lists being filled.
   */
  private static final int REPLY_BYTES = 7_850;

  private int left;

  public ReplySpace(int bytes) {
    this.left = bytes;
  }

  /** What is left of a context tool's reply once it holds this much. */
  public static ReplySpace after(Object reply) {
    return new ReplySpace(REPLY_BYTES - Json.size(reply));
  }

  /** Spends the bytes of one more item of a list, if they are there. */
  public boolean admits(Object item) {
    int cost = (item instanceof String text ? Text.size(text) : Json.size(item)) + 1;
    if (cost > left) {
      return false;
    }
    left -= cost;
    return true;
  }

  /** The first items that fit. */
  public <T> List<T> prefix(List<T> items) {
    int count = 0;
    while (count < items.size() && admits(items.get(count))) {
      count++;
    }
    return List.copyOf(items.subList(0, count));
  }

  /** The items from one index up to another that fit, but at least one, so that paging ends. */
  public <T> List<T> page(int from, int to, IntFunction<T> itemAt) {
    List<T> page = new ArrayList<>();
    for (int i = from; i < to; i++) {
      T item = itemAt.apply(i);
      if (!admits(item)) {
        return page.isEmpty() ? List.of(item) : page;
      }
      page.add(item);
    }
    return page;
  }
}
