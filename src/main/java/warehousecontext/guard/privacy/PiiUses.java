package warehousecontext.guard.privacy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Origin;
import warehousecontext.guard.resolve.Provenance;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Call;
import warehousecontext.sql.Case;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Expr;
import warehousecontext.sql.ExprVisitor;
import warehousecontext.sql.From;
import warehousecontext.sql.FromVisitor;
import warehousecontext.sql.Interval;
import warehousecontext.sql.Measure;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Unpivot;

/** Finds every use that a statement makes of a personal or hidden column, at any depth. */
public final class PiiUses {
  private final Analysis analysis;
  private final List<PiiUse> found = new ArrayList<>();

  private PiiUses(Analysis analysis) {
    this.analysis = analysis;
  }

  public static List<PiiUse> in(Analysis analysis) {
    PiiUses uses = new PiiUses(analysis);
    uses.query(analysis.query(), uses.at(Use.RETURNED));
    analysis.outerColumns().forEach(uses.at(Use.CORRELATED)::column);
    return List.copyOf(uses.found);
  }

  private Site at(Use use) {
    return new Site(use, "");
  }

  /** Walks a query whose result's values go to {@code result}. */
  private void query(Query query, Site result) {
    query
        .with()
        .forEach(cte -> query(cte.query(), at(cte.recursive() ? Use.RECURSES : Use.PASSED_ON)));
    at(Use.LIMIT).walk(query.slice().limit());
    at(Use.OFFSET).walk(query.slice().offset());
    List<Expr> keys = query.orderBy().stream().map(Sort::key).toList();
    query.selects().forEach(select -> keys(keys, select, at(Use.SORT_KEY)));
    if (query.body() instanceof Query.Select select) {
      select(select, result);
    } else {
      compound((Query.Compound) query.body(), query.selects(), result);
    }
  }

  private void compound(Query.Compound compound, List<Query.Select> selects, Site result) {
    Site branches =
        compound.operators().stream()
            .filter(operator -> !operator.appends())
            .map(operator -> new Site(Use.SET_OPERATION, operator.toString()))
            .findFirst()
            .orElse(result);
    compound.branches().forEach(branch -> query(branch, branches));
    for (int i = 0; branches.use.allowed && i < selects.get(0).items().size(); i++) {
      int position = i;
      List<Expr> column =
          selects.stream()
              .filter(select -> position < select.items().size())
              .map(select -> select.items().get(position).value())
              .toList();
      if (!isUniform(column) || (result.use == Use.RECURSES && !isOfOneExactType(column))) {
        column.forEach(at(Use.APPENDED_TO_OTHERS)::noteIfColumn);
      }
    }
  }

  /** Whether the values are only nulls and unchanged personal columns of one type. */
  private boolean isUniform(List<Expr> values) {
    Set<String> types = new HashSet<>();
    for (Expr value : values) {
      if (value instanceof Expr.Column column) {
        Provenance from = analysis.field(column).provenance();
        if (!from.verbatim() || !from.reads().stream().allMatch(Origin::concealed)) {
          return false;
        }
        from.reads().forEach(origin -> types.add(withoutLength(origin.type())));
      } else if (!value.equals(Expr.Keyword.NULL)) {
        return false;
      }
    }
    return types.size() == 1;
  }

  /**
   * Whether no value is a mere null, and all have the same length too. Each step of a recursion is
   * converted to the first one's type, and a value that did not fit would raise a telling error.
   */
  private boolean isOfOneExactType(List<Expr> values) {
    Set<String> types = new HashSet<>();
    for (Expr value : values) {
      Set<Origin> origins =
          value instanceof Expr.Column column
              ? analysis.field(column).provenance().reads()
              : Set.of();
      if (origins.isEmpty()) {
        return false;
      }
      origins.forEach(origin -> types.add(origin.type()));
    }
    return types.size() == 1;
  }

  private static String withoutLength(String type) {
    return type.replaceFirst("\\(\\d+\\)$", "").toLowerCase(Locale.ROOT);
  }

  private void select(Query.Select select, Site result) {
    keys(select.groupBy(), select, at(Use.GROUP_KEY));
    Site columns = result.use.allowed ? ofWholeItems(select, result) : result;
    for (Expr value : select.values()) {
      (value instanceof Expr.Column ? columns : at(Use.COMPUTED)).walk(value);
    }
    keys(select.distinctOn(), select, at(Use.DISTINCT_KEY));
    at(Use.WHERE).walk(select.where());
    at(Use.HAVING).walk(select.having());
    at(Use.QUALIFY).walk(select.qualify());
    if (select.from() != null) {
      select.from().accept(new Sources());
    }
  }

  private Site ofWholeItems(Query.Select select, Site result) {
    if (select.distinct() && select.distinctOn().isEmpty()) {
      return at(Use.DISTINCT);
    }
    boolean grouped = select.groups() && !analysis.dialect().has(Trait.UNGROUPED_COLUMNS);
    return grouped ? at(Use.GROUPED_ITEM) : result;
  }

  /** Keys can mean select items without naming them: by position, by alias, or as ALL. */
  private void keys(List<Expr> keys, Query.Select select, Site site) {
    for (Expr key : new LinkedHashSet<>(keys)) {
      if (key.equals(Expr.Keyword.ALL)) {
        select.values().forEach(site::noteIfColumn);
      } else if (key instanceof Expr.Output output) {
        // A branch of UNION BY NAME can be narrower; its items are all refused anyway.
        if (output.position() <= select.items().size()) {
          site.noteIfColumn(select.valueOf(output));
        }
      } else if (key instanceof Expr.Grouping || key instanceof Expr.Enclosed) {
        keys(key.children(), select, site);
      } else {
        site.walk(key);
      }
    }
  }

  /** A place in the statement. Each column in an expression that stands there has its use. */
  private final class Site implements ExprVisitor.OfResolved<Site> {
    private final Use use;
    private final String construct;

    Site(Use use, String construct) {
      this.use = use;
      this.construct = construct;
    }

    Site walk(@Nullable Expr expr) {
      return expr == null ? this : expr.accept(this);
    }

    Site walk(List<Expr> expressions) {
      expressions.forEach(this::walk);
      return this;
    }

    void noteIfColumn(Expr value) {
      note(value, false);
    }

    private void note(Expr value, boolean nullTest) {
      analysis
          .concealed(value)
          .ifPresent(origin -> found.add(new PiiUse(origin, use, construct, nullTest)));
    }

    @Override
    public Site column(Expr.Column column) {
      noteIfColumn(column);
      return this;
    }

    @Override
    public Site chain(Expr.Chain chain) {
      List<Expr> parts = chain.parts();
      for (int i = 0; i < parts.size(); i++) {
        Expr next = i + 1 < parts.size() ? parts.get(i + 1) : chain;
        if (parts.get(i) instanceof Expr.Column column) {
          note(
              column,
              Operator.means(next, Operator.Meaning.IS_NULL)
                  || Operator.means(next, Operator.Meaning.IS_NOT_NULL));
        } else {
          walk(parts.get(i));
        }
      }
      return this;
    }

    @Override
    public Site call(Call call) {
      List<Expr> children = call.children();
      if (!call.counts() || !(children.get(0).unwrapped() instanceof Expr.Column counted)) {
        return walk(children);
      }
      boolean several = analysis.field(counted).provenance().shows().size() > 1;
      at(call.arguments().distinct() && several ? Use.COUNTED_WITH_OTHERS : Use.COUNTED)
          .column(counted);
      return walk(children.subList(1, children.size()));
    }

    @Override
    public Site subquery(Expr.Subquery subquery) {
      query(subquery.query(), at(subquery.exists() ? Use.PASSED_ON : Use.SUBQUERY_VALUE));
      return this;
    }

    @Override
    public Site atom(Expr.Atom atom) {
      return this;
    }

    /** A position stands only as a key, which {@link #keys} has followed to its item. */
    @Override
    public Site output(Expr.Output output) {
      throw new IllegalArgumentException("Not a key: " + output);
    }

    /** A lambda's variable takes its values from the other arguments of the same call. */
    @Override
    public Site variable(Expr.Variable variable) {
      return this;
    }

    /** It is counted, which shows none of its columns. */
    @Override
    public Site wholeRow(Expr.WholeRow row) {
      return this;
    }

    @Override
    public Site enclosed(Expr.Enclosed enclosed) {
      return walk(enclosed.items());
    }

    @Override
    public Site grouping(Expr.Grouping grouping) {
      return walk(grouping.keys());
    }

    @Override
    public Site lambda(Expr.Lambda lambda) {
      return walk(lambda.body());
    }

    @Override
    public Site choice(Case choice) {
      return walk(choice.children());
    }

    @Override
    public Site cast(Cast cast) {
      return walk(cast.value());
    }

    @Override
    public Site interval(Interval interval) {
      return walk(interval.children());
    }

    @Override
    public Site measure(Measure measure) {
      return walk(measure.definition());
    }
  }

  /** Walks a FROM clause. */
  private final class Sources implements FromVisitor.OfResolved<Sources> {
    @Override
    public Sources join(From.Join join) {
      join.left().accept(this);
      join.right().accept(this);
      at(Use.JOIN_CONDITION).walk(join.match()).walk(join.on());
      return this;
    }

    @Override
    public Sources bound(From.Bound bound) {
      if (bound.sample().byPlace() && !analysis.dialect().has(Trait.SAMPLES_BY_ROW_NUMBER)) {
        Relation relation = analysis.relation(bound.relation());
        relation.fields().forEach(field -> at(Use.SAMPLED_BY_PLACE).column(relation.column(field)));
      }
      return bound.source().accept(this);
    }

    @Override
    public Sources pivot(Pivot pivot) {
      pivot.axes().forEach(axis -> at(Use.PIVOT_KEY).walk(axis.key()));
      at(Use.PIVOT_GROUP).walk(pivot.groups());
      for (Query.Item aggregate : pivot.aggregates()) {
        at(Use.COMPUTED).walk(aggregate.value());
        if (aggregate.value().anyCall(call -> call.arguments().distinct())) {
          // Here a distinct count cannot be kept from ordering the groups.
          List<Expr.Column> columns = new ArrayList<>();
          Rewriter.collecting(Expr.Column.class, columns).expr(aggregate.value());
          columns.forEach(at(Use.DISTINCT)::column);
        }
      }
      return pivot.source().accept(this);
    }

    @Override
    public Sources unpivot(Unpivot unpivot) {
      unpivot.entries().forEach(entry -> at(Use.UNPIVOTED).walk(entry.values()));
      return unpivot.source().accept(this);
    }

    @Override
    public Sources stored(From.Stored table) {
      return this;
    }

    /** A CTE is walked once, where it is defined. */
    @Override
    public Sources cteName(From.CteName cte) {
      return this;
    }

    @Override
    public Sources derived(From.Derived derived) {
      query(derived.query(), at(Use.PASSED_ON));
      return this;
    }

    @Override
    public Sources values(From.Values values) {
      values.rows().forEach(at(Use.VALUES)::walk);
      return this;
    }

    @Override
    public Sources generated(From.Generated generated) {
      at(Use.TABLE_FUNCTION).walk(generated.call());
      return this;
    }
  }
}
