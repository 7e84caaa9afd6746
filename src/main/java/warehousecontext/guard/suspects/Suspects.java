package warehousecontext.guard.suspects;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Operator.Meaning;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Query.Select;
import warehousecontext.sql.SqlFunction.Flag;

/**
 * Finds the conditions that an answer cannot do without, which can therefore explain why it has no
 * rows, or a zero. In {@code WHERE a = 'x' AND (b = 'y' OR c > 1) AND NOT d = 'z'} that is only the
 * first.
 */
public final class Suspects {
  /** Each may cost a query, and one is enough to act on. */
  private static final int MOST = 6;

  private final Analysis analysis;

  public Suspects(Analysis analysis) {
    this.analysis = analysis;
  }

  /** Those that would leave the answer without rows. */
  public List<Suspect> ofNoRows() {
    return search(walk -> walk.rows(analysis.query()));
  }

  /** Those that would make one of these outputs, counted from 0, zero or null. */
  public List<Suspect> ofZeroIn(List<Integer> outputs) {
    return search(walk -> outputs.forEach(output -> walk.output(analysis.query(), output)));
  }

  /** Whether the answer's rows come from several selects, so that any one may be a zero total. */
  public boolean isStacked() {
    return analysis.query().body() instanceof Query.Compound;
  }

  /**
   * Each list of texts that is kept or left out, at any depth. A stray text in one changes the
   * answer without emptying it.
   */
  public List<TextCondition> lists() {
    return analysis.query().all(Expr.Chain.class).stream()
        .flatMap(chain -> Conjunct.of(chain).stream())
        .flatMap(conjunct -> lists(conjunct.parts()))
        .filter(test -> test.operator().equals("IN"))
        .distinct()
        .toList();
  }

  private Stream<TextCondition> lists(List<Expr> parts) {
    return textCondition(parts)
        .map(Stream::of)
        .orElseGet(
            () ->
                alternatives(parts).stream()
                    .map(
                        run ->
                            TextCondition.of(run, analysis)
                                .or(() -> TextCondition.excludedBy(run, analysis)))
                    .flatMap(Optional::stream));
  }

  /** {@code a = 'x' OR a = 'y'} counts as {@code a IN ('x', 'y')}. */
  private Optional<TextCondition> textCondition(List<Expr> parts) {
    List<List<Expr>> runs = alternatives(parts);
    List<TextCondition> tests =
        runs.stream().flatMap(run -> TextCondition.of(run, analysis).stream()).toList();
    if (tests.size() < runs.size() || tests.size() == 1) {
      return runs.size() == 1 ? tests.stream().findFirst() : Optional.empty();
    }
    Origin column = tests.get(0).column();
    List<String> texts = tests.stream().flatMap(test -> test.texts().stream()).toList();
    return tests.stream().allMatch(test -> test.isLiteral() && test.column().equals(column))
        ? Optional.of(new TextCondition(column, List.of(), "IN", texts))
        : Optional.empty();
  }

  private List<Suspect> search(Consumer<Walk> start) {
    Walk walk = new Walk();
    start.accept(walk);
    return walk.found.stream().limit(MOST).toList();
  }

  /** The runs of parts that OR joins. */
  private static List<List<Expr>> alternatives(List<Expr> parts) {
    List<List<Expr>> runs = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= parts.size(); i++) {
      if (i == parts.size() || Operator.means(parts.get(i), Meaning.OR)) {
        runs.add(parts.subList(start, i));
        start = i + 1;
      }
    }
    return runs;
  }

  /** One search. It enters each part once, however often a CTE is used. */
  private final class Walk {
    private final Set<Suspect> found = new LinkedHashSet<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** What the query needs to have any rows. A union has none only if no branch has. */
    void rows(Query query) {
      if (query.body() instanceof Query.Compound compound) {
        for (int i = 0; i < compound.branches().size(); i++) {
          if (i == 0 || !subtracts(compound.operators().get(i - 1))) {
            rows(compound.branches().get(i));
          }
        }
      } else if (query.body() instanceof Select select) {
        filters(select);
      }
    }

    private void filters(Select select) {
      if (seen.add(select)) {
        condition(select.where());
        from(select.from());
        condition(select.having());
        condition(select.qualify());
      }
    }

    private void from(@Nullable From from) {
      if (from instanceof From.Bound bound) {
        Optional.ofNullable(analysis.relation(bound.relation()).definition()).ifPresent(this::rows);
      } else if (from instanceof From.Join join) {
        boolean keepsLeft = join.kind().keepsLeft() || join.kind() == From.Join.Kind.ANTI;
        if (!join.kind().keepsRight()) {
          from(join.left());
        }
        if (!keepsLeft) {
          from(join.right());
        }
        if (!keepsLeft && !join.kind().keepsRight()) {
          condition(join.on());
        }
      }
    }

    private void condition(@Nullable Expr condition) {
      for (Conjunct conjunct : Conjunct.of(condition)) {
        List<Expr> parts = conjunct.parts();
        textCondition(parts).ifPresent(found::add);
        if (found.size() < MOST) {
          NotIn.of(parts, analysis).ifPresent(found::add);
        }
        boolean needsLast =
            parts.size() == 1
                || (parts.size() == 3
                    && (parts.get(1).equals(Operator.infix("IN"))
                        || Operator.means(parts.get(1), Meaning.EQUALS)));
        if (needsLast && parts.get(parts.size() - 1).unwrapped() instanceof Expr.Subquery inner) {
          rows(inner.query());
        }
      }
    }

    void output(Query query, int index) {
      for (Select select : query.selects()) {
        if (index < select.items().size() && seen.add(select.items().get(index))) {
          value(select.items().get(index).value(), select);
        }
      }
    }

    /** What a value of this select needs to be other than zero or null. */
    private void value(Expr value, Select select) {
      if (value instanceof Expr.Subquery inner) {
        rows(inner.query());
        output(inner.query(), 0);
      } else if (value instanceof Expr.Column column) {
        column(column, select);
      } else if (value instanceof Case choice) {
        choice(choice);
      } else {
        if (value instanceof Call call) {
          call(call, select);
        }
        value.children().forEach(child -> value(child, select));
      }
    }

    private void call(Call call, Select select) {
      if (call.aggregates() && select.groupBy().isEmpty()) {
        filters(select);
      }
      condition(call.filter());
      boolean testsFirst =
          call.has(Flag.COUNTS_TESTS)
              || call.has(Flag.SUMS)
              || (call.has(Flag.CHOOSES) && isNothing(call.values().get(call.values().size() - 1)));
      if (testsFirst && !call.values().isEmpty()) {
        condition(call.values().get(0));
      }
    }

    private void choice(Case choice) {
      if (choice.whens().size() == 1 && isNothing(choice.otherwise())) {
        Expr test = choice.whens().get(0).test();
        Expr subject = choice.subject();
        condition(subject == null ? test : Expr.Chain.of(subject, Operator.infix("="), test));
      }
    }

    /** The values above one column of a pivot. The last axis changes fastest. */
    private void heading(Pivot pivot, int number) {
      int rest = number;
      for (int i = pivot.axes().size() - 1; i >= 0; i--) {
        Pivot.Axis axis = pivot.axes().get(i);
        List<Expr> keys = row(axis.key());
        List<Expr> values = row(axis.values().get(rest % axis.values().size()).value());
        for (int k = 0; k < Math.min(keys.size(), values.size()); k++) {
          condition(Expr.Chain.of(keys.get(k), Operator.infix("="), values.get(k)));
        }
        rest /= axis.values().size();
      }
    }

    private void column(Expr.Column column, Select select) {
      Relation relation = analysis.relation(column.relation());
      Query definition = relation.definition();
      int index = relation.fields().indexOf(analysis.field(column));
      if (definition != null) {
        output(definition, index);
      } else if (relation.source() instanceof Pivot pivot && index >= pivot.groups().size()) {
        heading(pivot, (index - pivot.groups().size()) / pivot.aggregates().size());
      }
      for (From from = select.from(); from instanceof From.Join join; from = join.left()) {
        if (join.kind().keepsLeft()
            && join.right() instanceof From.Bound right
            && right.relation() == column.relation()
            && seen.add(join)) {
          condition(join.on());
          from(right);
        }
      }
    }
  }

  private static List<Expr> row(Expr value) {
    return value.unwrapped() instanceof Expr.Enclosed row ? row.items() : List.of(value);
  }

  private static boolean subtracts(Query.SetOperator operator) {
    return operator.kind() == Query.SetOperator.Kind.EXCEPT
        || operator.kind() == Query.SetOperator.Kind.MINUS;
  }

  private static boolean isNothing(@Nullable Expr value) {
    return value == null
        || value.equals(Expr.Keyword.NULL)
        || (value instanceof Expr.Numeral number && number.text().matches("[0.]+"));
  }
}
