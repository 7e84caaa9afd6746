package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import warehousecontext.catalog.Words;
import warehousecontext.sql.Call;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;

/** Names the stages of one plan and their columns, and puts stages side by side. */
final class Stages {
  private static final int LONGEST_NAME = 50;
  private static final Set<String> BOOLEAN_AGGREGATES = Set.of("bool_and", "bool_or", "every");

  private final Functions functions;
  private final PlanBudget budget;
  private final Set<String> taken = new HashSet<>();
  private final Set<String> booleans = new HashSet<>();
  private final Map<Expr, String> keyNames = new HashMap<>();

  /** Several metrics as expressions over one stage. */
  record Combined(Stage stage, List<Expr> values) {}

  Stages(Functions functions, PlanBudget budget) {
    this.budget = budget;
    this.functions = functions;
  }

  Stage stage(String hint, Query query) {
    return growing(hint, () -> query);
  }

  /** A stage that later metrics may add columns to, so that its query is built for each reader. */
  Stage growing(String hint, Supplier<Query> query) {
    budget.spendOnStage();
    return new Stage(name(hint), query);
  }

  /** A name like {@code hint} that nothing else in the plan has. */
  String name(String hint) {
    String plain = Words.lower(hint).replaceAll("[^a-z0-9_]", "_");
    String stem = plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
    String name = stem;
    for (int i = 2; !taken.add(name); i++) {
      name = stem + "_" + i;
    }
    return name;
  }

  /** The name of a key's column, which is the same in every stage. */
  String keyName(Expr key) {
    return keyNames.computeIfAbsent(
        key, unused -> name(key instanceof Expr.Name name ? name.last().text() : "key"));
  }

  Expr key(Stage stage, Expr key) {
    return stage.column(keyName(key));
  }

  /** A select list that starts with the keys, and is open to more. */
  List<Query.Item> keyItems(List<Expr> keys, UnaryOperator<Expr> value) {
    List<Query.Item> items = new ArrayList<>();
    keys.forEach(key -> items.add(Trees.item(value.apply(key), keyName(key))));
    return items;
  }

  /** Adds a column to a select list, and gives its name. */
  String add(List<Query.Item> items, Expr value, String hint) {
    String name = columnFor(value, hint);
    items.add(Trees.item(value, name));
    return name;
  }

  private String columnFor(Expr value, String hint) {
    String name = name(hint);
    if (isBoolean(value)) {
      booleans.add(name);
    }
    return name;
  }

  /**
   * Puts values side by side, with a row for each group that any of them has.
   *
   * <p>{@code SELECT k, max(a), max(b) FROM (SELECT k, a, NULL … UNION ALL SELECT k, NULL, b …)
   * GROUP BY k}
   *
   * <p>That is a full join in which null keys match, which MySQL lacks and PostgreSQL cannot plan.
   */
  Combined combine(List<Value> wanted, List<Expr> keys) {
    List<Value> values = wanted.stream().map(value -> whereCarried(value, wanted)).toList();
    List<Stage> stages = values.stream().map(Value::stage).distinct().toList();
    if (stages.size() == 1) {
      return new Combined(stages.get(0), values.stream().map(Value::expr).toList());
    }
    Map<Value, String> names = new LinkedHashMap<>();
    values.forEach(
        value ->
            names.computeIfAbsent(value, unused -> columnFor(value.expr(), hint(value.expr()))));
    Stage stack = stack(stages, names, keys);
    List<Query.Item> items = keyItems(keys, key -> key(stack, key));
    names.forEach(
        (v, name) ->
            items.add(Trees.item(functions.only(stack.column(name), isBoolean(v.expr())), name)));
    Stage combined = stage("combined", Trees.grouped(items, stack.from(), List.of(), keys.size()));
    names.forEach(
        (value, name) ->
            combined.carried.put(value, functions.filled(combined.column(name), value.fill())));
    return new Combined(combined, values.stream().map(combined.carried::get).toList());
  }

  /**
   * Gives a value that has a window a stage of its own, so that a share of the total is one of all
   * the groups, and not of those that the query's HAVING keeps.
   */
  Value settled(Value value, List<Expr> keys) {
    if (!value.expr().anyCall(call -> call.over() != null)) {
      return value;
    }
    List<Query.Item> items = keyItems(keys, key -> key(value.stage(), key));
    String column = add(items, value.expr(), "value");
    Stage stage = stage("windowed", Trees.select(items, value.stage().from(), List.of()));
    return new Value(stage, stage.column(column));
  }

  /** A ratio's stage may hold the numerator already, which then need not be read again. */
  private static Value whereCarried(Value value, List<Value> others) {
    for (Value other : others) {
      Expr column = other.stage().carried.get(value);
      if (column != null) {
        return new Value(other.stage(), column, value.fill());
      }
    }
    return value;
  }

  /** Two branches at a time: PostgreSQL and Oracle take a column of two NULLs to be text. */
  private Stage stack(List<Stage> stages, Map<Value, String> names, List<Expr> keys) {
    int half = stages.size() / 2;
    List<Query> branches = new ArrayList<>();
    for (List<Stage> part : List.of(stages.subList(0, half), stages.subList(half, stages.size()))) {
      Stage source = part.size() == 1 ? part.get(0) : stack(part, names, keys);
      List<Query.Item> items = keyItems(keys, key -> key(source, key));
      names.forEach(
          (value, name) -> {
            if (part.contains(value.stage())) {
              items.add(Trees.item(part.size() == 1 ? value.expr() : source.column(name), name));
            } else if (stages.contains(value.stage())) {
              items.add(Trees.item(Expr.Keyword.NULL, name));
            }
          });
      branches.add(Trees.select(items, source.from(), List.of()));
    }
    var unionAll = new Query.SetOperator(Query.SetOperator.Kind.UNION, true, false);
    return stage("stacked", Query.of(new Query.Compound(branches, List.of(unionAll))));
  }

  /** Whether its form shows that a value is true or false. No types are known yet. */
  private boolean isBoolean(Expr value) {
    Expr expr = value.unwrapped();
    if (expr instanceof Call call) {
      String function = Words.lower(call.function().name());
      return BOOLEAN_AGGREGATES.contains(function)
          || (function.equals("coalesce") && call.values().stream().anyMatch(this::isBoolean));
    }
    if (expr instanceof Expr.Chain chain) {
      return chain.parts().stream().anyMatch(Stages::isLogical);
    }
    return expr instanceof Expr.Name column && booleans.contains(column.last().text());
  }

  private static boolean isLogical(Expr part) {
    return part instanceof Operator operator
        && (operator.meaning().tests()
            || operator.meaning() == Operator.Meaning.AND
            || operator.meaning() == Operator.Meaning.OR);
  }

  private static String hint(Expr value) {
    return value instanceof Expr.Name name ? name.last().text() : "value";
  }
}
