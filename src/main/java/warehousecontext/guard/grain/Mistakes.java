package warehousecontext.guard.grain;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import warehousecontext.catalog.Catalog;
import warehousecontext.guard.Warning;
import warehousecontext.guard.resolve.Analysis;

/**
 * Warns of the mistakes that give a plausible number and that a query's text shows.
 *
 * <p>A false alarm teaches an agent to ignore warnings. So a rule speaks only where the keys or the
 * types bear it out, and its message states the fact and the rewrite without judging the answer.
 */
public final class Mistakes {
  static final int MOST_OF_A_CODE = 3;

  private record Rule(String code, BiFunction<Analysis, Definitions, Stream<String>> messages) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule("fan_out", FanOut::find),
          new Rule("join", WrongJoin::find),
          new Rule("no_match", (analysis, definitions) -> TextAsNumber.find(analysis)),
          new Rule("day_cut", DayCut::find),
          new Rule("integer_division", IntegerDivision::find));

  private final Definitions definitions;

  public Mistakes(Catalog catalog) {
    this.definitions = new Definitions(catalog);
  }

  /** The warnings for a whole statement. */
  public List<Warning> in(Analysis analysis) {
    return RULES.stream().flatMap(rule -> apply(rule, analysis).stream()).toList();
  }

  private List<Warning> apply(Rule rule, Analysis analysis) {
    try {
      return rule.messages
          .apply(analysis, definitions)
          .distinct()
          .limit(MOST_OF_A_CODE)
          .map(message -> new Warning(rule.code, message))
          .toList();
    } catch (StackOverflowError tooDeep) {
      // A rule follows a value through subqueries and views, each of which may be deeply nested.
      return List.of();
    }
  }
}
