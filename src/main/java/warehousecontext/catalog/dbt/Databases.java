package warehousecontext.catalog.dbt;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.Words;
import warehousecontext.sql.SchemaName;

/**
 * Which of the warehouse's databases each of the manifest's stands for. A manifest that builds in
 * none of those here is from another target, and what it builds has moved to the default database.
 */
final class Databases {
  private final String own;
  private final String byDefault;
  private final Set<String> here = new HashSet<>();
  private final Set<String> moved = new HashSet<>();
  private final boolean namesNoneHere;

  Databases(Collection<Node> nodes, Draft draft) {
    List<SchemaName> served = draft.schemas();
    own = Words.lower(draft.database());
    byDefault = of(served.get(0));
    here.add(own);
    served.forEach(schema -> here.add(of(schema)));
    List<String> built = named(nodes.stream().filter(node -> node.kind() != Node.Kind.SOURCE));
    if (built.stream().noneMatch(here::contains)) {
      moved.addAll(built);
    }
    namesNoneHere = named(nodes.stream()).stream().noneMatch(here::contains);
  }

  /** A schema's database, in lower case. */
  String of(SchemaName schema) {
    return Words.lower(schema.databaseOr(own));
  }

  /** The database here that holds the node, if any does. */
  Optional<String> home(Node node) {
    String written = of(node.relation().in());
    return moved.contains(written)
        ? Optional.of(byDefault)
        : Optional.of(written).filter(here::contains);
  }

  /** As {@link #home}, or a guess where no database is as the manifest has it: a copied file. */
  Optional<String> likelyHome(Node node) {
    return home(node).or(() -> namesNoneHere ? Optional.of(byDefault) : Optional.empty());
  }

  private List<String> named(Stream<Node> nodes) {
    return nodes.map(node -> of(node.relation().in())).distinct().toList();
  }
}
