package warehousecontext.guard.privacy;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** Finds every use that a statement makes of a personal or hidden column, at any depth. */
public final class PiiUses {
  final Analysis analysis;
  private final Concatenations concatenations;
  private final List<PiiUse> found = new ArrayList<>();

  private PiiUses(Analysis analysis) {
    this.analysis = analysis;
    this.concatenations = new Concatenations(analysis);
  }

  public static List<PiiUse> in(Analysis analysis) {
    if (!analysis.readsSensitiveTable()) {
      return List.of();
    }
    PiiUses uses = new PiiUses(analysis);
    uses.query(analysis.query(), uses.at(Use.RETURNED));
    analysis.outerColumns().forEach(uses.at(Use.CORRELATED)::compare);
    return List.copyOf(uses.found);
  }

  Site at(Use use) {
    return new Site(this, use, "", null);
  }

  void add(PiiUse use) {
    found.add(use);
  }

  /** Walks a query whose result's values go to {@code result}. */
  void query(Query query, Site result) {
    query
        .with()
        .forEach(cte -> query(cte.query(), at(cte.recursive() ? Use.RECURSES : Use.PASSED_ON)));
    at(Use.LIMIT).walk(query.slice().limit());
    at(Use.OFFSET).walk(query.slice().offset());
    List<Expr> keys = query.sortKeys();
    query.selects().forEach(select -> keys(keys, select, at(Use.SORT_KEY)::walk));
    if (query.body() instanceof Query.Select select) {
      select(RidingKeys.groupedIfDistinct(select, query.orderBy(), analysis), result);
    } else {
      Query.Compound compound = (Query.Compound) query.body();
      IdleColumns idle = new IdleColumns(analysis);
      idle.values(compound).forEach(value -> leftOut(value, result));
      compound(idle.replaced(compound, Expr.Keyword.NULL), result);
    }
  }

  /** Notes a value that the mask replaces where it is made. */
  private void leftOut(Expr value, Site result) {
    concatenations
        .personalIn(value)
        .forEach((result.use().allowed ? at(Use.CONCATENATED) : result)::column);
  }

  private void compound(Query.Compound compound, Site result) {
    List<Query.Select> selects = Query.of(compound).selects();
    compound.branches().forEach(branch -> query(branch, result));
    for (Query.SetOperator operator : new LinkedHashSet<>(compound.operators())) {
      Site site = new Site(this, Use.SET_OPERATION, operator.toString(), null);
      if (!operator.appends()) {
        selects.forEach(
            select -> wholeItems(select).forEach(operator.byName() ? site::walk : site::compare));
      }
    }
    boolean converts =
        result.use() == Use.RECURSES && !analysis.dialect().has(Trait.UNTYPED_RECURSION);
    UnionColumns columns = new UnionColumns(analysis, converts);
    columns
        .mixed(selects)
        .forEach(
            value -> concatenations.personalIn(value).forEach(at(Use.APPENDED_TO_OTHERS)::column));
  }

  /** The items that are a personal value as a whole. */
  private List<Expr> wholeItems(Query.Select select) {
    return select.values().stream().filter(concatenations::isWhole).toList();
  }

  private void select(Query.Select select, Site result) {
    Set<Expr> riding = RidingKeys.of(select, analysis);
    boolean rollsUp = select.groupKeys().stream().anyMatch(Expr.Grouping.class::isInstance);
    Site splitting = at(rollsUp ? Use.ROLLUP_KEY : Use.GROUP_KEY);
    keys(select.groupBy(), select, key -> groupKey(key, riding, splitting));
    for (Expr value : select.values()) {
      if (concatenations.isWhole(value)) {
        wholeItem(value, select, result);
      } else {
        at(Use.COMPUTED).walk(value);
      }
    }
    keys(select.distinctOn(), select, at(Use.DISTINCT_KEY)::walk);
    at(Use.WHERE).walk(select.where());
    at(Use.HAVING).walk(select.having());
    at(Use.QUALIFY).walk(select.qualify());
    if (select.from() != null) {
      select.from().accept(new SourceUses(this));
    }
  }

  private void groupKey(Expr key, Set<Expr> riding, Site splitting) {
    if (riding.contains(key)) {
      concatenations.personalIn(key).forEach(at(Use.RIDING)::column);
    } else {
      splitting.compare(key);
    }
  }

  private void wholeItem(Expr value, Query.Select select, Site result) {
    if (value instanceof Expr.Column column) {
      result.column(column);
    } else {
      leftOut(value, result);
    }
    if (select.distinct() && select.distinctOn().isEmpty()) {
      at(Use.DISTINCT).compare(value);
    }
    if (select.groups() && !analysis.dialect().has(Trait.UNGROUPED_COLUMNS)) {
      // The mask would make an answer of what the warehouse rejects.
      List<Expr> keys = select.groupKeys();
      concatenations.personalIn(value).stream()
          .filter(column -> keys.stream().noneMatch(key -> key.any(column::equals)))
          .forEach(at(Use.GROUPED_ITEM)::column);
    }
  }

  /** Keys can mean select items without naming them: by position, by alias, or as ALL. */
  private void keys(List<Expr> keys, Query.Select select, Consumer<Expr> use) {
    for (Expr key : new LinkedHashSet<>(keys)) {
      if (key.equals(Expr.Keyword.ALL)) {
        wholeItems(select).forEach(use);
      } else if (key instanceof Expr.Output output) {
        // A branch of UNION BY NAME can be narrower; its items are all refused anyway.
        if (output.position() <= select.items().size()
            && concatenations.isWhole(select.valueOf(output))) {
          use.accept(select.valueOf(output));
        }
      } else if (key instanceof Expr.Grouping
          || (key instanceof Expr.Enclosed row
              && row.brackets() == Expr.Enclosed.Brackets.PARENS)) {
        keys(key.children(), select, use);
      } else {
        use.accept(key);
      }
    }
  }
}
