package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Cast;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Label;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/**
 * Resolves a pivot. Its values and aggregates are printed under aliases of the guard's own, so that
 * no rule of the warehouse for naming its columns need be relied on.
 */
final class PivotResolver {
  /** A column of the result so far: what the agent calls it, and what it is printed as. */
  private record Heading(String name, String printed) {
    Heading then(Heading next) {
      return new Heading(name + "_" + next.name, printed + "_" + next.printed);
    }
  }

  private final Resolver resolver;
  private final Dialect dialect;
  private final Pivot written;
  private final PivotSource source;
  private final String prefix;

  PivotResolver(FromResolver around, Pivot written) {
    this.resolver = around.resolver();
    this.dialect = resolver.dialect;
    this.written = written;
    this.source = PivotSource.of(around, written.source());
    this.prefix = source.freePrefix();
  }

  FromResolver.Result resolve(RelationBinder binder) {
    List<Query.Item> aggregates = new ArrayList<>();
    boolean several = written.aggregates().size() > 1;
    for (Query.Item item : written.aggregates()) {
      aggregates.add(
          new Query.Item(source.expression(item.value()), several ? alias(aggregates) : null));
    }
    List<Pivot.Axis> axes = written.axes().stream().map(this::axis).toList();
    List<Expr> keys = axes.stream().map(Pivot.Axis::key).toList();
    List<Expr> values = aggregates.stream().map(Query.Item::value).toList();
    List<Field> fields = groupFields(Stream.concat(keys.stream(), values.stream()).toList());
    List<Expr> groups = fields.stream().<Expr>map(source.relation()::column).toList();
    addValueFields(fields, axes, aggregates);
    noteGrouping(values, Stream.concat(groups.stream(), keys.stream()).toList());
    Expr whenNull = Expr.mapIfAny(written.whenNull(), source::constant);
    return binder.query(
        new Pivot(source.from(), aggregates, axes, groups, whenNull), "", fields, null);
  }

  private Identifier alias(List<Query.Item> earlier) {
    return Identifier.exact(prefix + (earlier.size() + 1));
  }

  private Pivot.Axis axis(Pivot.Axis axis) {
    List<Query.Item> values = new ArrayList<>();
    for (Query.Item item : axis.values()) {
      values.add(new Query.Item(source.constant(wordsAsText(item.value())), alias(values)));
    }
    Expr key = source.expression(axis.key());
    return new Pivot.Axis(
        key.unwrapped() instanceof Expr.Column column ? column : key.asOperand(), values);
  }

  /** To DuckDB, {@code FOR k IN (a, b)} lists two strings. */
  private Expr wordsAsText(Expr value) {
    if (value instanceof Expr.Name name && name.path().size() == 1) {
      return dialect.supports("PIVOT STATEMENT") ? new Expr.Text(name.last().text()) : name;
    }
    return value instanceof Expr.Enclosed ? value.map(this::wordsAsText) : value;
  }

  private List<Field> groupFields(List<Expr> used) {
    List<Field> fields = new ArrayList<>();
    for (Expr group : written.groups()) {
      if (!(source.expression(group) instanceof Expr.Column column)) {
        throw new Refusal(Refusal.Code.UNSUPPORTED, "A pivot groups by columns of its source.");
      }
      fields.add(resolver.bindings.field(column));
    }
    boolean implied = fields.isEmpty() && !dialect.has(Trait.PIVOT_LISTS_GROUPS);
    return implied ? new ArrayList<>(source.unusedBy(used)) : fields;
  }

  private void addValueFields(
      List<Field> fields, List<Pivot.Axis> axes, List<Query.Item> aggregates) {
    List<Provenance> provenances = new ArrayList<>();
    for (Query.Item aggregate : aggregates) {
      Stream<Expr> keys = axes.stream().map(Pivot.Axis::key);
      provenances.add(
          resolver.bindings.computedFrom(
              Stream.concat(Stream.of(aggregate.value()), keys).toList()));
    }
    for (Heading heading : headings(axes)) {
      for (int i = 0; i < aggregates.size(); i++) {
        Query.Item asWritten = written.aggregates().get(i);
        Heading whole = withAggregate(heading, asWritten, aggregates.get(i));
        resolver.budget.spendText(whole.name.length() + whole.printed.length());
        Field field = new Field(whole.name, whole.printed, provenances.get(i));
        boolean labelled = aggregates.size() > 1 && asWritten.alias() == null;
        fields.add(labelled ? field.labelling(labelOf(heading, asWritten)) : field);
      }
    }
  }

  /** What tells apart the columns that are named after an aggregate's text. */
  private static Expr labelOf(Heading heading, Query.Item aggregate) {
    return new Expr.Enclosed(
        Expr.Enclosed.Brackets.PARENS, List.of(new Expr.Text(heading.name), aggregate.value()));
  }

  /** One for each combination of the axes' values. */
  private List<Heading> headings(List<Pivot.Axis> axes) {
    List<Heading> headings = List.of();
    for (int i = 0; i < axes.size(); i++) {
      List<Query.Item> values = written.axes().get(i).values();
      List<Heading> own = new ArrayList<>();
      for (Query.Item value : values) {
        String name = value.alias() == null ? nameOf(value.value()) : stored(value.alias());
        own.add(new Heading(name, axes.get(i).values().get(own.size()).name()));
      }
      Limit.COLUMNS.check((long) headings.size() * own.size());
      headings =
          i == 0 ? own : headings.stream().flatMap(first -> own.stream().map(first::then)).toList();
      headings.forEach(heading -> resolver.budget.spendText(heading.name.length()));
    }
    return headings;
  }

  private String nameOf(Expr value) {
    if (value instanceof Expr.Enclosed row) {
      List<String> names = row.items().stream().map(this::nameOf).toList();
      return dialect.has(Trait.BRACED_PIVOT_NAMES) && names.size() > 1
          ? "{" + String.join(", ", names) + "}"
          : String.join("_", names);
    }
    if (dialect.has(Trait.QUOTED_PIVOT_NAMES)) {
      return Label.of(value, dialect);
    }
    if (value instanceof Cast cast) {
      return nameOf(cast.value());
    }
    if (value instanceof Expr.Keyword truth && !value.equals(Expr.Keyword.NULL)) {
      return truth.text().toLowerCase(Locale.ROOT);
    }
    return value instanceof Expr.Text text && !text.text().isEmpty()
        ? text.text()
        : Label.of(value, dialect);
  }

  private Heading withAggregate(Heading heading, Query.Item asWritten, Query.Item resolved) {
    Identifier alias = asWritten.alias();
    if (resolved.alias() != null) {
      String name = alias == null ? Label.of(asWritten.value(), dialect) : stored(alias);
      return heading.then(new Heading(name, resolved.name()));
    }
    if (alias == null || dialect.has(Trait.LONE_AGGREGATE_UNNAMED)) {
      return heading;
    }
    boolean inside = dialect.has(Trait.ALIAS_INSIDE_QUOTES) && heading.name.endsWith("'");
    int at = heading.name.length() - (inside ? 1 : 0);
    String name = new StringBuilder(heading.name).insert(at, "_" + stored(alias)).toString();
    return new Heading(name, heading.printed);
  }

  /** Records the grouped SELECT that the pivot amounts to, for the checks of aggregates. */
  private void noteGrouping(List<Expr> aggregates, List<Expr> keys) {
    List<Query.Item> items = new ArrayList<>();
    aggregates.forEach(aggregate -> items.add(new Query.Item(aggregate, alias(items))));
    resolver.bindings.addSelect(Query.of(Query.Select.of(items, source.from()).withGroupBy(keys)));
  }

  private String stored(Identifier name) {
    return dialect.caseRule().stored(name);
  }
}
