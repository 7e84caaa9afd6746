package warehousecontext.catalog.dbt;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.catalog.Draft;
import warehousecontext.catalog.Words;
import warehousecontext.sql.Identifier;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;

/**
 * Which table each node is. A node is the table with its database, schema and name. If that schema
 * is not served, it is also the one served table of its database with its name, unless another node
 * has a better claim.
 */
final class Placement {
  private final Draft draft;
  private final Databases databases;
  private final Map<String, TableName> exact = new HashMap<>();
  private final Map<String, TableName> byName = new HashMap<>();
  private final Map<String, List<TableName>> doubtful = new HashMap<>();

  Placement(Collection<Node> nodes, Draft draft) {
    this.draft = draft;
    List<Node> stored = nodes.stream().filter(node -> node.kind() != Node.Kind.EPHEMERAL).toList();
    this.databases = new Databases(stored, draft);
    for (Node node : stored) {
      find(databases.of(node.relation().in()), node)
          .or(() -> databases.likelyHome(node).flatMap(home -> find(home, node)))
          .ifPresent(table -> exact.put(node.id(), table));
    }
    Set<TableName> taken = new HashSet<>(exact.values());
    stored.stream()
        .filter(node -> !isInServedSchema(node))
        .collect(groupingBy(node -> Words.lower(node.relation().name())))
        .forEach((name, claimants) -> placeByName(name, claimants, taken));
  }

  /** The tables that the node describes. */
  List<TableName> tables(Node node) {
    return Stream.concat(exact(node).stream(), Stream.ofNullable(byName.get(node.id()))).toList();
  }

  /**
   * Whether it is no table, though it may belong in a served schema: models move with the target.
   */
  boolean isMissing(Node node) {
    return tables(node).isEmpty()
        && node.kind() != Node.Kind.EPHEMERAL
        && (node.kind() != Node.Kind.SOURCE || isInServedSchema(node));
  }

  /** The table that dbt itself read or built, as its run results speak of. */
  Optional<TableName> exact(Node node) {
    return Optional.ofNullable(exact.get(node.id()));
  }

  /** The table that the node is to {@code viewer}: models move with the target, sources stay. */
  Optional<TableName> seenFrom(TableName viewer, Node node) {
    List<TableName> tables = tables(node);
    boolean moves = node.kind() != Node.Kind.SOURCE && draft.schemas().contains(viewer.in());
    return tables.isEmpty()
        ? Optional.empty()
        : Optional.of(tables.get(moves ? tables.size() - 1 : 0));
  }

  /** The tables that the node might be, where its name alone does not decide. */
  List<TableName> doubtful(Node node) {
    return doubtful.getOrDefault(node.id(), List.of());
  }

  private Optional<TableName> find(String database, Node node) {
    TableName relation = node.relation();
    return draft.find(
        Stream.of(database, relation.schema(), relation.name()).map(Identifier::bare).toList());
  }

  private boolean isInServedSchema(Node node) {
    TableName table = exact.get(node.id());
    if (table != null) {
      return draft.schemas().contains(table.in());
    }
    return draft.schemas().stream()
        .filter(schema -> schema.name().equalsIgnoreCase(node.relation().schema()))
        .anyMatch(schema -> isAtHome(schema, node));
  }

  private boolean isAtHome(SchemaName schema, Node node) {
    return databases.home(node).equals(Optional.of(databases.of(schema)));
  }

  private void placeByName(String name, List<Node> claimants, Set<TableName> taken) {
    List<TableName> free =
        draft.named(name).stream()
            .filter(table -> draft.schemas().contains(table.in()) && !taken.contains(table))
            .toList();
    Map<List<TableName>, List<Node>> byReach =
        claimants.stream()
            .collect(
                groupingBy(
                    node -> free.stream().filter(table -> isAtHome(table.in(), node)).toList()));
    byReach.entrySet().stream()
        .filter(rivals -> !rivals.getKey().isEmpty())
        .forEach(rivals -> settle(rivals.getKey(), rivals.getValue()));
    // A source of another database may have been copied here, with its personal data.
    List<TableName> unclaimed =
        free.stream()
            .filter(
                table -> claimants.stream().noneMatch(node -> table.equals(byName.get(node.id()))))
            .toList();
    byReach.getOrDefault(List.of(), List.of()).forEach(node -> doubtful.put(node.id(), unclaimed));
  }

  /** Gives the one table to the node with the best claim, or else leaves all in doubt. */
  private void settle(List<TableName> tables, List<Node> rivals) {
    // A model is often named after the source that it cleans.
    List<String> built = schemas(rivals.stream().filter(n -> n.kind() != Node.Kind.SOURCE));
    List<String> schemas = built.isEmpty() ? schemas(rivals.stream()) : built;
    for (Node node : rivals) {
      if (tables.size() != 1 || schemas.size() != 1) {
        doubtful.put(node.id(), tables);
      } else if (schemas.get(0).equalsIgnoreCase(node.relation().in().toString())) {
        byName.put(node.id(), tables.get(0));
      }
    }
  }

  private static List<String> schemas(Stream<Node> nodes) {
    return nodes.map(node -> Words.lower(node.relation().in().toString())).distinct().toList();
  }
}
