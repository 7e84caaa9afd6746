package warehousecontext.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Batches;

/**
 * The relations that some tables lead to, through views, inheritance, foreign keys and row types.
 */
final class Reach {
  private static final String ALL_TABLES =
      "SELECT oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't'";

  private final Map<Long, Relation> byOid = new HashMap<>();
  private final Map<TableName, Relation> byName = new HashMap<>();
  private final Set<Long> asked = new HashSet<>();

  static Reach from(Connection connection, List<Long> start) throws SQLException {
    Reach reach = new Reach();
    reach.follow(connection, start);
    if (reach.all().stream().anyMatch(Relation::calls)) {
      List<Long> tables = new ArrayList<>();
      new CatalogQueries().add(ALL_TABLES, row -> tables.add(row.number(1))).run(connection);
      reach.follow(connection, tables);
    }
    return reach;
  }

  Collection<Relation> all() {
    return byOid.values();
  }

  Optional<Relation> find(long oid) {
    return Optional.ofNullable(byOid.get(oid));
  }

  Optional<Relation> find(TableName name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** A relation and all that it reads through views, with the types of the rows that those hold. */
  Set<Long> readBy(Relation relation) {
    return closure(
        relation, one -> Stream.concat(one.reads().stream(), one.rowTypes().stream()).toList());
  }

  /** Changes with anything that the relation's description is made from. */
  String fingerprint(Relation relation) {
    Stream<Long> others =
        Stream.concat(relation.sources(), closure(relation, Relation::children).stream());
    return digest(
        Stream.concat(
            Stream.of(relation.trimmings(), String.valueOf(relation.granted())),
            others.sorted().map(this::stamp)));
  }

  /** The version of all that a query of this relation reads, by the given stamps. */
  String version(Relation relation, Function<Long, String> stamps) {
    return digest(readBy(relation).stream().map(stamps));
  }

  /** Empty for what is no table or view, such as a sequence. */
  String stamp(long oid) {
    return find(oid).map(Relation::stamp).orElse("");
  }

  private void follow(Connection connection, List<Long> start) throws SQLException {
    List<Long> next = start.stream().filter(asked::add).toList();
    while (!next.isEmpty()) {
      List<Relation> found = new ArrayList<>();
      for (List<Long> batch : Batches.of(next)) {
        String sql = Relation.QUERY.replace("OIDS", CatalogQueries.array(batch));
        new CatalogQueries().add(sql, row -> found.add(Relation.of(row))).run(connection);
      }
      for (Relation relation : found) {
        byOid.put(relation.oid(), relation);
        byName.put(relation.name(), relation);
      }
      next = found.stream().flatMap(Relation::sources).filter(asked::add).toList();
    }
  }

  private Set<Long> closure(Relation start, Function<Relation, List<Long>> step) {
    Set<Long> reached = new TreeSet<>();
    Deque<Relation> waiting = new ArrayDeque<>(List.of(start));
    for (Relation next = waiting.poll(); next != null; next = waiting.poll()) {
      if (reached.add(next.oid())) {
        step.apply(next).forEach(oid -> find(oid).ifPresent(waiting::add));
      }
    }
    return reached;
  }

  private static String digest(Stream<String> parts) {
    return UUID.nameUUIDFromBytes(parts.collect(joining("\n")).getBytes(UTF_8)).toString();
  }
}
