package warehousecontext.lineage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import warehousecontext.catalog.Table;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.TableName;

/**
 * Follows a resolved definition from its tables to its outputs. Provenance says which columns a
 * value is computed from; this says from which rows, and what chooses those rows.
 */
final class RowFlow {
  /** What the definition's text alone does not tell. */
  interface Sources {
    /** A column of a table, in one use of that table. */
    Value column(TableName table, String column, Row row);

    /** What a function beyond the allow-list may read, beside its arguments. */
    List<ColumnOrTable> readBy(Call call);
  }

  /** A query's outputs in order, and every row that goes into one of its own. */
  record Result(List<Value> outputs, Set<Row> rows) {}

  private final Analysis analysis;
  private final Sources sources;
  private final Map<Expr.Column, Value> columns = new HashMap<>();
  private final IdentityHashMap<Query, Integer> subqueries = new IdentityHashMap<>();

  /** What each recursive CTE is known to yield so far. */
  private final Map<From, Result> recursions = new HashMap<>();

  private Set<Comparison> comparisons;

  /** Each condition that picks the definition's rows is added to {@code comparisons}. */
  RowFlow(Analysis analysis, Sources sources, Set<Comparison> comparisons) {
    this.analysis = analysis;
    this.sources = sources;
    this.comparisons = comparisons;
    for (Relation relation : analysis.relations().values()) {
      if (relation.source() instanceof From.CteName && relation.definition() == null) {
        recursions.put(relation.source(), new Result(List.of(), Set.of()));
      }
    }
  }

  List<Value> outputs(Row at) {
    return query(analysis.query(), at, false).outputs();
  }

  /** A subquery's value depends on all that picks its rows. */
  Value subquery(Expr.Subquery subquery, Row around) {
    int number = analysis.printedNames().size() + subqueries.size();
    Row at = around.in(subqueries.computeIfAbsent(subquery.query(), unused -> number));
    Set<Comparison> outer = comparisons;
    comparisons = new LinkedHashSet<>();
    Result result = query(subquery.query(), at, true);
    Value chosen = Value.chosenBy(comparisons);
    comparisons = outer;
    return subquery.exists() ? chosen : Value.allOf(result.outputs()).and(chosen);
  }

  Value column(Expr.Column column) {
    return Objects.requireNonNull(columns.get(column));
  }

  Sources sources() {
    return sources;
  }

  private Result query(Query query, Row at, boolean nested) {
    return query.body() instanceof Query.Select select
        ? select(query, select, at, nested)
        : compound(query, at::inBranch, nested);
  }

  private Result select(Query query, Query.Select select, Row at, boolean nested) {
    Set<Row> rows = select.from() == null ? Set.of(at) : from(select.from(), at);
    ExprFlow flow = new ExprFlow(this, at, rows);
    Stream.of(select.where(), select.having(), select.qualify())
        .forEach(condition -> comparisons.addAll(flow.comparisons(condition)));
    if (query.isSliced() || !select.distinctOn().isEmpty()) {
      query.orderBy().stream()
          .map(sort -> select.valueOf(sort.key()))
          .forEach(key -> comparisons.addAll(flow.comparisons(key)));
    }
    List<Value> outputs = new ArrayList<>();
    for (Expr item : select.values()) {
      outputs.add(nested ? flow.inRows(item) : flow.value(item));
    }
    return new Result(outputs, rows);
  }

  private Result compound(Query query, IntFunction<Row> placeOfBranch, boolean nested) {
    Query.Compound compound = (Query.Compound) query.body();
    boolean byName = compound.operators().get(0).byName();
    Map<Object, List<Value>> parts = new LinkedHashMap<>();
    Set<Row> rows = new LinkedHashSet<>();
    for (int i = 0; i < compound.branches().size(); i++) {
      Query branch = compound.branches().get(i);
      Result result = query(branch, placeOfBranch.apply(i), nested);
      List<String> names = names(branch);
      for (int at = 0; at < result.outputs().size(); at++) {
        parts
            .computeIfAbsent(byName ? names.get(at) : at, unused -> new ArrayList<>())
            .add(result.outputs().get(at));
      }
      rows.addAll(result.rows());
    }
    return new Result(parts.values().stream().map(Value::allOf).toList(), rows);
  }

  /** The names of a query's outputs, as {@code UNION BY NAME} matches them. */
  private List<String> names(Query query) {
    if (query.body() instanceof Query.Compound compound) {
      return compound.operators().get(0).byName()
          ? compound.branches().stream().flatMap(b -> names(b).stream()).distinct().toList()
          : names(compound.branches().get(0));
    }
    return query.selects().get(0).items().stream()
        .map(item -> analysis.dialect().caseRule().key(item.name()))
        .toList();
  }

  /** Gives each column of a FROM its value, and returns the rows in it. */
  private Set<Row> from(From from, Row around) {
    if (from instanceof From.Join join) {
      Set<Row> rows = new LinkedHashSet<>(from(join.left(), around));
      rows.addAll(from(join.right(), around));
      ExprFlow flow = new ExprFlow(this, around, rows);
      comparisons.addAll(flow.comparisons(join.on()));
      comparisons.addAll(flow.comparisons(join.match()));
      return rows;
    }
    Relation relation = analysis.relation(((From.Bound) from).relation());
    Result result = relation(relation, around.in(relation.id()));
    for (int i = 0; i < relation.fields().size(); i++) {
      columns.put(relation.column(relation.fields().get(i)), result.outputs().get(i));
    }
    return result.rows();
  }

  private Result relation(Relation relation, Row at) {
    Table table = relation.table();
    Query definition = relation.definition();
    if (table != null) {
      return new Result(relation.fields().stream().map(f -> stored(f, at)).toList(), Set.of(at));
    }
    if (recursions.containsKey(relation.source())) {
      return definition == null
          ? Objects.requireNonNull(recursions.get(relation.source()))
          : recursion(relation.source(), definition, at);
    }
    return definition == null ? made(relation, at) : query(definition, at, true);
  }

  private Value stored(Field field, Row at) {
    List<Value> parts = new ArrayList<>();
    for (Origin origin : field.provenance().reads()) {
      parts.add(sources.column(origin.table(), origin.column(), at));
    }
    return parts.isEmpty() ? Value.of(Cell.presenceOf(at)) : Value.allOf(parts);
  }

  /** Its branches are no alternatives, as each step stands beside the rows of the one before. */
  private Result recursion(From name, Query definition, Row at) {
    Query first = ((Query.Compound) definition.body()).branches().get(0);
    recursions.put(name, query(first, at.in(0), true));
    while (true) {
      Result result = compound(definition, at::in, true);
      if (result.equals(recursions.put(name, result))) {
        return result;
      }
    }
  }

  /**
   * VALUES, a table function or a pivot. A column that it does not merely pass on may hold any of
   * its expressions.
   */
  private Result made(Relation relation, Row at) {
    Set<Row> rows = new LinkedHashSet<>(Set.of(at));
    Map<String, Value> passedOn = new HashMap<>();
    List<Value> parts = new ArrayList<>();
    List<Expr> expressions = new ArrayList<>();
    relation
        .source()
        .map(
            new Rewriter() {
              @Override
              public From from(From source) {
                rows.addAll(RowFlow.this.from(source, at));
                Relation inner = analysis.relation(((From.Bound) source).relation());
                inner.fields().stream()
                    .filter(relation.fields()::contains)
                    .forEach(field -> passedOn.put(field.printed(), column(inner.column(field))));
                return source;
              }

              @Override
              public Expr expr(Expr expr) {
                expressions.add(expr);
                return expr;
              }
            });
    rows.forEach(row -> parts.add(Value.of(Cell.presenceOf(row))));
    expressions.forEach(expr -> parts.add(new ExprFlow(this, at, Set.of(at)).value(expr)));
    Value any = Value.allOf(parts).changed();
    return new Result(
        relation.fields().stream().map(f -> passedOn.getOrDefault(f.printed(), any)).toList(),
        rows);
  }
}
