package warehousecontext.guard;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.grain.MetricJoins;
import warehousecontext.guard.grain.Mistakes;
import warehousecontext.guard.grain.PaddedMetrics;
import warehousecontext.guard.metrics.MetricPlanning;
import warehousecontext.guard.metrics.Metrics;
import warehousecontext.guard.order.OrderPlan;
import warehousecontext.guard.order.RowOrder;
import warehousecontext.guard.parse.Parser;
import warehousecontext.guard.privacy.ConcealedTypes;
import warehousecontext.guard.privacy.PiiCheck;
import warehousecontext.guard.privacy.PiiUse;
import warehousecontext.guard.privacy.PiiUses;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.DatingTables;
import warehousecontext.guard.resolve.Provenance;
import warehousecontext.guard.resolve.Resolver;
import warehousecontext.guard.resolve.Tables;
import warehousecontext.guard.resolve.VisibleTables;
import warehousecontext.guard.rewrite.BoundSizes;
import warehousecontext.guard.rewrite.ComputeColumns;
import warehousecontext.guard.rewrite.DropIdlePii;
import warehousecontext.guard.rewrite.KeepPiiOutOfOrder;
import warehousecontext.guard.rewrite.LimitRows;
import warehousecontext.guard.rewrite.MaskOutputs;
import warehousecontext.guard.rewrite.Rewrite;
import warehousecontext.guard.rewrite.UnnestOnlyLists;
import warehousecontext.sql.Query;

/**
 * A small compiler from an agent's text to SQL that is safe to run: parse, plan metrics, resolve,
 * check, rewrite, print. It is pure and thread-safe.
 */
public final class Guard {
  private final Catalog catalog;
  private final Mistakes mistakes;
  private final RowOrder rowOrder;
  private final ConcealedTypes concealedTypes;
  private final Parser parser;

  private @Nullable Metrics metrics;

  public Guard(Catalog catalog) {
    this.catalog = catalog;
    this.mistakes = new Mistakes(catalog);
    this.rowOrder = new RowOrder(catalog);
    this.concealedTypes = new ConcealedTypes(catalog);
    this.parser = new Parser(concealedTypes.openDialect());
  }

  /** What {@code metrics()} stands for, which the first call indexes. */
  public synchronized Metrics metrics() {
    if (metrics == null) {
      metrics = new Metrics(catalog);
    }
    return metrics;
  }

  /** The query that {@code sql} holds, masked and limited; or throws a {@link Refusal}. */
  public GuardedQuery check(String sql, int maxRows) {
    return check(sql, Map.of(), maxRows);
  }

  /**
   * As {@link #check(String, int)}, with a value for each {@code :name} in the text: a String,
   * Number, Boolean or LocalDate.
   */
  public GuardedQuery check(String sql, Map<String, ?> parameters, int maxRows) {
    return check(sql, parameters, maxRows, new VisibleTables(catalog));
  }

  /**
   * The maximum of a table's freshness column, or its freshness query. Either may read what is
   * hidden or unserved, and then no agent may see the refusal, nor the answer for such a table.
   */
  public GuardedQuery latest(Table table) {
    Tables dating = new DatingTables(catalog, table);
    String query = table.recency().freshnessQuery();
    if (query != null) {
      return check(query, Map.of(), 1, dating);
    }
    String sql =
        "SELECT max(%s) FROM %s"
            .formatted(table.recency().freshnessSql(), catalog.dialect().quote(table.name()));
    return check(sql, Map.of(), 1, catalog.isVisible(table) ? new VisibleTables(catalog) : dating);
  }

  private GuardedQuery check(String sql, Map<String, ?> parameters, int maxRows, Tables tables) {
    Query written = parser.parse(sql, parameters);
    Query planned =
        MetricPlanning.mayApplyTo(sql) ? MetricPlanning.of(written, metrics()) : written;
    Analysis analysis = PaddedMetrics.leaveOutEmptyRows(Resolver.analyse(planned, catalog, tables));

    List<PiiUse> uses = PiiUses.in(analysis);
    PiiCheck.refuseMisuse(uses, analysis);
    concealedTypes.refuseIndirectCasts(analysis);
    MetricJoins.refuseInflated(analysis);
    List<Warning> warnings = mistakes.in(analysis);

    Analysis lean = DropIdlePii.from(analysis, uses);
    return printed(lean, rowOrder.plan(lean, uses), warnings, maxRows);
  }

  private GuardedQuery printed(
      Analysis analysis, OrderPlan order, List<Warning> warnings, int maxRows) {
    List<Rewrite> rewrites =
        List.of(
            new KeepPiiOutOfOrder(order),
            new ComputeColumns(),
            new UnnestOnlyLists(),
            new BoundSizes(),
            new MaskOutputs(),
            new LimitRows(maxRows + 1L));
    Query query = order.query();
    for (Rewrite rewrite : rewrites) {
      query = rewrite.apply(query, analysis);
    }

    OrderPlan shortcut = order.shortcut();
    Variants printings = new Variants(query, analysis);
    return new GuardedQuery(
        printings.plain(),
        maxRows,
        analysis.outputs().stream()
            .map(
                f ->
                    new GuardedQuery.Output(
                        f.name(), f.provenance().concealed().isPresent(), cleared(f.provenance())))
            .toList(),
        analysis.tables().stream().map(Table::name).toList(),
        analysis.readsSensitiveTable(),
        catalog.detectsPii(),
        warnings,
        order.steering(),
        shortcut == null ? null : printed(analysis, shortcut, warnings, maxRows),
        catalog.metadata(),
        printings);
  }

  private boolean cleared(Provenance value) {
    return !value.shows().isEmpty()
        && value.shows().stream()
            .allMatch(
                origin ->
                    catalog
                        .table(origin.table())
                        .flatMap(table -> table.column(origin.column()))
                        .filter(Column::piiCleared)
                        .isPresent());
  }
}
