package warehousecontext.warehouse.postgres;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.SqlFunction;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.postgres.CatalogQueries.Row;

/**
 * The enums, domains and extensions' types to which a query may cast: those that run nothing of a
 * user's, in a check or in a cast from or to them.
 */
final class NamedTypes {
  /**
   * See {@link Type}. What a check calls is read from its tree, as {@code pg_depend} leaves out the
   * built-ins. Of those, the immutable ones and the ones behind operators and casts are harmless.
   */
  private static final String TYPES =
      """
      SELECT t.oid, n.nspname, t.typname, t.typtype, t.typmodin::oid <> 0, t.typinput::oid,
        coalesce((SELECT typelem FROM pg_type WHERE oid = t.typbasetype AND typcategory = 'A' AND typelem <> 0), t.typbasetype),
        coalesce((SELECT typname ~ '^_?(reg|pg_|xml|oid|aclitem)' FROM pg_type WHERE oid = t.typbasetype AND oid < 16384), false),
        c.trees IS NOT NULL,
        ARRAY(SELECT castfunc FROM pg_cast WHERE castfunc >= 16384 AND (castsource IN (t.oid, t.typarray) OR casttarget IN (t.oid, t.typarray))
          UNION SELECT m[1]::oid FROM regexp_matches(c.trees, ':(?:op)?funcid (\\d+)', 'g') m WHERE m[1]::oid >= 16384
          UNION SELECT oprcode::oid FROM pg_depend JOIN pg_operator o ON (o.tableoid, o.oid) = (refclassid, refobjid)
            WHERE classid = 'pg_constraint'::regclass AND objid = ANY (c.oids)),
        ARRAY(SELECT proname::text FROM regexp_matches(c.trees, ':funcid (\\d+)', 'g') m JOIN pg_proc p ON p.oid = m[1]::oid
          WHERE p.oid < 16384 AND provolatile <> 'i'),
        ARRAY(SELECT refobjid FROM pg_depend WHERE classid = 'pg_constraint'::regclass AND objid = ANY (c.oids)
          AND refclassid = 'pg_type'::regclass AND refobjid NOT IN (t.oid, t.typbasetype)),
        ARRAY(SELECT nspname::text FROM pg_type o JOIN pg_namespace s ON s.oid = o.typnamespace WHERE o.typname = t.typname)
      FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace,
        LATERAL (SELECT array_agg(oid), string_agg(conbin::text, ' ') FROM pg_constraint WHERE contypid = t.oid) c (oids, trees)
      WHERE t.oid >= 16384 AND t.typtype IN ('b', 'd', 'e') AND t.typarray <> 0 AND n.nspname !~ '^pg_temp_' ORDER BY t.oid\
      """;

  /** Each column that has an enum or a domain, also within arrays, domains, ranges and rows. */
  private static final String USERS =
      """
      WITH RECURSIVE part (whole, type) AS (
        SELECT oid, unnest(ARRAY[typbasetype, typelem]) FROM pg_type WHERE oid >= 16384
        UNION ALL SELECT rngtypid, rngsubtype FROM pg_range
        UNION ALL SELECT reltype, atttypid FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE atttypid >= 16384),
      holder (type, whole) AS (
        SELECT oid, oid FROM pg_type WHERE oid >= 16384 AND typtype IN ('d', 'e')
        UNION SELECT h.type, p.whole FROM holder h JOIN part p ON p.type = h.whole)
      SELECT type, n.nspname, c.relname, a.attname FROM holder JOIN pg_attribute a ON a.atttypid = whole
      JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p', 'v', 'm', 'f') JOIN pg_namespace n ON n.oid = c.relnamespace\
      """;

  /**
   * @param kind {@code pg_type.typtype}
   * @param input the function that reads its text
   * @param base what a domain, or an array of which, it is over; or 0
   * @param readsCatalog whether that is a built-in such as regclass
   * @param runs the added functions that its checks and casts run
   * @param builtIns the built-in functions in its checks that are not immutable
   * @param mentions the other added types in its checks
   * @param namesakes the schemas that have a type of its name
   */
  private record Type(
      long oid,
      String schema,
      String name,
      String kind,
      boolean takesModifiers,
      long input,
      long base,
      boolean readsCatalog,
      boolean checked,
      List<Long> runs,
      List<String> builtIns,
      List<Long> mentions,
      List<String> namesakes) {}

  private final Dialect dialect = Dialect.named("postgres");
  private final Map<Long, Type> types = new LinkedHashMap<>();
  private final Map<Long, Set<Additions.User>> users = new HashMap<>();
  private final Routines routines;
  private final List<String> path;

  /** It is filled when the queries run. */
  NamedTypes(CatalogQueries queries, Routines routines, List<String> path) {
    this.routines = routines;
    this.path = path;
    queries.add(TYPES, this::type).add(USERS, this::user);
  }

  List<Additions.Type> allowed() {
    return types.values().stream().filter(this::isSafe).map(this::offered).toList();
  }

  /** Each type that is an extension's or lies over one, as printed, and where that lives. */
  Map<String, String> extensionSchemas() {
    Map<String, String> schemas = new HashMap<>();
    for (Type type : types.values()) {
      layers(type)
          .filter(layer -> layer.kind.equals("b"))
          .forEach(root -> schemas.put(printed(type), root.schema));
    }
    return schemas;
  }

  /** Adds the enums and domains by schema: {@code f('x')} is a cast where a type is called f. */
  void addAsRoutines(Map<String, Set<Routine>> bySchema) {
    for (Type type : types.values()) {
      if (!type.kind.equals("b") && !type.namesakes.contains("pg_catalog")) {
        bySchema
            .computeIfAbsent(type.schema, schema -> new HashSet<>())
            .add(new Routine(type.name, Routine.Kind.TYPE));
      }
    }
  }

  /** A type, and those that it is a domain over. */
  private Stream<Type> layers(Type type) {
    return Stream.iterate(type, Objects::nonNull, layer -> types.get(layer.base));
  }

  private boolean isSafe(Type type) {
    return layers(type).allMatch(this::isSafeItself);
  }

  private boolean isSafeItself(Type type) {
    return (!type.kind.equals("b") || routines.isOfWellKnownExtension(type.input))
        && (type.base < Routines.FIRST_ADDED_OID
            ? !type.readsCatalog
            : types.containsKey(type.base))
        && type.runs.stream()
            .allMatch(oid -> oid < Routines.FIRST_ADDED_OID || routines.isPure(oid))
        && type.builtIns.stream()
            .allMatch(name -> dialect.function(name, SqlFunction.Kind.SCALAR).isPresent())
        && type.mentions.stream()
            .map(types::get)
            .allMatch(
                other ->
                    other != null
                        && (other.kind.equals("b") || layers(type).anyMatch(other::equals)));
  }

  private Additions.Type offered(Type type) {
    boolean bare =
        path.stream()
            .filter(type.namesakes::contains)
            .findFirst()
            .map(type.schema::equals)
            .orElse(type.namesakes.size() == 1);
    List<Set<Additions.User>> holders =
        layers(type)
            .filter(layer -> layer.checked || layer.kind.equals("e"))
            .map(layer -> users.getOrDefault(layer.oid, Set.of()))
            .toList();
    return new Additions.Type(
        type.schema, type.name, printed(type), bare, type.takesModifiers, holders);
  }

  private String printed(Type type) {
    return dialect.quote(type.schema) + "." + dialect.quote(type.name);
  }

  private void type(Row row) {
    types.put(
        row.number(1),
        new Type(
            row.number(1),
            row.text(2),
            row.text(3),
            row.text(4),
            row.flag(5),
            row.number(6),
            row.number(7),
            row.flag(8),
            row.flag(9),
            row.oids(10),
            row.texts(11),
            row.oids(12),
            row.texts(13)));
  }

  private void user(Row row) {
    users
        .computeIfAbsent(row.number(1), type -> new HashSet<>())
        .add(new Additions.User(new TableName(row.text(2), row.text(3)), row.text(4)));
  }
}
