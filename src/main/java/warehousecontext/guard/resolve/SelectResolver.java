package warehousecontext.guard.resolve;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.AliasRule;
import warehousecontext.sql.AliasRule.Clause;
import warehousecontext.sql.Call;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Expr.Enclosed.Brackets;
import warehousecontext.sql.From;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Operator;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Window;

/** Resolves one SELECT and its ORDER BY, each clause with the aliases that it may see. */
final class SelectResolver {
  private final Resolver resolver;
  private final Dialect dialect;
  private final Query.Select select;
  private final SelectList list;
  private final Set<Expr> groupedColumns = new HashSet<>();
  private final Set<Expr> spelledKeys = new HashSet<>();
  private final Set<Expr> itemsInSets = new HashSet<>();
  private final Map<Expr, Set<List<String>>> spellings = new HashMap<>();
  private final @Nullable From from;
  private final Scope scope;

  SelectResolver(Resolver resolver, Query.Select select, Scope outer) {
    this.resolver = resolver;
    this.dialect = resolver.dialect;
    this.select = select;
    this.list = new SelectList(resolver);
    Row nothing = Row.empty(dialect.caseRule());
    FromResolver.Result sources =
        select.from() == null
            ? null
            : FromResolver.resolve(resolver, select.from(), select.items(), outer);
    this.from = sources == null ? null : sources.from();
    Map<String, Window> windows = new HashMap<>();
    select.windows().forEach((name, window) -> windows.put(dialect.caseRule().key(name), window));
    this.scope =
        outer
            .inner(sources == null ? nothing : sources.row())
            .with(new Scope.Local(list.aliases(), AliasRule.NEVER, groupedColumns, windows));
  }

  Resolved resolve(List<Sort> orderBy) {
    if (dialect.aliasRule(Clause.WINDOW) != AliasRule.NEVER) {
      refuseWindowsOnLaterAliases();
    }
    for (Query.Item item : select.items()) {
      list.add(item, scope(Clause.SELECT));
    }
    if (list.items().isEmpty()) {
      throw new Refusal(Refusal.Code.SYNTAX, "The select list has no column left.");
    }
    Expr where = condition(select.where(), Clause.WHERE);
    List<Expr> groupBy = Expr.mapAll(select.groupBy(), key -> groupKey(key, false));
    refuseKeysGivenTwice();
    Query.Select resolved =
        new Query.Select(
            select.distinct(),
            Expr.mapAll(select.distinctOn(), this::sortKey),
            list.items(),
            from,
            where,
            groupBy,
            condition(select.having(), Clause.HAVING),
            condition(select.qualify(), Clause.QUALIFY),
            Map.of(),
            select.sample());
    Query query = Query.of(resolved).withOrder(Sort.mapAll(orderBy, this::sortKey));
    resolver.bindings.addSelect(query);
    return new Resolved(query, list.fields());
  }

  /**
   * Refuses a window key that is also the alias of a later item.
   *
   * <p>{@code SELECT rank() OVER (ORDER BY x), -x AS x}
   *
   * <p>MySQL's windows see that alias, which is not yet resolved here.
   */
  private void refuseWindowsOnLaterAliases() {
    Set<String> keys = new HashSet<>();
    for (Query.Item item : select.items()) {
      Identifier alias = item.alias();
      String own = alias == null ? "" : dialect.caseRule().key(alias);
      boolean renames =
          !(item.value() instanceof Expr.Name name
              && dialect.caseRule().key(name.last()).equals(own));
      if (renames && keys.contains(own)) {
        throw new Refusal(
            Refusal.Code.AMBIGUOUS,
            "A window uses %s, which is also a later alias. Qualify the column, or put that item first."
                .formatted(alias));
      }
      addBareKeys(item.value(), keys);
    }
  }

  private void addBareKeys(Expr expr, Set<String> keys) {
    if (expr instanceof Call call && call.over() != null) {
      for (Expr key : call.over().keys()) {
        if (key instanceof Expr.Name name && name.path().size() == 1) {
          keys.add(dialect.caseRule().key(name.last()));
        }
      }
    }
    expr.children().forEach(child -> addBareKeys(child, keys));
  }

  private Scope scope(Clause clause) {
    return scope.with(scope.local().under(dialect.aliasRule(clause)));
  }

  private @Nullable Expr condition(@Nullable Expr written, Clause clause) {
    return written == null ? null : resolver.expression(written, scope(clause));
  }

  private Expr sortKey(Expr key) {
    Optional<Expr.Output> output =
        key.unwrapped() instanceof Expr.Name name && name.path().size() == 1
            ? list.named(name.last())
            : Positions.of(key, list.items().size());
    if (output.isPresent()) {
      if (key.unwrapped() instanceof Expr.Name name && list.repeats(name.last())) {
        refuseIfSourceDiffers(name.last(), list.value(output.get()));
      }
      return output.get();
    }
    Expr value = resolver.expression(key, sortScope(key));
    if (dialect.has(Trait.SORTS_OUTPUTS)) {
      // Otherwise t.x could mean the field x of an output named t.
      resolver.bindings.expose(value);
    }
    return Positions.refuseDisguised(value);
  }

  /** For a column that is selected twice, DuckDB sorts by the one that FROM has under its name. */
  private void refuseIfSourceDiffers(Identifier name, Expr selected) {
    List<Row.Entry> sources = scope.row().find(name);
    if (sources.size() == 1 && !sources.get(0).value().unwrapped().equals(selected)) {
      throw new Refusal(
          Refusal.Code.AMBIGUOUS,
          name
              + " is selected twice, and is also a join's column. Qualify it, or give a position.");
    }
  }

  private Scope sortScope(Expr key) {
    if (!mayCountAsBare(key)) {
      return scope(Clause.ORDER);
    }
    List<Expr> parts = key.unwrapped().children();
    Scope.Local local = scope.local();
    boolean collatesAlias =
        dialect.has(Trait.COLLATES_ALIASES)
            && parts.size() == 2
            && parts.get(0).unwrapped() instanceof Expr.Name name
            && name.path().size() == 1;
    return scope.with(
        collatesAlias
            ? new Scope.Local(local.aliases(), AliasRule.ALIAS_FIRST, Set.of(), local.windows())
            : local.under(AliasRule.UNCERTAIN));
  }

  /** Engines differ on whether {@code x COLLATE y} and {@code +x} are still the bare name x. */
  private static boolean mayCountAsBare(Expr key) {
    if (!(key.unwrapped() instanceof Expr.Chain chain)) {
      return false;
    }
    List<Expr> parts = chain.parts();
    return Operator.means(parts.get(1), Operator.Meaning.COLLATE)
        || parts.subList(0, parts.size() - 1).stream().allMatch(Operator.prefix("+")::equals);
  }

  /**
   * Resolves a group key. One that means a select item becomes that item's position.
   *
   * <p>{@code SELECT 2 AS k, count(*) FROM t GROUP BY k} is printed {@code GROUP BY 1}
   *
   * <p>Its value could be a number, and so be read as another position. Not every engine takes a
   * position inside a grouping set, so there the value is printed wherever it reads a column.
   */
  private Expr groupKey(Expr key, boolean inSet) {
    if (key instanceof Expr.Grouping
        || (key instanceof Expr.Enclosed row && row.brackets() == Brackets.PARENS)) {
      return key.map(inner -> groupKey(inner, inSet || key instanceof Expr.Grouping));
    }
    Optional<Expr.Output> output = groupedOutput(key);
    if (output.isEmpty()) {
      Expr value = resolver.expression(key, scope(Clause.GROUP));
      groupedColumns.add(value);
      spelledKeys.add(value);
      spellings.computeIfAbsent(value, unused -> new HashSet<>()).add(names(key).toList());
      return Positions.refuseDisguised(value);
    }
    Expr value = list.value(output.get());
    groupedColumns.add(value);
    if (dialect.has(Trait.NO_GROUP_POSITIONS)) {
      resolver.budget.spendCopy(value);
      return Positions.refuseDisguised(value);
    }
    if (!inSet || !value.any(Expr.Column.class::isInstance)) {
      return output.get();
    }
    resolver.budget.spendCopy(value);
    itemsInSets.add(value);
    return value.any(Expr.Subquery.class::isInstance) ? output.get() : value;
  }

  /** The parts of each name in an expression. */
  private Stream<String> names(Expr written) {
    return written instanceof Expr.Name name
        ? name.path().stream().map(dialect.caseRule()::key)
        : written.children().stream().flatMap(this::names);
  }

  /** To some engines an item named in a grouping set is a key apart from any equal value. */
  private void refuseKeysGivenTwice() {
    boolean twice =
        dialect.has(Trait.GROUPS_BY_SPELLING)
            && select.groupBy().stream().anyMatch(Expr.Grouping.class::isInstance)
            && spellings.values().stream().anyMatch(ways -> ways.size() > 1);
    for (Query.Item item : list.items()) {
      twice |= itemsInSets.contains(item.value()) && !spelledKeys.add(item.value());
    }
    if (twice) {
      throw new Refusal(
          Refusal.Code.AMBIGUOUS,
          "A key of this grouping set is given in two ways. Select it once, and name it the same"
              + " way each time.");
    }
  }

  private Optional<Expr.Output> groupedOutput(Expr key) {
    if (key instanceof Expr.Name name && name.path().size() == 1) {
      boolean taken =
          !scope.row().find(name.last()).isEmpty() || scope.meansRow(name.last(), dialect);
      return taken && !yieldsToItem(name.last()) ? Optional.empty() : list.named(name.last());
    }
    return Positions.of(key, list.items().size());
  }

  private boolean yieldsToItem(Identifier column) {
    return dialect.has(Trait.SHARED_NAMES_GROUP_BY_ITEM)
        && scope.row().parts().stream()
                .filter(part -> !part.columns().find(column).isEmpty())
                .count()
            > 1;
  }
}
