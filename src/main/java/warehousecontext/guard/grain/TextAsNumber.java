package warehousecontext.guard.grain;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Conditions;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Membership;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Operator.Meaning;
import warehousecontext.sql.Query;

/**
 * Finds a function's text that is compared with a number, on an engine that converts neither.
 *
 * <p>{@code strftime('%Y', placed_at) = 2026}
 */
record TextAsNumber(Analysis analysis) {
  private static final Set<String> ORDERS = Set.of("<", "<=", ">", ">=");
  private static final String MESSAGE =
      "%s() gives text, and is compared with a number. Here text equals no number, and is greater"
          + " than any. Write CAST(%<s(...) AS INTEGER), or compare it with text in quotes.";

  static Stream<String> find(Analysis analysis) {
    if (analysis.dialect().words(Words.UNCONVERTED_TEXT_FUNCTIONS).phrases().isEmpty()) {
      return Stream.empty();
    }
    TextAsNumber rule = new TextAsNumber(analysis);
    return analysis.query().all(Expr.class).stream()
        .flatMap(TextAsNumber::compared)
        .filter(operands -> operands.stream().anyMatch(Expr.Numeral.class::isInstance))
        .flatMap(operands -> operands.stream().flatMap(each -> rule.textFunction(each).stream()))
        .map(MESSAGE::formatted);
  }

  /** The operands of each comparison that this very expression makes. */
  private static Stream<List<Expr>> compared(Expr expr) {
    if (expr instanceof Case choice && choice.subject() != null) {
      Expr subject = choice.subject();
      return choice.whens().stream().map(when -> List.of(subject, when.test()));
    }
    return expr instanceof Expr.Chain chain
        ? Conditions.in(chain).stream().flatMap(TextAsNumber::compared)
        : Stream.empty();
  }

  private static Stream<List<Expr>> compared(List<Expr> test) {
    if (test.size() == 5 && Operator.means(test.get(1), Meaning.BETWEEN)) {
      return Stream.of(List.of(test.get(0), test.get(2)), List.of(test.get(0), test.get(4)));
    }
    if (test.size() == 3 && test.get(1) instanceof Operator sign && ORDERS.contains(sign.text())) {
      return Stream.of(List.of(test.get(0), test.get(2)));
    }
    return Membership.of(test).stream()
        .flatMap(in -> in.members().stream().map(member -> List.of(in.value(), member)));
  }

  /** The function that gives this value as text, here or in a subquery. */
  private Optional<String> textFunction(Expr value) {
    if (value.unwrapped() instanceof Expr.Column column) {
      Relation relation = analysis.relation(column.relation());
      Query definition = relation.definition();
      int index = relation.fields().indexOf(analysis.field(column));
      return definition != null
              && definition.body() instanceof Query.Select select
              && index < select.items().size()
          ? textFunction(select.values().get(index))
          : Optional.empty();
    }
    return value.unwrapped() instanceof Call call && givesText(call.function().name())
        ? Optional.of(call.function().name())
        : Optional.empty();
  }

  private boolean givesText(String function) {
    return analysis
        .dialect()
        .words(Words.UNCONVERTED_TEXT_FUNCTIONS)
        .contains(function.toUpperCase(Locale.ROOT));
  }
}
