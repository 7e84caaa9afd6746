package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Catalog;
import warehousecontext.catalog.Join;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;

/**
 * Finds an equation between columns that the keys tie to different things.
 *
 * <p>{@code orders o JOIN customers c ON c.id = o.id}
 */
record WrongJoin(Analysis analysis, Definitions definitions) {

  static Stream<String> find(Analysis analysis, Definitions definitions) {
    WrongJoin rule = new WrongJoin(analysis, definitions);
    return analysis.selects().stream().flatMap(query -> rule.check((Query.Select) query.body()));
  }

  private Stream<String> check(Query.Select select) {
    List<Conjunct> conditions = new ArrayList<>(Conjunct.of(select.where()));
    Set<Conjunct> natural = new HashSet<>();
    for (From.Join join : joinsIn(select.from())) {
      conditions.addAll(Conjunct.of(join.on()));
      natural.addAll(Conjunct.of(join.natural() ? join.on() : null));
    }
    Namesakes namesakes = new Namesakes(analysis, conditions, natural);
    return conditions.stream()
        .flatMap(condition -> check(condition).or(() -> namesakes.check(condition)).stream());
  }

  private static List<From.Join> joinsIn(@Nullable From from) {
    if (!(from instanceof From.Join join)) {
      return new ArrayList<>();
    }
    List<From.Join> joins = joinsIn(join.left());
    joins.addAll(joinsIn(join.right()));
    joins.add(join);
    return joins;
  }

  /** {@code a IN (SELECT b …)} equates its columns too. */
  private Optional<String> check(Conjunct condition) {
    List<Expr> parts = condition.parts();
    if (parts.size() == 3
        && Operator.means(parts.get(1), Operator.Meaning.MEMBERSHIP)
        && parts.get(2).unwrapped() instanceof Expr.Subquery list
        && list.query().body() instanceof Query.Select select) {
      return check(parts.get(0), select.values().get(0));
    }
    return condition.equation().flatMap(equation -> check(equation.left(), equation.right()));
  }

  private Optional<String> check(Expr left, Expr right) {
    return identifier(left)
        .flatMap(
            one -> identifier(right).filter(one::differsFrom).map(other -> message(one, other)));
  }

  private Optional<KeyColumn> identifier(Expr value) {
    return value.unwrapped() instanceof Cast cast
        ? identifier(cast.value())
        : analysis
            .copyOf(value)
            .flatMap(column -> KeyColumn.of(analysis.catalog(), definitions.copies(column)));
  }

  private String message(KeyColumn one, KeyColumn other) {
    Catalog catalog = analysis.catalog();
    String advice =
        catalog.joins(catalog.table(one.column().table()).orElseThrow()).stream()
            .filter(join -> join.table().equals(other.column().table()))
            .map(Join::on)
            .findFirst()
            .map(on -> "The known join is " + on + ".")
            .orElse("describe_table lists the known joins; these two may need a table between.");
    return "%s is matched with %s, but the keys tie them to different things. %s"
        .formatted(described(one), described(other), advice);
  }

  private String described(KeyColumn key) {
    Catalog catalog = analysis.catalog();
    Origin column = key.column();
    String name =
        catalog.displayName(column.table()) + "." + catalog.dialect().identifier(column.column());
    return key.things().stream()
        .filter(thing -> catalog.isVisible(thing) && !thing.name().equals(column.table()))
        .findFirst()
        .map(thing -> name + " (a key of " + catalog.displayName(thing.name()) + ")")
        .orElse(name);
  }
}
