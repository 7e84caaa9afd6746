package warehousecontext.context.snapshot;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.CatalogTool;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Lineage;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.search.Search;
import warehousecontext.context.reply.BadArgument;
import warehousecontext.context.reply.Freshness;
import warehousecontext.context.reply.Text;
import warehousecontext.guard.Guard;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.metrics.Metrics;
import warehousecontext.lineage.Tracer;
import warehousecontext.sql.Spelling;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Rows;

/** One merged catalog and what is derived from it. A call uses one snapshot from start to end. */
public final class Snapshot {
  private static final int SHOWN_CHARACTERS = 200;
  private static final int REMEMBERED_PROBES = 200;

  /** Good only for names: derived PII is not marked in it. */
  private final Catalog merged;

  private final boolean listsUntraced;
  private final Map<TableName, Memo<Freshness>> freshness = new ConcurrentHashMap<>();
  private final Map<String, Memo<Rows>> probes = new LinkedHashMap<>();
  private final Map<CatalogTool, Optional<CatalogTool>> rolesTools = new ConcurrentHashMap<>();
  private final Object indexing = new Object();
  private @Nullable Traced traced;
  private @Nullable Search search;

  private record Traced(Tracer tracer, HiddenNameFilter.Shown shown, Guard guard) {
    static Traced by(Tracer tracer) {
      HiddenNameFilter.Shown shown = HiddenNameFilter.of(tracer.catalog());
      return new Traced(tracer, shown, new Guard(shown.catalog()));
    }
  }

  /** The first snapshot. Thousands of views take seconds to trace, so that waits for a need. */
  public Snapshot(Catalog merged) {
    this.merged = merged;
    this.listsUntraced = !Tracer.mayMaskCodes(merged) && !HiddenNameFilter.mayDrop(merged);
  }

  /**
   * A later snapshot.
   *
   * @param completed the one that this completes with more metadata. A table may have been loaded
   *     in between, so it passes on only the freshness verdicts that would outlast that
   */
  Snapshot(Tracer tracer, @Nullable Snapshot completed) {
    this.merged = tracer.catalog();
    this.listsUntraced = false;
    this.traced = Traced.by(tracer);
    if (completed != null) {
      freshness.putAll(completed.freshness);
      freshness.values().removeIf(memo -> memo.mayBe(Freshness::stale));
    }
  }

  private synchronized Traced traced() {
    if (traced == null) {
      traced = Traced.by(Tracer.of(merged));
    }
    return traced;
  }

  /** Does ahead of time what calls would wait for, in the order in which an agent needs it. */
  public void warmUp() {
    search();
    traced();
  }

  public Catalog catalog() {
    return traced().shown().catalog();
  }

  /** Only for listing and searching tables. It is untraced where tracing could change neither. */
  public Catalog listed() {
    return listsUntraced ? merged : catalog();
  }

  /** The index of {@link #listed}, which the first call builds. */
  public Search search() {
    synchronized (indexing) {
      if (search == null) {
        search = new Search(listed());
      }
      return search;
    }
  }

  /** A sentence on each metric and example that is left out. They name hidden things. */
  public List<String> dropped() {
    return traced().shown().dropped();
  }

  public Tracer tracer() {
    return traced().tracer();
  }

  /** What {@code metrics()} stands for. */
  public Metrics metrics() {
    return traced().guard().metrics();
  }

  public Lineage lineage() {
    return new Lineage(catalog(), tracer());
  }

  GuardedQuery check(String sql, Map<String, ?> parameters, int maxRows) {
    return traced().guard().check(sql, parameters, maxRows);
  }

  public GuardedQuery check(String sql, int maxRows) {
    return traced().guard().check(sql, maxRows);
  }

  /** A saved query as a role is offered it, which is not at all if the guard refuses it. */
  public Optional<CatalogTool> forRole(CatalogTool tool) {
    return rolesTools.computeIfAbsent(tool, this::ifAccepted);
  }

  private Optional<CatalogTool> ifAccepted(CatalogTool tool) {
    try {
      check(tool.sql(), tool.sampleArguments(), 1);
      return Optional.of(tool.withoutText(merged.namesKeptFromRole()::areIn));
    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }

  /** See {@link Guard#latest}. */
  public GuardedQuery latest(Table table) {
    return traced().guard().latest(table);
  }

  public Memo<Freshness> freshnessMemo(Table table) {
    return freshness.computeIfAbsent(table.name(), name -> new Memo<>());
  }

  /** No later snapshot inherits it, since that may mask what a probe has read. */
  public Memo<Rows> probeMemo(String question) {
    synchronized (probes) {
      if (probes.size() > REMEMBERED_PROBES) {
        probes.remove(probes.keySet().iterator().next());
      }
      return probes.computeIfAbsent(question, unused -> new Memo<>());
    }
  }

  /** The table that an argument names. A hidden one is as unknown as a missing one. */
  Table table(String written) {
    return catalog().lookup(written).orElseThrow(() -> unknownTable(written));
  }

  /** The column that an argument names. */
  public Column column(Table table, String written) {
    return catalog().lookupColumn(table, written).orElseThrow(() -> unknownColumn(table, written));
  }

  /** As the tools print it. */
  public String display(Table table) {
    return merged.displayName(table.name());
  }

  /** As the tools print it. */
  public String display(String column) {
    return merged.dialect().identifier(column);
  }

  /** As the tools print it. */
  public String display(TableName table, String column) {
    return merged.displayName(table) + "." + display(column);
  }

  /** As the SQL that the server writes for itself names it. */
  public String quoted(Table table) {
    return merged.dialect().quote(table.name());
  }

  public String quoted(String stored) {
    return merged.dialect().quote(stored);
  }

  private BadArgument unknownTable(String written) {
    String advice =
        catalog().nearest(written).map(Snapshot::didYouMean).orElse("Find one with list_tables.");
    return new BadArgument("Unknown table " + Text.cut(written, SHOWN_CHARACTERS) + ". " + advice);
  }

  private BadArgument unknownColumn(Table table, String written) {
    Refusal.ifWithheld(table);
    List<String> names = table.visibleColumns().stream().map(Column::name).toList();
    String advice =
        Spelling.nearest(written, names)
            .map(name -> didYouMean(display(name)))
            .orElse("describe_table lists its columns.");
    return new BadArgument(
        display(table) + " has no column " + Text.cut(written, SHOWN_CHARACTERS) + ". " + advice);
  }

  private static String didYouMean(String name) {
    return "Did you mean " + name + "?";
  }
}
