package warehousecontext.guard.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Words;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sample;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.TableName;

/** Builds and takes apart parsed trees. Every name that it makes is exact in its letter case. */
final class Trees {
  private Trees() {}

  static Expr column(String relation, String name) {
    return new Expr.Name(List.of(Identifier.exact(relation), Identifier.exact(name)));
  }

  static Query.Item item(Expr value, String name) {
    return new Query.Item(value, Identifier.exact(name));
  }

  static Expr number(long value) {
    Expr digits = new Expr.Numeral(Long.toString(value).replace("-", ""));
    return value < 0 ? Expr.Chain.of(Operator.prefix("-"), digits) : digits;
  }

  static Expr infix(Expr left, String operator, Expr right) {
    return Expr.Chain.of(left.asOperand(), Operator.infix(operator), right.asOperand());
  }

  static Expr postfix(Expr value, String operator) {
    return Expr.Chain.of(value.asOperand(), Operator.postfix(operator));
  }

  /** Null for no conditions. */
  static @Nullable Expr and(List<Expr> conditions) {
    List<Expr> parts = new ArrayList<>();
    for (Expr condition : conditions) {
      if (!parts.isEmpty()) {
        parts.add(Operator.infix("AND"));
      }
      parts.add(conditions.size() == 1 ? condition : condition.asOperand());
    }
    return parts.isEmpty() ? null : Expr.Chain.joining(parts);
  }

  /** With its schema, so that no CTE of the agent's can stand in for it. */
  static From table(TableName name, String alias) {
    return aliased(new From.Named(name.path()), alias);
  }

  static From aliased(From source, String alias) {
    return new From.Aliased(source, Identifier.exact(alias), List.of());
  }

  static Query select(List<Query.Item> items, From from, List<Expr> where) {
    return select(false, items, from, where, 0);
  }

  /** A SELECT that groups by its first {@code keys} items. */
  static Query grouped(List<Query.Item> items, From from, List<Expr> where, int keys) {
    return select(false, items, from, where, keys);
  }

  static Query distinct(List<Query.Item> items, From from, List<Expr> where) {
    return select(true, items, from, where, 0);
  }

  private static Query select(
      boolean distinct, List<Query.Item> items, From from, List<Expr> where, int keys) {
    List<Expr> positions = IntStream.rangeClosed(1, keys).mapToObj(Trees::number).toList();
    return Query.of(
        new Query.Select(
            distinct,
            List.of(),
            List.copyOf(items),
            from,
            and(where),
            positions,
            null,
            null,
            Map.of(),
            Sample.NONE));
  }

  /**
   * Replaces the names that may mean a column: not a lambda's variables, {@code current_date} and
   * its like, or what stands in a subquery.
   */
  static Expr mapNames(Expr expr, Dialect dialect, Function<Expr.Name, Expr> change) {
    if (expr instanceof Expr.Name name) {
      return isBareFunction(name, dialect) ? name : change.apply(name).asOperand();
    }
    if (expr instanceof Expr.NameOrText either) {
      try {
        return mapNames(either.name(), dialect, change);
      } catch (Refusal unknown) {
        return either.text();
      }
    }
    if (expr instanceof Expr.Lambda lambda) {
      return lambda.map(
          body -> mapNames(body, dialect, name -> binds(lambda, name) ? name : change.apply(name)));
    }
    return expr.map(child -> mapNames(child, dialect, change));
  }

  /** The names that {@link #mapNames} would replace. */
  static List<Expr.Name> names(Expr expr, Dialect dialect) {
    List<Expr.Name> found = new ArrayList<>();
    mapNames(
        expr,
        dialect,
        name -> {
          found.add(name);
          return name;
        });
    return found;
  }

  /** Replaces each outermost aggregate. {@code MEASURE} is one, and a window is not. */
  static Expr mapAggregates(Expr expr, Function<Call, Expr> change) {
    return expr instanceof Call call && call.aggregates()
        ? change.apply(call)
        : expr.map(child -> mapAggregates(child, change));
  }

  /** The calls that {@link #mapAggregates} would replace. */
  static List<Call> aggregates(Expr expr) {
    return expr instanceof Call call && call.aggregates()
        ? List.of(call)
        : expr.children().stream().flatMap(child -> aggregates(child).stream()).toList();
  }

  private static boolean isBareFunction(Expr.Name name, Dialect dialect) {
    return name.path().size() == 1
        && !name.last().quoted()
        && dialect.function(Words.lower(name.last().text()), SqlFunction.Kind.BARE).isPresent();
  }

  private static boolean binds(Expr.Lambda lambda, Expr.Name name) {
    return lambda.parameters().stream()
        .anyMatch(
            parameter ->
                parameter instanceof Expr.Name variable
                    && variable.last().text().equalsIgnoreCase(name.path().get(0).text()));
  }
}
