package warehousecontext.context.operator;

import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Example;
import warehousecontext.catalog.Metric;
import warehousecontext.catalog.PiiKind;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.semantic.MetricDefinition;
import warehousecontext.context.Knowledge;
import warehousecontext.context.TimeZones;
import warehousecontext.context.reply.Text;
import warehousecontext.context.snapshot.NothingServed;
import warehousecontext.context.snapshot.Snapshot;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.order.RowOrder;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Cancellation;
import warehousecontext.warehouse.Rows;
import warehousecontext.warehouse.Warehouse;

/** Holds the catalog against the warehouse, for the operator. It never reports a stored value. */
public final class Checkup {
  /**
   * A sentence for each thing found.
   *
   * @param problems what is wrong, and can be put right
   * @param notes what is worth knowing, and may have to stay so
   */
  public record Report(int tables, List<String> problems, List<String> notes) {}

  private final Survey survey;
  private final Snapshot snapshot;
  private final Grains grains;
  private final List<String> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Where the catalog's faults go. A narrowed role is meant to lack some of what it names. */
  private final List<String> ofCatalog;

  private Checkup(Survey survey, Snapshot snapshot, boolean narrowed) {
    this.ofCatalog = narrowed ? notes : problems;
    this.survey = survey;
    this.snapshot = snapshot;
    this.grains = new Grains(survey, snapshot);
  }

  /** Checks everything; or throws a {@link Refusal} if the warehouse cannot be reached. */
  public static Report run(
      Warehouse warehouse,
      Knowledge knowledge,
      Clock clock,
      Progress progress,
      Cancellation cancellation) {
    Survey survey = new Survey(warehouse, knowledge, cancellation);
    Checkup checkup = new Checkup(survey, survey.readAll(progress), knowledge.narrowed());
    return checkup.all(warehouse, clock, progress, cancellation);
  }

  private Report all(
      Warehouse warehouse, Clock clock, Progress progress, Cancellation cancellation) {
    Catalog catalog = snapshot.catalog();
    NothingServed.advice(warehouse, catalog.metadata()).ifPresent(problems::add);
    for (String stray : catalog.unmatched()) {
      (catalog.unmatchedByRole().contains(stray) ? problems : ofCatalog).add(stray);
    }
    ofCatalog.addAll(snapshot.dropped());
    attempt(
        "the role's privileges cannot be read",
        () -> problems.addAll(warehouse.excessPrivileges()));
    TimeZones.difference(warehouse, clock).ifPresent(notes::add);
    problems.addAll(warehouse.missingPrivileges());
    List<Table> tables = catalog.tables();
    for (int i = 0; i < tables.size() && !cancellation.isCancelled(); i++) {
      progress.at("Checking tables", i, tables.size());
      table(tables.get(i));
    }
    catalog.semantics().metrics().forEach(this::semanticMetric);
    for (String metric : catalog.hiddenMetrics()) {
      notes.add(
          "dbt's metric "
              + metric
              + " reads something hidden or not served, so metrics() lacks it.");
    }
    survey.snapshots().tools().forEach(this::tool);
    return new Report(tables.size(), problems, notes);
  }

  private void table(Table table) {
    String name = snapshot.display(table);
    if (table.restrictions().withheld() != null) {
      return;
    }
    if (!table.restrictions().piiTags().isEmpty()
        && table.columns().stream().noneMatch(Column::pii)) {
      problems.add(
          "%s is marked as PII (%s), but none of its columns is. Flag the personal ones."
              .formatted(name, String.join(", ", table.restrictions().piiTags())));
    }
    maskedByName(table, name);
    if (table.isBuilt()) {
      tracing(table, name);
    }
    attempt(name + " cannot be sampled", () -> values(table, name));
    grains.check(table, problems::add, notes::add);
    table.meaning().metrics().forEach(metric -> metric(table, name, metric));
    table.meaning().examples().forEach(example -> example(name, example));
    if (table.recency().freshnessSql() != null) {
      attempt(
          name + " has a freshness column that cannot be read",
          () -> survey.readFreshness(snapshot, table),
          ofCatalog);
    }
    if (table.recency().freshnessQuery() != null) {
      // Only a note: dbt can run what the guard cannot, such as a macro.
      attempt(
          name + " is not dated by its loaded_at_query",
          () -> survey.run(survey.snapshots().dating(table)),
          notes);
    }
  }

  private void maskedByName(Table table, String name) {
    List<String> columns =
        table.visibleColumns().stream()
            .filter(column -> column.pii() && column.piiEvidence().equals(Set.of(PiiKind.NAMED)))
            .map(column -> snapshot.display(column.name()))
            .toList();
    if (!columns.isEmpty()) {
      notes.add(
          "%s has columns that are masked by name alone: %s. Give pii: false to any that is not personal."
              .formatted(name, String.join(", ", columns)));
    }
  }

  /**
   * A guess that masks is a problem until the catalog says, of each column, whether it was right.
   */
  private void tracing(Table table, String name) {
    List<Column> untraced =
        table.visibleColumns().stream()
            .filter(column -> !snapshot.tracer().traces(table.name(), column.name()))
            .toList();
    List<String> guessed =
        untraced.stream()
            .filter(c -> c.pii() && onlyDerived(c))
            .map(column -> snapshot.display(column.name()))
            .toList();
    String masked =
        guessed.isEmpty() ? "" : " Masked in doubt: " + String.join(", ", guessed) + ".";
    Optional<String> obstacle = snapshot.tracer().obstacle(table.name());
    if (obstacle.isPresent()) {
      String advice = guessed.isEmpty() ? "" : " Give each pii: true or pii: false.";
      (guessed.isEmpty() ? notes : problems)
          .add(
              name
                  + " has SQL that cannot be traced ("
                  + cause(obstacle.get())
                  + ")."
                  + masked
                  + advice);
    } else if (table.definition() == null) {
      String reach =
          table.sources().dbt() == null ? "only by column name." : "by column name and type.";
      notes.add(name + " has no SQL to trace, so PII reaches it " + reach + masked);
    } else if (!untraced.isEmpty()) {
      List<String> names = untraced.stream().map(c -> snapshot.display(c.name())).toList();
      notes.add(
          name + " has columns that its SQL lacks: " + String.join(", ", names) + "." + masked);
    }
  }

  /** The guard's first sentence. The rest is advice for an agent. */
  private static String cause(String refusal) {
    return Text.cut(refusal.replaceFirst("(?s)\\.(?: .*)?$", ""), 200);
  }

  private void values(Table table, String name) {
    if (table.kind() == Table.Kind.METRIC_VIEW) {
      return;
    }
    // Whatever its types, a table whose tags cannot be read must show up here.
    survey.snapshots().table(name, List.of());
    survey.personalLooking(snapshot, table).forEach((column, look) -> open(table, column, look));
    if (!sortedBySql(table, name)) {
      storedOrder(table, name);
    }
  }

  private void open(Table table, String column, Look look) {
    boolean computed = table.column(column).filter(Column::computed).isPresent();
    problems.add(
        "%s is not masked, and its values look like %s. %s"
            .formatted(
                snapshot.display(table.name(), column),
                look.like(),
                computed
                    ? "Compute less of the value, or give it pii: true."
                    : "Give it pii: true or pii: false."));
  }

  /** Whether its SQL sorts by PII, or that of an ancestor that gets no check of its own. */
  private boolean sortedBySql(Table table, String name) {
    Catalog catalog = snapshot.catalog();
    int before = problems.size();
    Set<TableName> seen = new HashSet<>();
    Deque<Table> waiting = new ArrayDeque<>(List.of(table));
    while (!waiting.isEmpty()) {
      Table sorter = waiting.remove();
      for (String column : SortKeys.personalIn(catalog, sorter)) {
        problems.add(
            "%s is sorted by %s, which its rows show. Take it out of the ORDER BY of %s."
                .formatted(name, column, snapshot.display(sorter)));
      }
      snapshot.tracer().parents(sorter.name()).stream()
          .filter(seen::add)
          .flatMap(parent -> catalog.table(parent).stream())
          .filter(parent -> !catalog.isVisible(parent))
          .forEach(waiting::add);
    }
    return problems.size() > before;
  }

  private void storedOrder(Table table, String name) {
    boolean view = table.kind() == Table.Kind.VIEW;
    List<Column> columns = view ? measurable(table) : table.visibleColumns();
    String finding =
        view
            ? "%s comes in the order of %s, which its rows show. Give it another order."
            : "%s is stored in the order of %s, which its rows show. Store it in another order.";
    for (Column column : columns) {
      if (column.pii() && StoredOrder.follows(survey, snapshot, table, column)) {
        problems.add(finding.formatted(name, snapshot.display(table.name(), column.name())));
      }
    }
  }

  /** A column that is masked only in doubt, or for its source, may well be an id in order. */
  private List<Column> measurable(Table view) {
    if (snapshot.tracer().obstacle(view.name()).isPresent()) {
      return List.of();
    }
    // The measure would go through an index on PII, which no agent's query does.
    if (RowOrder.isExposed(view, snapshot.catalog())) {
      return List.of();
    }
    return view.visibleColumns().stream().filter(column -> !onlyDerived(column)).toList();
  }

  private static boolean onlyDerived(Column column) {
    return column.piiEvidence().stream().allMatch(PiiKind::isTraced);
  }

  private void metric(Table table, String name, Metric metric) {
    String broken = name + " has the broken metric " + metric.name();
    String sql = metric.totalQuery(table.name(), snapshot.catalog().dialect());
    attempt(
        broken,
        () -> {
          Rows rows = survey.run(sql, 2);
          if (rows.values().size() != 1) {
            problems.add(broken + ": It is not an aggregate.");
          }
        },
        ofCatalog);
  }

  /** Planned and guarded, but not run: a cumulative metric reads its table for every period. */
  private void semanticMetric(MetricDefinition metric) {
    if (!metric.listed()) {
      return;
    }
    String total = "SELECT MEASURE(" + snapshot.quoted(metric.name()) + ") FROM metrics()";
    try {
      survey.guarded(total);
    } catch (Refusal mayNeedTime) {
      try {
        survey.guarded(total + " GROUP BY metric_time");
      } catch (Refusal refusal) {
        (refusal.code() == Refusal.Code.UNKNOWN_COLUMN ? ofCatalog : notes)
            .add("dbt's metric " + metric.name() + " cannot be computed. " + refusal.getMessage());
      }
    }
  }

  private void example(String name, Example example) {
    String question = '"' + Text.cut(example.question(), 100) + '"';
    attempt(
        name + " has the broken example " + question,
        () -> {
          GuardedQuery query = survey.guarded(example.sql());
          survey.run(query);
          query
              .warnings()
              .forEach(w -> notes.add(name + ", example " + question + ": " + w.message()));
        },
        ofCatalog);
  }

  /** Guarded but not run: made-up arguments could fail where real ones would not. */
  private void tool(CatalogTool tool) {
    attempt(
        "the tool " + tool.name() + " is broken",
        () -> survey.snapshots().query(tool.sql(), tool.sampleArguments(), 1),
        ofCatalog);
  }

  private void attempt(String failure, Runnable check) {
    attempt(failure, check, problems);
  }

  private void attempt(String failure, Runnable check, List<String> findings) {
    try {
      check.run();
    } catch (Refusal refusal) {
      if (refusal.code() == Refusal.Code.OVER_MAX_SCAN) {
        notes.add("Not tested, since the scan may pass --max-scan: whether " + failure + ".");
        return;
      }
      // A warehouse's message may quote a value, from a column that nobody has flagged yet.
      String reason =
          refusal.code() == Refusal.Code.WAREHOUSE
              ? "The warehouse rejects it; the query subcommand shows why."
              : refusal.getMessage();
      findings.add(failure + ": " + reason);
    }
  }
}
