package warehousecontext.guard.parse;

import static warehousecontext.guard.parse.SupportedNodes.whole;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.Values;
import org.jspecify.annotations.Nullable;
import warehousecontext.guard.Limit;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Expr;
import warehousecontext.sql.From;
import warehousecontext.sql.From.Join.Kind;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.Pivot;
import warehousecontext.sql.Query;
import warehousecontext.sql.Sample;
import warehousecontext.sql.Sort;
import warehousecontext.sql.Trait;
import warehousecontext.sql.Unpivot;

/** Puts the parts of an {@link Outline} together, in the structure that JSqlParser finds for it. */
record QueryTranslator(Outline outline, Dialect dialect) {
  Query translate() {
    Query query = query(outline.parse());
    outline.refuseIfAnyPartIsLeft();
    return query;
  }

  private Query query(Select node) {
    Query core = core(whole(node));
    Query.Slice slice = slice(node);
    List<Sort> orderBy =
        first(node.getOrderByElements()).map(outline.sortKeys::take).orElse(List.of());
    List<Query.Cte> with =
        orNone(node.getWithItemsList()).stream()
            .map(cte -> outline.ctes.take(whole(cte).getAliasName()))
            .toList();
    if (node instanceof ParenthesedSelect && core.isSliced()) {
      refuseIf(!orderBy.isEmpty() || !slice.equals(Query.Slice.ALL));
    }
    refuseIf(!orderBy.isEmpty() && !core.orderBy().isEmpty());
    refuseIf(!with.isEmpty() && !core.with().isEmpty());
    return new Query(
        with.isEmpty() ? core.with() : with,
        core.body(),
        orderBy.isEmpty() ? core.orderBy() : orderBy,
        either(core.slice(), slice));
  }

  /** The query without the clauses that any kind of node can have. */
  private Query core(Select node) {
    if (node instanceof PlainSelect select) {
      return select(select);
    }
    if (node instanceof SetOperationList compound) {
      return compound(compound);
    }
    if (node instanceof Values values) {
      return Query.of(Query.Select.allFrom(outline.tables.take(values.getExpressions())));
    }
    return outline.branches.take(((ParenthesedSelect) node).getPlainSelect().getSelectItem(0));
  }

  private Query.Slice slice(Select node) {
    Outline.Parts<Expr> counts = outline.expressions;
    Query.Slice slice = Query.Slice.ALL;
    if (node.getLimit() != null) {
      Expr limit = counts.take(whole(node.getLimit()).getRowCount());
      slice = new Query.Slice(limit, counts.takeIfAny(node.getLimit().getOffset()), false);
    }
    if (node.getFetch() != null) {
      slice = either(slice, outline.fetches.take(whole(node.getFetch()).getExpression()));
    }
    Expr offset = node.getOffset() == null ? null : counts.take(node.getOffset().getOffset());
    return either(slice, new Query.Slice(null, offset, false));
  }

  private static Query.Slice either(Query.Slice one, Query.Slice other) {
    refuseIf(one.limit() != null && other.limit() != null);
    refuseIf(one.offset() != null && other.offset() != null);
    return new Query.Slice(
        one.limit() == null ? other.limit() : one.limit(),
        one.offset() == null ? other.offset() : one.offset(),
        one.withTies() || other.withTies());
  }

  /** Engines disagree on whether clauses outside the parentheses join or follow those inside. */
  private static void refuseIf(boolean twice) {
    if (twice) {
      throw Unsupported.of(
          "A second WITH, ORDER BY or LIMIT on one query",
          "Write SELECT * FROM (…) around the inner query.");
    }
  }

  private Query compound(SetOperationList node) {
    Limit.BRANCHES.check(node.getSelects().size());
    List<Query> branches = new ArrayList<>();
    Query ending = null;
    for (Select written : node.getSelects()) {
      Query branch = query(written);
      boolean hasEnding =
          written.getOrderByElements() != null
              || written.getWithItemsList() != null
              || Stream.of(written.getLimit(), written.getOffset(), written.getFetch())
                  .anyMatch(Objects::nonNull);
      if (hasEnding && !(written instanceof ParenthesedSelect) && !branch.isBareSelect()) {
        // JSqlParser leaves the whole query's LIMIT and OFFSET on its last SELECT.
        if (branches.size() < node.getSelects().size() - 1 || !branch.with().isEmpty()) {
          throw new Refusal(
              Refusal.Code.SYNTAX,
              "Put a branch that has its own WITH, ORDER BY or LIMIT in parentheses.");
        }
        ending = branch;
        branch = Query.of(branch.body());
      }
      branches.add(branch);
    }
    var body =
        new Query.Compound(
            branches, node.getOperations().stream().map(QueryTranslator::operator).toList());
    return ending == null ? Query.of(body) : ending.withBody(body);
  }

  private static Query.SetOperator operator(SetOperation node) {
    String modifier = Objects.toString(node.getModifier(), "");
    return new Query.SetOperator(
        Query.SetOperator.Kind.valueOf(node.toString().split(" ")[0]),
        modifier.contains("ALL"),
        modifier.contains("BY NAME"));
  }

  private Query select(PlainSelect node) {
    ClauseParser.SelectList list = outline.selectLists.take(node.getSelectItem(0));
    var select =
        new Query.Select(
            list.distinct(),
            list.distinctOn(),
            list.items(),
            node.getFromItem() == null ? null : joined(node.getFromItem(), orNone(node.getJoins())),
            outline.expressions.takeIfAny(node.getWhere()),
            node.getGroupBy() == null
                ? List.of()
                : outline.groupKeys.take(whole(node.getGroupBy()).getGroupByExpressionList()),
            outline.expressions.takeIfAny(node.getHaving()),
            outline.expressions.takeIfAny(node.getQualify()),
            first(node.getWindowDefinitions())
                .map(window -> outline.windows.take(window.getWindowName()))
                .orElse(Map.of()),
            outline.samples.getOrDefault(list, Sample.NONE));
    return Query.of(select).withSlice(new Query.Slice(list.top(), null, false));
  }

  /** JSqlParser gives joins as a flat list; in most dialects JOIN binds tighter than a comma. */
  private From joined(FromItem first, List<Join> joins) {
    Limit.JOINS.check(joins.size());
    From beforeComma = null;
    From current = outline.tables.take(first);
    refuseMatchCondition(current);
    for (Join join : joins) {
      From right = outline.tables.take(join.getFromItem());
      Kind kind = kind(whole(join), right);
      int conditions = join.getOnExpressions().size() + join.getUsingColumns().size();
      boolean apart = kind == Kind.COMMA && !dialect.has(Trait.FLAT_JOINS);
      if (isPivot(right) && conditions == 0 && !apart) {
        // Engines differ on whether it is of the last table or of the whole join.
        throw Unsupported.of("A pivot in this place", "Put it in a subquery or a CTE.");
      }
      if (conditions > (kind == Kind.COMMA || join.isNatural() ? 0 : 1)) {
        throw Unsupported.of("A join condition in this place", "Put each ON right after its JOIN.");
      }
      if (apart) {
        beforeComma = comma(beforeComma, current);
        current = right;
      } else {
        Expr on = first(join.getOnExpressions()).map(outline.expressions::take).orElse(null);
        List<Identifier> using =
            first(join.getUsingColumns()).map(outline.names::take).orElse(List.of());
        current =
            new From.Join(
                current,
                kind,
                right,
                outline.matchConditions.get(right),
                on,
                using,
                join.isNatural());
      }
    }
    return comma(beforeComma, current);
  }

  private static From comma(@Nullable From left, From right) {
    return left == null ? right : From.Join.on(left, Kind.COMMA, right, null);
  }

  private static boolean isPivot(From table) {
    return table instanceof From.Aliased aliased
        ? isPivot(aliased.source())
        : table instanceof Pivot || table instanceof Unpivot;
  }

  private void refuseMatchCondition(From table) {
    if (outline.matchConditions.containsKey(table)) {
      throw new Refusal(Refusal.Code.SYNTAX, "MATCH_CONDITION follows the table of an ASOF JOIN.");
    }
  }

  private Kind kind(Join join, From right) {
    if (join.isAsOf() && !join.isLeft() && dialect.supports("MATCH_CONDITION")) {
      return Kind.ASOF_MATCHING;
    }
    refuseMatchCondition(right);
    if (join.isSimple() || join.isCross()) {
      return join.isSimple() ? Kind.COMMA : Kind.CROSS;
    }
    if (join.isSemi() || join.isStraight()) {
      return join.isSemi() ? Kind.SEMI : Kind.ANTI;
    }
    if (join.isAsOf()) {
      return join.isLeft() ? Kind.ASOF_LEFT : Kind.ASOF;
    }
    if (join.isLeft() || join.isRight()) {
      return join.isLeft() ? Kind.LEFT : Kind.RIGHT;
    }
    return join.isFull() ? Kind.FULL : Kind.INNER;
  }

  private static <T> Optional<T> first(@Nullable Collection<T> nodes) {
    return nodes == null ? Optional.empty() : nodes.stream().findFirst();
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
