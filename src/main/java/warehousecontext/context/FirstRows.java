package warehousecontext.context;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warehousecontext.context.reply.Json;
import warehousecontext.warehouse.RowList;
import warehousecontext.warehouse.RowSink;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Tally;

/** Passes an export's rows on, and keeps about an answer's worth for the warnings to judge. */
final class FirstRows implements RowSink {
  private final RowSink next;
  private final int maxBytes;
  private final RowList kept = new RowList();
  private int count;
  private long bytes;

  FirstRows(RowSink next, int maxBytes) {
    this.next = next;
    this.maxBytes = maxBytes;
  }

  @Override
  public void restart() {
    next.restart();
    kept.restart();
    count = 0;
    bytes = 0;
  }

  @Override
  public void add(List<@Nullable Object> row) {
    next.add(row);
    if (bytes < maxBytes) {
      kept.add(row);
      count++;
      bytes += Json.size(row);
    }
  }

  /** The start of an export that has ended with this tally. */
  Rows of(Tally all) {
    boolean more = all.truncated() || count < all.rows();
    return kept.rows(new Tally(count, bytes, more, -1, all.firstRedactedRow()));
  }
}
