package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import warehousecontext.guard.Refusal;
import warehousecontext.guard.Refusal.Code;
import warehousecontext.sql.Call;
import warehousecontext.sql.CaseRule;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.Label;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Trait;

/** Resolves a set operation and its ORDER BY. */
final class CompoundResolver {
  private final Resolver resolver;
  private final CaseRule caseRule;
  private final Query.Compound compound;
  private final List<Resolved> branches = new ArrayList<>();
  private final boolean byName;

  CompoundResolver(Resolver resolver, Query.Compound compound, Scope scope) {
    this.resolver = resolver;
    this.caseRule = resolver.dialect.caseRule();
    this.compound = compound;
    this.byName = compound.operators().get(0).byName();
    if (compound.operators().stream().anyMatch(operator -> operator.byName() != byName)) {
      throw new Refusal(
          Code.UNSUPPORTED, "Use BY NAME on every UNION here or on none, or add parentheses.");
    }
    compound.branches().forEach(branch -> branches.add(resolver.query(branch, scope)));
  }

  /**
   * A set operation that is sorted by an expression, as a SELECT around it; any other query as it
   * is. An expression that a branch selects is left alone: it means that column.
   */
  static Query wrappedForSorting(Query query, Dialect dialect) {
    if (!dialect.has(Trait.SORTS_COMPOUND_RESULTS) || !(query.body() instanceof Query.Compound)) {
      return query;
    }
    Set<String> computed = new HashSet<>();
    for (Sort sort : query.orderBy()) {
      Expr key = sort.key().unwrapped();
      if (key instanceof Call || !(key instanceof Expr.Enclosed || key.children().isEmpty())) {
        computed.add(gist(key, dialect));
      }
    }
    if (computed.isEmpty()
        || query.selects().stream()
            .flatMap(select -> select.items().stream())
            .anyMatch(item -> computed.contains(gist(item.value(), dialect)))) {
      return query;
    }
    return query.withBody(Query.Select.allFrom(new From.Derived(Query.of(query.body()))));
  }

  /** The same text for expressions that differ only in qualifiers, case or parentheses. */
  private static String gist(Expr expr, Dialect dialect) {
    return Label.of(plain(expr), dialect).toLowerCase(Locale.ROOT);
  }

  private static Expr plain(Expr expr) {
    return expr.unwrapped() instanceof Expr.Name name
        ? new Expr.Name(name.last())
        : expr.unwrapped().map(CompoundResolver::plain);
  }

  Resolved resolve(List<Sort> orderBy) {
    List<Field> fields = (byName ? byName() : byPosition()).stream().map(this::merged).toList();
    var body =
        new Query.Compound(branches.stream().map(Resolved::query).toList(), compound.operators());
    List<Sort> sorts = Sort.mapAll(orderBy, key -> sortKey(key, fields));
    return new Resolved(Query.of(body).withOrder(sorts), fields);
  }

  private Field merged(List<Field> column) {
    Field first = column.get(0);
    return new Field(
        first.name(),
        first.printed(),
        Provenance.oneOf(
            resolver.budget.spendMerge(column.stream().map(Field::provenance).toList())),
        first.namedAfter());
  }

  private List<List<Field>> byPosition() {
    int width = branches.get(0).fields().size();
    for (Resolved branch : branches) {
      if (branch.fields().size() != width) {
        throw new Refusal(
            Code.SYNTAX,
            "The branches of a set operation have %s and %s columns. Give each the same number."
                .formatted(width, branch.fields().size()));
      }
    }
    return IntStream.range(0, width)
        .mapToObj(i -> branches.stream().map(branch -> branch.fields().get(i)).toList())
        .toList();
  }

  /** The warehouse will match the printed names, so those must pair up as the agent's do. */
  private List<List<Field>> byName() {
    Map<String, List<Field>> columns = new LinkedHashMap<>();
    Set<String> printed = new HashSet<>();
    List<Field> earlier = new ArrayList<>();
    for (Resolved branch : branches) {
      LabelMatch.union(resolver).check(earlier, branch.fields());
      for (Field field : branch.fields()) {
        List<Field> column =
            columns.computeIfAbsent(caseRule.key(field.name()), unused -> new ArrayList<>());
        String key = caseRule.key(field.printed());
        if (column.isEmpty()
            ? !printed.add(key)
            : !caseRule.key(column.get(0).printed()).equals(key)) {
          throw new Refusal(
              Code.AMBIGUOUS, "UNION BY NAME cannot match " + field.name() + ". Give it an alias.");
        }
        if (column.isEmpty()) {
          earlier.add(field);
        }
        column.add(field);
      }
    }
    return List.copyOf(columns.values());
  }

  private Expr sortKey(Expr key, List<Field> fields) {
    if (key.equals(Expr.Keyword.ALL)) {
      return key;
    }
    return Positions.of(key, fields.size()).orElseGet(() -> named(key.unwrapped(), fields));
  }

  /** The column with the key's name: in the result, or else in a later branch. */
  private Expr.Output named(Expr key, List<Field> result) {
    String wanted =
        key instanceof Expr.Name name
            ? caseRule.key(name.last())
            : caseRule.key(Label.of(key, resolver.dialect));
    List<List<Field>> candidates = new ArrayList<>(List.of(result));
    if (!byName) {
      branches.forEach(branch -> candidates.add(branch.fields()));
    }
    boolean labelSaysAll = !wanted.endsWith("…") && !key.any(Expr.Subquery.class::isInstance);
    boolean qualified = key instanceof Expr.Name name && name.path().size() > 1;
    for (List<Field> fields : candidates) {
      resolver.budget.spendTerms(fields.size() / 20);
      int[] matches =
          IntStream.range(0, fields.size())
              .filter(i -> caseRule.key(fields.get(i).name()).equals(wanted))
              .toArray();
      if (matches.length == 1
          && (labelSaysAll || key.equals(fields.get(matches[0]).namedAfter()))
          && (!qualified || isSelected(key, matches[0]))) {
        return new Expr.Output(matches[0] + 1);
      }
      if (matches.length > 0) {
        break;
      }
    }
    throw new Refusal(
        key instanceof Expr.Name ? Code.UNKNOWN_COLUMN : Code.UNSUPPORTED,
        "After a set operation, ORDER BY takes the name or position of one result column. To sort"
            + " by an expression, write SELECT * FROM (…) around it.");
  }

  private boolean isSelected(Expr key, int index) {
    List<Query.Item> items = compound.branches().get(0).selects().get(0).items();
    return index < items.size() && items.get(index).value().equals(key);
  }
}
