package warehousecontext.guard.resolve;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.From;
import warehousecontext.sql.Query;
import warehousecontext.sql.Rewriter;

/** Finds again, in a rewritten tree, each SELECT and the query behind each relation. */
final class Definitions extends Rewriter {
  private final Map<Integer, Relation> relations;
  private final Map<String, Query> ctes = new HashMap<>();
  private final List<Query> selects = new ArrayList<>();

  Definitions(Map<Integer, Relation> earlier) {
    this.relations = new LinkedHashMap<>(earlier);
  }

  Map<Integer, Relation> relations() {
    return Collections.unmodifiableMap(relations);
  }

  List<Query> selects() {
    return List.copyOf(selects);
  }

  @Override
  public Query query(Query query) {
    query.with().forEach(cte -> ctes.put(cte.name().text(), cte.query()));
    super.query(query);
    if (query.body() instanceof Query.Select select) {
      selects.add(Query.of(select).withOrder(query.orderBy()));
    }
    return query;
  }

  @Override
  public From from(From from) {
    if (from instanceof From.Bound bound) {
      relations.computeIfPresent(
          bound.relation(), (id, old) -> old.with(bound.source(), behind(bound.source(), old)));
    }
    return super.from(from);
  }

  private @Nullable Query behind(From source, Relation old) {
    if (source instanceof From.Derived derived) {
      return derived.query();
    }
    return source instanceof From.CteName cte && old.definition() != null
        ? ctes.get(cte.name())
        : null;
  }
}
