package warehousecontext.warehouse.postgres;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static warehousecontext.catalog.Words.lower;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SchemaName;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.Reading;
import warehousecontext.warehouse.SchemaChoice;

/**
 * One reading of the metadata: of what the served tables reach, with each table that has not
 * changed taken from the reading before. Once made it does not change.
 */
final class MetadataReader {
  private static final String SCHEMAS =
      "SELECT oid, nspname, has_schema_privilege(oid, 'USAGE') FROM pg_namespace"
          + " WHERE nspname !~ '^(pg_|information_schema$)' ORDER BY 2";

  private static final String RELATIONS =
      "SELECT oid, relnamespace, relname FROM pg_class"
          + " WHERE relnamespace = ANY (%s) AND relkind IN ('r', 'p', 'v', 'm', 'f')";

  private static final String WITH_TABLES =
      """
      SELECT nspname FROM (%s) usable WHERE has_schema_privilege AND EXISTS (
        SELECT FROM pg_class c WHERE relnamespace = usable.oid AND relkind IN ('r', 'p', 'v', 'm', 'f')
          AND has_any_column_privilege(c.oid, 'SELECT'))\
      """
          .formatted(SCHEMAS);

  /** Added to the stamp of a relation that a lock keeps from being read. */
  private static final String BLOCKED = " blocked";

  private record Described(String fingerprint, Table table) {}

  final List<String> assignments;
  final Types types;
  final SearchPath searchPath;
  final Overloads overloads;

  private final Map<String, Long> schemas = new HashMap<>();
  private final List<String> usable = new ArrayList<>();
  private final List<String> path = new ArrayList<>();
  private final Set<Long> watched = new HashSet<>();
  private final Map<Long, Described> described = new HashMap<>();
  private final Set<Relation> blocked = new HashSet<>();
  private final Stamps stamps = new Stamps();
  private final List<String> served;
  private final String database;
  private final Session session;
  private final Reach reach;
  private final Routines routines;
  private final Additions additions;
  private final RowPolicies policies;

  /**
   * @param wanted the schemas to serve; with none, those of the URL or else the session's own
   * @param named see {@code Backend.alsoRead}
   */
  MetadataReader(
      Connection connection,
      Address address,
      List<String> wanted,
      Set<String> named,
      @Nullable MetadataReader last)
      throws SQLException {
    CatalogQueries queries =
        new CatalogQueries()
            .addFirst("SELECT pg_catalog.current_schemas(true)", row -> path.addAll(row.texts(1)))
            .add(SCHEMAS, this::schema);
    session = new Session(queries, address);
    types = Types.from(queries);
    routines = new Routines(queries, path);
    NamedTypes namedTypes = new NamedTypes(queries, routines, path);
    searchPath = new SearchPath(queries, schemas, usable);
    overloads = Overloads.from(queries, path);
    policies = new RowPolicies(queries);
    queries.run(connection);
    assignments = session.assignments();
    additions = routines.additions(namedTypes.allowed());
    searchPath.add(routines, namedTypes, additions);
    database = connection.getCatalog();
    String own = path.stream().filter(schemas::containsKey).findFirst().orElse("public");
    List<String> chosen =
        wanted.isEmpty() ? listed(address, connection.getMetaData().getUserName()) : wanted;
    served = new SchemaChoice(chosen, database, own).amongOwn(usable);
    reach = Reach.from(connection, start(connection, named));
    reach.all().forEach(relation -> watched.add(relation.schema()));
    watched.addAll(searchPath.watched());
    describe(connection, last);
  }

  static List<SchemaName> schemasWithTables(Connection connection) throws SQLException {
    List<SchemaName> found = new ArrayList<>();
    new CatalogQueries()
        .add(WITH_TABLES, row -> found.add(SchemaName.own(row.text(1))))
        .run(connection);
    return found;
  }

  Reading reading() {
    Map<TableName, Table> tables = new LinkedHashMap<>();

    List<Relation> relations = new ArrayList<>(reach.all());
    relations.sort(
        Comparator.comparing((Relation relation) -> relation.name().schema())
            .thenComparing(relation -> relation.name().name()));
    for (Relation relation : relations) {
      tables.put(
          relation.name(),
          table(relation).toBuilder()
              .rowCount(relation.rowCount())
              .rowSecurity(policies.of(relation))
              .bypassesRowSecurity(policies.areBypassedBy(relation))
              .build());
    }
    PartitionKeys.lift(reach, tables);

    List<Table> all = List.copyOf(tables.values());
    return new Reading(
        new Metadata(database, served, all, routines.opaque()).with(session.modes(), additions),
        versions(relations, reach::stamp, blocked));
  }

  /** The versions that these tables have now. It takes no lock; see {@link Stamps#of}. */
  Map<TableName, String> versions(Connection connection, Set<TableName> tables, @Nullable Lull lull)
      throws SQLException {
    List<Relation> relations = tables.stream().flatMap(name -> reach.find(name).stream()).toList();
    Set<Long> oids = relations.stream().flatMap(one -> reach.readBy(one).stream()).collect(toSet());
    Map<Long, String> now = stamps.of(connection, oids, lull);
    return versions(relations, now::get, stillBlocked(connection));
  }

  private Map<TableName, String> versions(
      Collection<Relation> relations,
      Function<Long, @Nullable String> stamp,
      Collection<Relation> unread) {
    Set<Long> marked = unread.stream().map(Relation::oid).collect(toSet());
    Function<Long, String> marking =
        oid -> stamp.apply(oid) + (marked.contains(oid) ? BLOCKED : "");
    return relations.stream()
        .collect(toMap(Relation::name, one -> reach.version(one, marking), (one, same) -> same));
  }

  /** Whether something that a lock kept out of this reading could be read now. */
  boolean hasUnblocked(Connection connection) throws SQLException {
    return stillBlocked(connection).size() < blocked.size();
  }

  /** The schemas in which a change could matter. */
  Set<Long> watched() {
    return watched;
  }

  List<Table> tables(List<TableName> names) {
    return names.stream().flatMap(name -> reach.find(name).stream()).map(this::table).toList();
  }

  List<String> served() {
    return served;
  }

  private Table table(Relation relation) {
    return Objects.requireNonNull(described.get(relation.oid())).table();
  }

  private List<Relation> stillBlocked(Connection connection) throws SQLException {
    Set<Long> locked = locks(connection);
    return blocked.stream().filter(one -> one.locks().anyMatch(locked::contains)).toList();
  }

  private Set<Long> locks(Connection connection) throws SQLException {
    return blocked.isEmpty() ? Set.of() : PrintedDefinitions.locked(connection);
  }

  /**
   * The URL's schemas. As on any search path, one that the role cannot use is skipped. If that
   * leaves none, they are all asked for, so that the refusal names one.
   */
  private List<String> listed(Address address, String user) {
    List<String> listed =
        address.schemas().stream().map(name -> name.equals("$user") ? user : name).toList();
    List<String> found =
        listed.stream().filter(name -> usable.stream().anyMatch(name::equalsIgnoreCase)).toList();
    return found.isEmpty() ? listed : found;
  }

  private void schema(CatalogQueries.Row row) {
    schemas.put(row.text(2), row.number(1));
    if (row.flag(3)) {
      usable.add(row.text(2));
    }
  }

  /** The served relations, and those that are named with their schema or found on the path. */
  private List<Long> start(Connection connection, Set<String> named) throws SQLException {
    schemas.forEach(
        (name, oid) -> {
          if (served.contains(name) || path.contains(name) || named.contains(lower(name))) {
            watched.add(oid);
          }
        });
    Set<Long> whole = served.stream().map(schemas::get).collect(toSet());
    List<Long> start = new ArrayList<>();
    new CatalogQueries()
        .add(
            RELATIONS.formatted(CatalogQueries.array(watched)),
            row -> {
              if (whole.contains(row.number(2)) || named.contains(lower(row.text(3)))) {
                start.add(row.number(1));
              }
            })
        .run(connection);
    return start;
  }

  private void describe(Connection connection, @Nullable MetadataReader last) throws SQLException {
    boolean reusable =
        last != null
            && last.session.modes().equals(session.modes())
            && last.additions.functions().equals(additions.functions());
    Map<Long, Described> earlier = last != null && reusable ? last.described : Map.of();
    List<Relation> changed = new ArrayList<>();
    for (Relation relation : reach.all()) {
      Described old = earlier.get(relation.oid());
      if (old != null
          && old.table().restrictions().withheld() == null
          && old.fingerprint().equals(reach.fingerprint(relation))) {
        described.put(relation.oid(), old);
      } else {
        changed.add(relation);
      }
    }
    Set<Long> locked = last == null ? Set.of() : last.locks(connection);
    PrintedDefinitions printed = new PrintedDefinitions(connection, session, locked);
    printed.fetch(changed.stream().filter(Relation::printed).toList());
    blocked.addAll(printed.blocked());
    new Describer(
            reach,
            printed,
            new TraceableSql(routines, searchPath, Dialect.named("postgres").with(additions)))
        .describe(connection, changed)
        .forEach(
            (oid, table) ->
                described.put(
                    oid, new Described(reach.fingerprint(reach.find(oid).orElseThrow()), table)));
  }
}
