package warehousecontext.guard.order;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Field;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.TableName;

/**
 * The stored columns that an engine might search or sort by, in a statement and in the views under
 * it: all that it reads, except where it only counts them or passes them on.
 */
final class SoughtColumns {
  private final Catalog catalog;
  private final Views views;
  private final Map<TableName, Set<String>> sought = new HashMap<>();

  SoughtColumns(Analysis analysis, Views views) {
    this.catalog = analysis.catalog();
    this.views = views;
    add(analysis, List.of());
  }

  /** Whether any sensitive table that is read passes {@code test}. */
  boolean anyTable(Predicate<Table> test) {
    return sought.keySet().stream().flatMap(name -> catalog.table(name).stream()).anyMatch(test);
  }

  /** A policy may test any column, and a generated column may stand for those it is made from. */
  boolean any(Table table, List<String> columns) {
    Set<String> found = sought.getOrDefault(table.name(), Set.of());
    return table.storage().layout().filtered()
        || columns.stream().anyMatch(found::contains)
        || table.columns().stream()
            .anyMatch(c -> c.generatedAs() != null && found.contains(c.name()));
  }

  private void add(Analysis analysis, List<Field> soughtOutputs) {
    List<Field> fields = new ArrayList<>(soughtOutputs);
    analysis
        .storedColumnsIn(withoutIdleUses(analysis.query()))
        .forEach(column -> fields.add(analysis.field(column)));
    Map<TableName, Set<String>> found = new HashMap<>();
    fields.stream()
        .flatMap(field -> field.provenance().shows().stream())
        .forEach(
            from -> found.computeIfAbsent(from.table(), t -> new HashSet<>()).add(from.column()));
    analysis.tables().forEach(table -> add(table, found.getOrDefault(table.name(), Set.of())));
  }

  private void add(Table table, Set<String> columns) {
    if (!table.sensitive()) {
      return;
    }
    boolean first = !sought.containsKey(table.name());
    boolean more = sought.computeIfAbsent(table.name(), t -> new HashSet<>()).addAll(columns);
    if (!(first || more) || !Views.isView(table)) {
      return;
    }
    Analysis inner = views.of(table).analysis();
    if (inner == null) {
      table.sources().reads().stream()
          .flatMap(name -> catalog.table(name).stream())
          .forEach(
              read ->
                  add(read, Set.copyOf(read.storedColumns().stream().map(Column::name).toList())));
    } else {
      // A computed column stands for any that it may be made from.
      boolean computed =
          columns.stream().flatMap(c -> table.column(c).stream()).anyMatch(Column::computed);
      add(
          inner,
          computed
              ? inner.outputs()
              : columns.stream().map(c -> inner.outputs().get(Views.position(table, c))).toList());
    }
  }

  /** Whatever this does not know stays in, and so counts as sought. */
  private static Query withoutIdleUses(Query query) {
    List<Query.Cte> with =
        query.with().stream()
            .map(cte -> cte.recursive() ? cte : cte.withQuery(withoutIdleUses(cte.query())))
            .toList();
    if (!(query.body() instanceof Query.Select select) || select.distinct()) {
      return query.withCtes(with);
    }
    List<Expr> keys = Stream.concat(select.groupBy().stream(), query.sortKeys().stream()).toList();
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      Expr position = new Expr.Output(items.size() + 1);
      boolean idle = isIdle(item.value()) && keys.stream().noneMatch(k -> k.any(position::equals));
      items.add(idle ? new Query.Item(Expr.Keyword.NULL, item.alias()) : item);
    }
    return query.withCtes(with).withBody(select.withItems(items).map(new InSubqueriesOfFrom()));
  }

  /** A distinct count may sort by its column. */
  private static boolean isIdle(Expr value) {
    return value instanceof Expr.Column
        || (value instanceof Call call
            && call.counts()
            && call.isPlain()
            && call.values().get(0) instanceof Expr.Column);
  }

  /** Goes on into the subqueries of a FROM clause, whose columns are sought where they are used. */
  private static final class InSubqueriesOfFrom extends Rewriter {
    @Override
    public Query query(Query query) {
      return withoutIdleUses(query);
    }

    @Override
    public From from(From from) {
      return from instanceof From.Join || from instanceof From.Bound || from instanceof From.Derived
          ? from.map(this)
          : from;
    }

    @Override
    public Expr expr(Expr expr) {
      return expr;
    }
  }
}
