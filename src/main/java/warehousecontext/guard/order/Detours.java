package warehousecontext.guard.order;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Access;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Setting;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/**
 * Has one statement's rows read in an order that owes nothing to PII. That works for any statement,
 * and is nearly free unless it takes away an index that the statement could have searched.
 */
final class Detours {
  private final Analysis analysis;
  private final Dialect dialect;
  private final Views views;
  private final Exposure exposure;
  private final boolean ownSorts;
  private final SoughtColumns sought;

  Detours(Analysis analysis, Views views, Exposure exposure, boolean ownSorts) {
    this.analysis = analysis;
    this.dialect = analysis.dialect();
    this.views = views;
    this.exposure = exposure;
    this.ownSorts = ownSorts;
    this.sought = new SoughtColumns(analysis, views);
  }

  /** Whether the dialect's hint can list the indexes that stay in use. */
  static boolean sparesSafeIndexes(Dialect dialect) {
    return dialect.setting(Setting.NO_INDEX_HINT).filter(hint -> hint.contains("%s")).isPresent();
  }

  /**
   * Groups are few, so sorting them is cheap. Sorting rows is not: it keeps a LIMIT from stopping
   * early, unless they were to be sorted anyway.
   */
  boolean costMoreThanSorting() {
    Query query = analysis.query();
    if (exposure.any() && query.selects().stream().allMatch(Query.Select::groups)) {
      return true;
    }
    if (!takesHints()) {
      return !query.orderBy().isEmpty() && hasLookups();
    }
    return ownSorts || analysis.tables().stream().anyMatch(this::isCostlyToRead);
  }

  OrderPlan plan() {
    Map<Integer, Access> accesses = new HashMap<>();
    Set<String> left = new HashSet<>(takesHints() ? Set.of() : exposure.indexes());
    for (Relation relation : analysis.relations().values()) {
      Table table = relation.table();
      if (table != null && table.sensitive() && takesHints()) {
        accesses.put(
            relation.id(),
            Views.isView(table) ? ofView(relation, table, left) : ofTable(relation, table));
      }
    }
    boolean lookups = takesHints() ? sought.anyTable(this::losesAnIndex) : hasLookups();
    Steering steering = new Steering(Set.copyOf(left), lookups, ownSorts);
    return new OrderPlan(analysis.query(), accesses, steering, null);
  }

  /** The hints that lose nothing, and that also rule out an index too new to be known. */
  Map<Integer, Access> costlessHints() {
    Map<Integer, Access> accesses = new HashMap<>();
    for (Relation relation : analysis.relations().values()) {
      Table table = relation.table();
      if (table != null && table.sensitive() && !Views.isView(table) && !losesAnIndex(table)) {
        accesses.put(relation.id(), sparesSafeIndexes(dialect) ? hint(table) : Access.FREE);
      }
    }
    return accesses;
  }

  private boolean takesHints() {
    return dialect.setting(Setting.NO_INDEX_HINT).isPresent()
        || dialect.setting(Setting.SCAN_HINT).isPresent();
  }

  /**
   * {@code WHERE team = 3} can be answered from {@code (team, email)}, or {@code (email, team)}.
   */
  private boolean hasLookups() {
    return sought.anyTable(
        table ->
            Exposure.indexes(table, false).stream()
                .anyMatch(
                    index ->
                        sought.any(
                            table, table.storage().indexes().getOrDefault(index, List.of()))));
  }

  private boolean isCostlyToRead(Table table) {
    Exposure own = exposureOf(table);
    return own.any() && (Views.isView(table) || own.storedByPii() || losesAnIndex(table));
  }

  private boolean losesAnIndex(Table table) {
    List<String> unsafe = Exposure.indexes(table, false);
    return !unsafe.isEmpty()
        && table.storage().indexes().entrySet().stream()
            .filter(index -> !sparesSafeIndexes(dialect) || unsafe.contains(index.getKey()))
            .anyMatch(index -> sought.any(table, index.getValue().stream().limit(1).toList()));
  }

  /**
   * A table that is joined under a hint which rules out every index would be scanned once for each
   * row. Read into a subquery, it is scanned once, and the engine can index that.
   */
  private Access ofTable(Relation relation, Table table) {
    boolean joinedWithoutIndex =
        analysis.relations().size() > 1 && !sparesSafeIndexes(dialect) && losesAnIndex(table);
    return dialect.has(Trait.SORTED_VIEWS)
            && (exposureOf(table).storedByPii() || joinedWithoutIndex)
        ? sorted(relation, table)
        : hint(table);
  }

  private static Access hint(Table table) {
    boolean avoidsAny = !Exposure.indexes(table, false).isEmpty();
    String clustered = table.storage().clusteredIndex();
    return clustered != null && avoidsAny
        ? new Access.Clustered(clustered)
        : new Access.Indexes(Exposure.indexes(table, true), avoidsAny);
  }

  /**
   * A view takes no hint. Sorting it does not undo what the order did inside it, and would undo its
   * own ORDER BY, so the indexes under such a view are {@code left} to the backend.
   */
  private Access ofView(Relation relation, Table view, Set<String> left) {
    Exposure under = exposureOf(view);
    if (!under.any() || !dialect.has(Trait.SORTED_VIEWS)) {
      return Access.FREE;
    }
    Views.View facts = views.of(view);
    if (facts.settled() && !facts.sorts()) {
      return sorted(relation, view);
    }
    if (under.storedByPii()) {
      throw Steering.refusal();
    }
    left.addAll(under.indexes());
    return Access.FREE;
  }

  private Access sorted(Relation relation, Table table) {
    Likeness likeness = new Likeness(analysis, views);
    List<String> open =
        table.storedColumns().stream().filter(c -> !table.conceals(c)).map(Column::name).toList();
    List<String> key = likeness.key(relation).orElse(List.of());
    if (key.isEmpty() && open.isEmpty()) {
      return Access.FREE;
    }
    List<String> columns =
        analysis.storedColumnsIn(analysis.query()).stream()
            .filter(column -> column.relation() == relation.id())
            .map(Expr.Column::name)
            .distinct()
            .toList();
    List<String> keys = key.isEmpty() ? open : key;
    List<String> inexact =
        open.stream()
            .filter(
                name -> key.isEmpty() && !likeness.isExact(new Expr.Column(relation.id(), name)))
            .toList();
    return new Access.Sorted(columns.isEmpty() ? keys : columns, keys, inexact);
  }

  private Exposure exposureOf(Table table) {
    return Exposure.of(List.of(table), analysis.catalog());
  }
}
