package warehousecontext.guard.grain;

import java.util.List;
import java.util.Set;
import warehousecontext.guard.grain.JoinGraph.Slot;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/** Tells the values that some of a SELECT's group keys decide, going by its tables' keys. */
public final class DecidedValues {
  private final JoinReader joins;
  private final JoinGraph.Fixed fixed;

  public DecidedValues(Analysis analysis, Query.Select select, List<Expr> keys) {
    this.joins = new JoinReader(analysis, select, new Effort());
    this.fixed = joins.graph.fixGroup(joins.groupSlots(keys));
  }

  /** Whether each table that {@code value} reads is down to one row in a group. */
  public boolean decides(Expr value) {
    Set<Slot> read = joins.slots(value);
    return !read.isEmpty() && read.stream().allMatch(slot -> fixed.hasOneRowOf(slot.node()));
  }
}
