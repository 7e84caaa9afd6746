package warehousecontext.guard.privacy;

import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.From;
import warehousecontext.sql.FromVisitor;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Unpivot;

/** Finds the uses of personal columns in a FROM clause. */
record SourceUses(PiiUses uses) implements FromVisitor.OfResolved<SourceUses> {
  @Override
  public SourceUses join(From.Join join) {
    join.left().accept(this);
    join.right().accept(this);
    uses.at(Use.JOIN_CONDITION).walk(join.match()).walk(join.on());
    return this;
  }

  @Override
  public SourceUses bound(From.Bound bound) {
    if (bound.sample().byPlace() && !uses.analysis.dialect().has(Trait.SAMPLES_BY_ROW_NUMBER)) {
      Relation relation = uses.analysis.relation(bound.relation());
      relation
          .fields()
          .forEach(field -> uses.at(Use.SAMPLED_BY_PLACE).column(relation.column(field)));
    }
    return bound.source().accept(this);
  }

  @Override
  public SourceUses pivot(Pivot pivot) {
    pivot.axes().forEach(axis -> uses.at(Use.PIVOT_KEY).walk(axis.key()));
    uses.at(Use.PIVOT_GROUP).walk(pivot.groups());
    for (Query.Item aggregate : pivot.aggregates()) {
      uses.at(Use.COMPUTED).walk(aggregate.value());
      if (aggregate.value().anyCall(call -> call.arguments().distinct())) {
        // Here a distinct count cannot be kept from ordering the groups.
        new Concatenations(uses.analysis)
            .personalIn(aggregate.value())
            .forEach(uses.at(Use.DISTINCT)::column);
      }
    }
    return pivot.source().accept(this);
  }

  @Override
  public SourceUses unpivot(Unpivot unpivot) {
    unpivot.entries().forEach(entry -> uses.at(Use.UNPIVOTED).walk(entry.values()));
    return unpivot.source().accept(this);
  }

  @Override
  public SourceUses stored(From.Stored table) {
    return this;
  }

  /** A CTE is walked once, where it is defined. */
  @Override
  public SourceUses cteName(From.CteName cte) {
    return this;
  }

  @Override
  public SourceUses derived(From.Derived derived) {
    uses.query(derived.query(), uses.at(Use.PASSED_ON));
    return this;
  }

  @Override
  public SourceUses values(From.Values values) {
    values.rows().forEach(uses.at(Use.VALUES)::walk);
    return this;
  }

  @Override
  public SourceUses generated(From.Generated generated) {
    uses.at(Use.TABLE_FUNCTION).walk(generated.call());
    return this;
  }
}
