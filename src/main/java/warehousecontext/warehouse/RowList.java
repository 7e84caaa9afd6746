package warehousecontext.warehouse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of an answer in memory. */
public final class RowList implements RowSink {
  private final List<List<@Nullable Object>> values = new ArrayList<>();

  @Override
  public void restart() {
    values.clear();
  }

  @Override
  public void add(List<@Nullable Object> row) {
    values.add(row);
  }

  /** The answer, once its query has ended with this tally. */
  public Rows rows(Tally tally) {
    return new Rows(
        values,
        Rows.listBytes(tally.rows(), tally.rowBytes()),
        tally.truncated(),
        tally.firstCutRow(),
        tally.firstRedactedRow());
  }
}
