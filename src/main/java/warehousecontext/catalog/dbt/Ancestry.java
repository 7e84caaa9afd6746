package warehousecontext.catalog.dbt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import warehousecontext.catalog.DbtModel;
import warehousecontext.sql.TableName;

/**
 * What a model is built from.
 *
 * @param parents the nearest ancestors that are tables here
 * @param piiOnTheWay the names flagged on the ancestors in between, which have no table to flag
 */
record Ancestry(DbtModel model, Set<TableName> parents, Set<String> piiOnTheWay) {
  static final String CTE_PREFIX = "__dbt__cte__";

  static Ancestry of(
      Node child, TableName table, Project project, Placement placement, ModelSql sql) {
    Set<TableName> parents = new LinkedHashSet<>();
    Set<String> pii = new HashSet<>();
    Map<TableName, TableName> relations = new LinkedHashMap<>();
    Map<TableName, Set<String>> absent = new LinkedHashMap<>();
    List<DbtModel.Ephemeral> ephemerals = new ArrayList<>();
    Set<String> seen = new HashSet<>(Set.of(child.id()));
    Deque<Node> waiting = new ArrayDeque<>(project.nodes(child.parents()));
    while (!waiting.isEmpty()) {
      Node node = waiting.remove();
      if (!seen.add(node.id())) {
        continue;
      }
      TableName parent = placement.seenFrom(table, node).orElse(null);
      if (parent != null) {
        parents.add(parent);
        relations.put(node.relation(), parent);
        continue;
      }
      pii.addAll(node.piiColumns());
      waiting.addAll(project.nodes(node.parents()));
      if (node.kind() == Node.Kind.EPHEMERAL) {
        // dbt names the CTE after the alias or, in older versions, after the model.
        for (String name : new LinkedHashSet<>(List.of(node.relation().name(), node.name()))) {
          ephemerals.add(
              new DbtModel.Ephemeral(CTE_PREFIX + name, sql.of(node), node.piiColumns()));
        }
      } else {
        absent.put(node.relation(), node.piiColumns());
      }
    }
    DbtModel model =
        new DbtModel(
            sql.of(child),
            Collections.unmodifiableMap(relations),
            List.copyOf(ephemerals),
            Collections.unmodifiableMap(absent));
    return new Ancestry(model, parents, pii);
  }
}
