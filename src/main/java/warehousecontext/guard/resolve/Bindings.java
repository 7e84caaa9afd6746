package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Call;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.TableName;

/** What has been resolved of one statement so far. At the end it becomes the {@link Analysis}. */
final class Bindings implements BoundColumns {
  private final Budget budget;
  private final PrintedNames names = new PrintedNames();
  private final Map<Integer, Relation> relations = new LinkedHashMap<>();
  private final Map<String, Integer> variables = new HashMap<>();
  private final List<Query> selects = new ArrayList<>();
  private final List<Expr.Column> outerColumns = new ArrayList<>();
  private final Set<SqlFunction> functions = new HashSet<>();

  Bindings(Budget budget) {
    this.budget = budget;
  }

  Analysis analysis(Catalog catalog, Resolved statement, Map<Expr.Column, Expr> computed) {
    List<Table> tables = tables();
    return new Analysis(
        catalog,
        statement.query(),
        statement.fields(),
        Collections.unmodifiableMap(new LinkedHashMap<>(relations)),
        List.copyOf(selects),
        tables,
        List.copyOf(outerColumns),
        Set.copyOf(functions),
        Map.copyOf(computed),
        names.choose(tables, relations.values(), selects));
  }

  /** Returns what forgets all that is resolved from now on, so that it can be resolved anew. */
  Runnable checkpoint() {
    int ids = names.count();
    int selected = selects.size();
    int outer = outerColumns.size();
    long spent = budget.relations();
    return () -> {
      names.keepFirst(ids);
      relations.keySet().removeIf(id -> id >= ids);
      variables.values().removeIf(id -> id >= ids);
      selects.subList(selected, selects.size()).clear();
      outerColumns.subList(outer, outerColumns.size()).clear();
      budget.spendRelations(spent - budget.relations());
    };
  }

  Relation addRelation(
      String name,
      List<Field> fields,
      From source,
      @Nullable Table table,
      @Nullable Query definition) {
    Relation relation = new Relation(names.add(name), name, fields, source, table, definition);
    relations.put(relation.id(), relation);
    return relation;
  }

  /**
   * A lambda's variable. Lambdas at one depth cannot see each other's, so they share it, and one
   * that is written in both the select list and GROUP BY is printed the same in both.
   */
  Expr.Variable variable(String name, int depth) {
    int id = variables.computeIfAbsent(depth + " " + name, unused -> names.add(name));
    names.expose(id);
    return new Expr.Variable(id);
  }

  void addSelect(Query select) {
    selects.add(select);
  }

  void addFunction(SqlFunction function) {
    functions.add(function);
  }

  /** Notes that {@code value} is used inside a subquery or lambda that has names of its own. */
  void addOuterUse(Expr value) {
    expose(value);
    outerColumns.addAll(columnsIn(value));
  }

  /** The columns that subqueries have taken from outside so far, in that order. */
  List<Expr.Column> outerColumns() {
    return outerColumns;
  }

  /** Notes that {@code value} stands where the warehouse sees other names before its relations'. */
  void expose(Expr value) {
    columnsIn(value).forEach(column -> names.expose(column.relation()));
    if (value instanceof Expr.WholeRow row) {
      names.expose(row.relation());
    }
  }

  private static List<Expr.Column> columnsIn(Expr value) {
    return value instanceof Expr.Column column
        ? List.of(column)
        : value.children().stream().flatMap(child -> columnsIn(child).stream()).toList();
  }

  @Override
  public Relation relation(int id) {
    return Objects.requireNonNull(relations.get(id));
  }

  List<Table> tables() {
    Map<TableName, Table> tables = new LinkedHashMap<>();
    for (Relation relation : relations.values()) {
      Table table = relation.table();
      if (table != null) {
        tables.put(table.name(), table);
      }
    }
    return List.copyOf(tables.values());
  }

  /** That of one value which is computed from all of these. */
  Provenance computedFrom(List<Expr> values) {
    return Provenance.computed(budget.spendMerge(values.stream().map(this::provenance).toList()));
  }

  Provenance provenance(Expr value) {
    Expr expr = value.unwrapped();
    if (expr instanceof Expr.Column column) {
      return field(column).provenance();
    }
    if (expr.equals(Expr.Keyword.NULL)) {
      return Provenance.NULL;
    }
    List<Provenance> parts = new ArrayList<>();
    if (expr instanceof Expr.Subquery subquery && !subquery.exists()) {
      for (Query.Select select : subquery.query().selects()) {
        select.values().forEach(item -> parts.add(provenance(item)));
      }
    }
    if (expr instanceof Expr.Chain chain) {
      Conditions.in(chain).forEach(condition -> addCondition(condition, parts));
    } else if (expr instanceof Call call) {
      addCall(call, parts);
    } else {
      expr.children().forEach(child -> parts.add(provenance(child)));
    }
    return Provenance.computed(budget.spendMerge(parts));
  }

  private void addCondition(List<Expr> condition, List<Provenance> parts) {
    boolean discreet = testsForNull(condition) || matches(condition);
    condition.forEach(part -> parts.add(discreet ? provenance(part).unshown() : provenance(part)));
  }

  private void addCall(Call call, List<Provenance> parts) {
    call.childrenButPartitionKeys().forEach(child -> parts.add(provenance(child)));
    parts.subList(0, call.counted()).replaceAll(part -> part.verbatim() ? part.unshown() : part);
    for (Expr key : call.partitionKeys()) {
      parts.add(isMatchable(key) ? provenance(key).unshown() : provenance(key));
    }
  }
}
