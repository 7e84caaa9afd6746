package warehousecontext.guard.order;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.guard.privacy.PiiUse;
import warehousecontext.guard.privacy.Use;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Access;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/**
 * Plans how to keep PII out of the order of rows. Even {@code SELECT id FROM people} can be
 * answered from an index on the email, and so in the order of the emails.
 *
 * <p>A statement that cannot show the order in which its rows were read is left alone. Any other is
 * given {@link TieBreaks} or kept from those indexes by {@link Detours}, whichever costs less. Any
 * thread may ask.
 */
public final class RowOrder {

  /** From this column on, SQLite's automatic index takes in every column if it needs any. */
  private static final int TRACKED_COLUMNS = 63;

  private final Catalog catalog;
  private final Dialect dialect;
  private final Views views;

  public RowOrder(Catalog catalog) {
    this.catalog = catalog;
    this.dialect = catalog.dialect();
    this.views = new Views(catalog);
  }

  /** The plan for a statement that has passed the PII check. */
  public OrderPlan plan(Analysis analysis, List<PiiUse> uses) {
    if (!analysis.readsSensitiveTable()) {
      return OrderPlan.free(analysis.query());
    }
    if (!MatchedTies.areNeeded(analysis, uses)) {
      return againstIndexes(analysis, uses, () -> TieBreaks.forStatement(analysis, views));
    }
    // TieBreaks would sort by the group keys, and so by the matched columns.
    Analysis settled = analysis.withQuery(MatchedTies.forStatement(analysis, uses, views));
    return againstIndexes(settled, uses, Optional::empty);
  }

  private OrderPlan againstIndexes(
      Analysis analysis, List<PiiUse> uses, Supplier<Optional<Query>> withTieBreaks) {
    Query written = analysis.query();
    if (!dialect.has(Trait.INDEXES_ORDER_ROWS)) {
      return OrderPlan.free(written);
    }
    Optional<Query> settled = withTieBreaks.get();
    if (settled.filter(written::equals).isPresent()) {
      return OrderPlan.free(written);
    }
    List<Table> sensitive = analysis.tables().stream().filter(Table::sensitive).toList();
    Exposure exposure = Exposure.of(sensitive, catalog);
    boolean ownSorts = dialect.has(Trait.SORTS_UNASKED) && handlesPii(sensitive, uses);
    Detours detours = new Detours(analysis, views, exposure, ownSorts);
    OrderPlan plan =
        settled
            .filter(unused -> detours.costMoreThanSorting())
            .map(OrderPlan::free)
            .orElseGet(detours::plan);
    if (!offersShortcut(sensitive, exposure, ownSorts)) {
      return plan;
    }
    Map<Integer, Access> hints = detours.costlessHints();
    return plan.withShortcut(
        new OrderPlan(written, hints, new Steering(exposure.indexes(), false, ownSorts), null));
  }

  /** Whether a plain read of this table or view could come in the order of an index on PII. */
  public static boolean isExposed(Table table, Catalog catalog) {
    return Exposure.of(List.of(table), catalog).any();
  }

  /** Whether the engine gets the values of a PII column, or may through what the query reads. */
  private static boolean handlesPii(List<Table> sensitive, List<PiiUse> uses) {
    return uses.stream().anyMatch(use -> use.use() != Use.RETURNED)
        || sensitive.stream()
            .anyMatch(t -> Views.isView(t) || t.columns().size() > TRACKED_COLUMNS);
  }

  /** Asking for the engine's plan pays where no hint can rule out just the indexes on PII. */
  private boolean offersShortcut(List<Table> sensitive, Exposure exposure, boolean ownSorts) {
    return dialect.has(Trait.SORTED_VIEWS)
        && !exposure.unavoidable()
        && (ownSorts || !exposure.indexes().isEmpty())
        && (!Detours.sparesSafeIndexes(dialect) || sensitive.stream().anyMatch(Views::isView));
  }
}
