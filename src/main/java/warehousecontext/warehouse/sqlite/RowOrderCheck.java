package warehousecontext.warehouse.sqlite;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.warehouse.OrderedViews;
import warehousecontext.warehouse.process.Row;
import warehousecontext.warehouse.process.Session;

/** Closes the ways from PII to row order that a hint on a table or a sort on a view leaves open. */
final class RowOrderCheck {
  /** From this column on, an automatic index takes in every column if it needs any. */
  private static final int TRACKED_COLUMNS = 63;

  /** The column of a query plan that describes a step. */
  private static final int DETAIL = 3;

  private final OrderedViews views = new OrderedViews();

  void learn(Metadata metadata) {
    views.learn(metadata);
  }

  void secure(GuardedQuery query, Session session) throws SQLException {
    List<Table> read = views.readBy(query);
    boolean readsUnnamedColumns =
        read.stream().anyMatch(table -> table.isView() || table.columns().size() > TRACKED_COLUMNS);
    if (query.orderRisks().handlesPii() || (readsUnnamedColumns && query.readsPiiTable())) {
      // An index made for one join is sorted by every column that the query or its views read.
      session.ask("PRAGMA automatic_index = OFF");
    }
    Set<String> indexes = query.orderRisks().indexes().keySet();
    if (views.atRisk(query)) {
      List<Row> steps = session.ask("EXPLAIN QUERY PLAN " + query.sql());
      if (steps.stream().anyMatch(step -> usesAny(step.text(DETAIL) + " ", indexes))) {
        throw OrderedViews.refusal();
      }
    }
  }

  private static boolean usesAny(String step, Set<String> indexes) {
    return indexes.stream().anyMatch(index -> step.contains(" INDEX " + index + " "));
  }
}
