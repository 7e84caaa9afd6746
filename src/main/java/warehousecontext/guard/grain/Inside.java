package warehousecontext.guard.grain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import warehousecontext.guard.grain.JoinGraph.Node;
import warehousecontext.guard.resolve.Analysis;
import warehousecontext.guard.resolve.Field;
import warehousecontext.guard.resolve.Relation;
import warehousecontext.sql.Conjunct;
import warehousecontext.sql.Expr;
import warehousecontext.sql.Query;

/**
 * The query that makes the rows of a subquery, a CTE, a view or a dbt model.
 *
 * @param analysis the one that binds the query's names, which for a view is the view's own
 * @param columns what the relation calls each of the query's outputs, in order
 */
record Inside(Analysis analysis, Query query, List<String> columns) {

  /** The inside of a subquery or CTE. */
  static Optional<Inside> ofSubquery(Analysis analysis, Relation relation) {
    return Optional.ofNullable(relation.definition())
        .map(
            query ->
                new Inside(
                    analysis, query, relation.fields().stream().map(Field::printed).toList()));
  }

  /** The SELECTs whose rows it returns; none unless it is one SELECT or a union by position. */
  List<Query.Select> branches() {
    return isUnion(query) ? query.selects() : List.of();
  }

  private static boolean isUnion(Query query) {
    return !(query.body() instanceof Query.Compound compound)
        || (compound.operators().stream()
                .allMatch(op -> op.kind() == Query.SetOperator.Kind.UNION && !op.byName())
            && compound.branches().stream().allMatch(b -> !b.isSliced() && isUnion(b)));
  }

  /** The keys of each DISTINCT, GROUP BY or UNION that makes one row of several in a branch. */
  List<List<Expr>> collapses(Query.Select branch) {
    List<List<Expr>> keys = new ArrayList<>();
    if (QueryKeys.collapses(branch)) {
      keys.add(QueryKeys.collapsedBy(branch));
    }
    if (dropsDuplicates()) {
      keys.add(branch.values());
    }
    return keys;
  }

  /** Whether a UNION without ALL drops rows that are alike. */
  boolean dropsDuplicates() {
    return dropsDuplicates(query);
  }

  private static boolean dropsDuplicates(Query query) {
    return query.body() instanceof Query.Compound compound
        && (compound.operators().stream().anyMatch(op -> !op.all())
            || compound.branches().stream().anyMatch(Inside::dropsDuplicates));
  }

  /**
   * The joins of each branch, for the node that this is the inside of. There are none if it may
   * pick one of its rows in a way that keys cannot follow: by LIMIT, QUALIFY, DISTINCT ON, or a
   * ranking that is filtered on outside or is among the {@code fixed} columns.
   */
  List<JoinReader> read(Node node, JoinGraph outer, List<String> fixed) {
    List<Query.Select> branches = branches();
    if (node.depth >= JoinReader.DEEPEST
        || !TopRows.keepsSeveral(query)
        || node.mayPickRank
        || fixed.stream().anyMatch(column -> values(column).stream().anyMatch(Inside::hasWindow))
        || branches.stream().anyMatch(Inside::mayPickOne)) {
      return List.of();
    }
    List<JoinReader> readers = new ArrayList<>();
    for (Query.Select branch : branches) {
      JoinGraph graph = new JoinGraph(outer.effort, outer.definitions);
      readers.add(new JoinReader(analysis, branch, graph, node.depth + 1));
      if (node.testedForNull) {
        JoinClause where = JoinClause.filtering(graph.nodes);
        graph.nodes.forEach(inner -> JoinReader.antiJoin(inner, where));
      }
    }
    return readers;
  }

  private static boolean mayPickOne(Query.Select select) {
    return !select.distinctOn().isEmpty()
        || !Conjunct.of(select.qualify()).stream().allMatch(TopRows::keepsSeveral);
  }

  /** Whether a column may be a ranking: it is computed, and there is a window to compute it. */
  boolean mayRank(String column) {
    return branches().stream().flatMap(b -> b.values().stream()).anyMatch(Inside::hasWindow)
        && values(column).stream().anyMatch(value -> analysis.copyOf(value).isEmpty());
  }

  private static boolean hasWindow(Expr value) {
    return value.anyCall(call -> call.over() != null);
  }

  /** What each branch gives for a column. */
  List<Expr> values(String column) {
    return branches().stream().flatMap(branch -> values(branch, List.of(column)).stream()).toList();
  }

  /** What one of the branches gives for these columns. A column that it lacks is left out. */
  List<Expr> values(Query.Select branch, Collection<String> names) {
    return names.stream()
        .map(columns::indexOf)
        .filter(position -> position >= 0)
        .map(position -> branch.items().get(position).value())
        .toList();
  }
}
