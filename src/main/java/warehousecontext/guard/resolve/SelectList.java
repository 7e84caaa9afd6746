package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Label;
import warehousecontext.sql.Query;
import warehousecontext.sql.Trait;

/** One select list as it is resolved, item by item: later items may use earlier aliases. */
final class SelectList {
  private final Resolver resolver;
  private final CaseRule caseRule;
  private final List<Query.Item> items = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final UniqueNames printedNames = new UniqueNames();
  private final Map<String, List<Scope.Alias>> aliases = new HashMap<>();
  private final Map<String, List<Integer>> aliasedPositions = new HashMap<>();
  private final Map<String, List<Integer>> namedPositions = new HashMap<>();

  SelectList(Resolver resolver) {
    this.resolver = resolver;
    this.caseRule = resolver.dialect.caseRule();
  }

  List<Query.Item> items() {
    return items;
  }

  List<Field> fields() {
    return fields;
  }

  /** The explicit aliases so far, by name key. The map grows with the list. */
  Map<String, List<Scope.Alias>> aliases() {
    return aliases;
  }

  Expr value(Expr.Output output) {
    return items.get(output.position() - 1).value();
  }

  void add(Query.Item written, Scope scope) {
    if (written.value() instanceof Expr.Star star && written.alias() == null) {
      new StarExpansion(resolver, scope).expand(star, this::addFromStar, this::addAliased);
      return;
    }
    Call columns = written.alias() == null ? ColumnsExpansion.find(written.value()) : null;
    if (columns != null) {
      new ColumnsExpansion(resolver, scope).expand(written.value(), columns, this::addAliased);
      return;
    }
    long before = resolver.budget.terms();
    Expr value = resolver.expression(written.value(), scope);
    boolean nests = value.any(Expr.Subquery.class::isInstance);
    var item = new Scope.Alias(value, nests ? resolver.budget.terms() - before : 0);
    if (written.alias() != null) {
      addAliased(written.alias(), item);
    } else {
      String known = OutputNames.of(written.value(), value, resolver);
      String name = known == null ? Label.of(written.value(), resolver.dialect) : known;
      // In ORDER BY, DuckDB ranks a column that is written in another letter case with the aliases.
      boolean respelled =
          written.value().unwrapped() instanceof Expr.Name column
              && !caseRule.stored(column.last()).equals(name);
      addUnaliased(name, item, respelled ? aliasedPositions : namedPositions);
      if (known == null) {
        int last = fields.size() - 1;
        fields.set(last, fields.get(last).labelling(written.value().unwrapped()));
      }
    }
  }

  /** The item that a bare name in ORDER BY means: an alias before a column's own name. */
  Optional<Expr.Output> named(Identifier name) {
    String key = caseRule.key(name);
    List<Integer> positions = aliasedPositions.getOrDefault(key, namedPositions.get(key));
    if (positions == null) {
      return Optional.empty();
    }
    resolver.budget.spendTerms(positions.size() - 1);
    Expr.Output first = new Expr.Output(positions.get(0));
    for (int position : positions) {
      if (!value(new Expr.Output(position)).equals(value(first))) {
        throw new Refusal(
            Code.AMBIGUOUS,
            "Two selected columns are named " + name + ". Qualify the name, or give a position.");
      }
    }
    return Optional.of(first);
  }

  /** Whether several items have this name, and none as its alias. */
  boolean repeats(Identifier name) {
    String key = caseRule.key(name);
    return !aliases.containsKey(key) && namedPositions.getOrDefault(key, List.of()).size() > 1;
  }

  /** ORDER BY does not see the name of a struct's field, and may mean a column that has it too. */
  private void addFromStar(String name, Expr value) {
    boolean field = value instanceof Expr.Chain;
    addUnaliased(name, new Scope.Alias(value, 0), field ? new HashMap<>() : namedPositions);
  }

  private void addAliased(Identifier name, Scope.Alias alias) {
    String key = caseRule.key(name);
    append(caseRule.stored(name), alias.value(), aliasedPositions);
    Scope.Alias unwrapped = new Scope.Alias(alias.value().unwrapped(), alias.subqueryTerms());
    aliases.computeIfAbsent(key, unused -> new ArrayList<>()).add(unwrapped);
  }

  private void addUnaliased(String name, Scope.Alias item, Map<String, List<Integer>> positions) {
    if (resolver.dialect.has(Trait.SORTS_OUTPUTS)) {
      addAliased(Identifier.exact(name), item);
    } else {
      append(name, item.value(), positions);
    }
  }

  private void append(String name, Expr value, Map<String, List<Integer>> positions) {
    resolver.budget.spendText(name.length());
    Limit.COLUMNS.check(items.size() + 1L);
    String printed = printedNames.takePlain(name, resolver.bareWords::isShadowable);

    items.add(new Query.Item(value.unwrapped(), Identifier.exact(printed)));
    Expr namedAfter =
        value instanceof Expr.Column column
            ? resolver.bindings.field(column).named(name).namedAfter()
            : null;
    fields.add(new Field(name, printed, resolver.bindings.provenance(value), namedAfter));
    positions.computeIfAbsent(caseRule.key(name), unused -> new ArrayList<>()).add(items.size());
  }
}
