package warehousecontext.warehouse.postgres;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import warehousecontext.guard.GuardedQuery;
import warehousecontext.guard.Refusal;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.TableName;
import warehousecontext.warehouse.postgres.CatalogQueries.Row;

/**
 * What extensions and users have added to the built-ins. A query sees only the built-ins, unless it
 * reads a column of an extension's type: without its own operators, a citext would be compared as
 * text. That extension's schema is then searched too, if no user's function there could be called.
 * So is the schema of a function behind a view or a policy, whose body may name tables without one.
 */
final class Extensions {
  /**
   * Each column whose type comes from an extension, also under domains and arrays, with that
   * extension's schema and whether the role may not use it.
   */
  private static final String COLUMNS =
      """
      WITH RECURSIVE added (type, schema) AS (
        SELECT t.oid, t.typnamespace FROM pg_type t
        JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = ('pg_type'::regclass, t.oid, 'e')
        WHERE t.oid >= 16384 AND t.typtype = 'b'
        UNION SELECT t.oid, schema FROM added JOIN pg_type t ON t.oid >= 16384 AND type IN (t.typbasetype, t.typelem))
      SELECT n.nspname, c.relname, a.attname, quote_ident(home.nspname), home.oid,
        NOT has_schema_privilege(home.oid, 'USAGE')
      FROM added JOIN pg_attribute a ON a.atttypid = type JOIN pg_class c ON c.oid = a.attrelid
      JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_namespace home ON home.oid = schema\
      """;

  /**
   * Schema, name, whether it is an operator, whether an extension's, whether pure and scalar,
   * whether immutable.
   */
  private static final String ROUTINES =
      """
      SELECT quote_ident(n.nspname), name, operator, d.objid IS NOT NULL, immutable AND NOT many, immutable, quote_ident(name) FROM (
        SELECT tableoid, oid, pronamespace, proname, false, provolatile = 'i', proretset FROM pg_proc
        UNION ALL SELECT tableoid, oid, oprnamespace, oprname, true, false, false FROM pg_operator
      ) r (class, id, schema, name, operator, immutable, many) JOIN pg_namespace n ON n.oid = schema
      LEFT JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (class, id, 'e') WHERE id >= 16384 AND n.nspname !~ '^pg_temp_'\
      """;

  /** Each table or view that calls a user's function, also through views, and where that lives. */
  private static final String CALLERS =
      """
      WITH RECURSIVE caller (rel, schema) AS (
        SELECT coalesce(r.ev_class, p.polrelid), f.pronamespace FROM pg_proc f
        JOIN pg_depend d ON (d.refclassid, d.refobjid) = (f.tableoid, f.oid)
        LEFT JOIN pg_rewrite r ON (r.tableoid, r.oid) = (d.classid, d.objid)
        LEFT JOIN pg_policy p ON (p.tableoid, p.oid) = (d.classid, d.objid)
        WHERE f.oid >= 16384
        UNION SELECT r.ev_class, schema FROM caller
        JOIN pg_depend d ON (d.refclassid, d.refobjid) = ('pg_class'::regclass, rel)
        JOIN pg_rewrite r ON (r.tableoid, r.oid) = (d.classid, d.objid))
      SELECT n.nspname, c.relname, quote_ident(home.nspname), home.oid FROM caller JOIN pg_class c ON c.oid = rel
      JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_namespace home ON home.oid = schema
      WHERE c.relkind <> 'm'\
      """;

  /** The built-in functions that run SQL. */
  private static final String RUNNERS =
      "SELECT proname FROM pg_proc"
          + " WHERE proname ~ '^((query|table|cursor|schema|database)_to_xml.*|ts_stat|ts_rewrite)$'";

  private record Typed(String column, String schema, boolean denied) {}

  private final Map<TableName, List<Typed>> columns = new HashMap<>();
  private final Map<TableName, List<String>> functionSchemas = new HashMap<>();
  private final Map<String, Set<Routine>> ofUsers = new HashMap<>();
  private final Map<String, Set<Routine>> ofExtensions = new HashMap<>();
  private final Set<String> pure = new HashSet<>();
  private final Set<String> impure = new HashSet<>();
  private final Set<String> opaque = new HashSet<>();
  private final Set<Long> schemas = new HashSet<>();

  /** It is filled when the queries run. */
  static Extensions from(CatalogQueries queries) {
    Extensions all = new Extensions();
    queries
        .add(COLUMNS, all::column)
        .add(ROUTINES, all::routine)
        .add(CALLERS, all::caller)
        .add(RUNNERS, row -> all.opaque.add(row.text(1)));
    return all;
  }

  boolean isUsersOperator(String quotedSchema, String operator) {
    return ofUsers.getOrDefault(quotedSchema, Set.of()).contains(new Routine(operator, true));
  }

  /** Whether only extensions define this qualified name, as functions of their arguments alone. */
  boolean isPureFunction(String qualified) {
    return pure.contains(qualified) && !impure.contains(qualified);
  }

  /**
   * The functions that might read any table, in lower case: all but extensions' immutable ones, and
   * the built-in ones that run SQL. A definition still says OPERATOR only for a user's.
   */
  Set<String> opaqueFunctions() {
    return opaque;
  }

  /** The oids of the schemas that some query would search. */
  Set<Long> schemas() {
    return schemas;
  }

  /** The quoted schemas of the extensions whose types the served tables have. */
  List<String> typeSchemas(List<String> served) {
    return typed(served).map(Typed::schema).distinct().sorted().toList();
  }

  List<String> missingPrivileges(List<String> served) {
    return typed(served)
        .filter(Typed::denied)
        .map(Typed::schema)
        .distinct()
        .sorted()
        .map(
            schema ->
                "The role cannot use the operators of the extensions in the schema %s, so it cannot compare columns of their types. Run GRANT USAGE ON SCHEMA %1$s for it."
                    .formatted(schema))
        .toList();
  }

  /** The quoted schemas that the query must search after the built-ins. */
  List<String> searchPath(GuardedQuery query) {
    Set<String> path = new TreeSet<>();
    for (TableName table : query.tables()) {
      for (Typed typed : columns.getOrDefault(table, List.of())) {
        if (query.sql().contains(Dialect.named("postgres").quote(typed.column()))
            && path.add(typed.schema())) {
          refuseIfUnusable(query.sql(), typed);
        }
      }
    }
    query.tables().stream()
        .flatMap(table -> functionSchemas.getOrDefault(table, List.of()).stream())
        .filter(schema -> answering(query.sql(), ofUsers, schema).isEmpty())
        .forEach(path::add);
    return List.copyOf(path);
  }

  private Stream<Typed> typed(List<String> served) {
    return columns.entrySet().stream()
        .filter(table -> served.contains(table.getKey().schema()))
        .flatMap(table -> table.getValue().stream());
  }

  private void column(Row row) {
    columns
        .computeIfAbsent(new TableName(row.text(1), row.text(2)), table -> new ArrayList<>())
        .add(new Typed(row.text(3), row.text(4), row.flag(6)));
    schemas.add(row.number(5));
  }

  private void routine(Row row) {
    boolean ofExtension = row.flag(4);
    (ofExtension ? ofExtensions : ofUsers)
        .computeIfAbsent(row.text(1), schema -> new HashSet<>())
        .add(new Routine(row.text(2), row.flag(3)));
    (ofExtension && row.flag(5) ? pure : impure).add(row.text(1) + "." + row.text(7));
    if (!(ofExtension && row.flag(6))) {
      opaque.add(row.flag(3) ? "operator" : row.text(2).toLowerCase(Locale.ROOT));
    }
  }

  private void caller(Row row) {
    functionSchemas
        .computeIfAbsent(new TableName(row.text(1), row.text(2)), table -> new ArrayList<>())
        .add(row.text(3));
    schemas.add(row.number(4));
  }

  /** The server skips a schema that the role may not use in silence, and would compare as text. */
  private void refuseIfUnusable(String sql, Typed typed) {
    if (typed.denied() && answering(sql, ofExtensions, typed.schema()).isPresent()) {
      throw new Refusal(
          Refusal.Code.WAREHOUSE,
          ("The column %s needs an extension in the schema %s, which this role may not use, and"
                  + " would be compared wrongly. Leave it out, or have an administrator run GRANT"
                  + " USAGE ON SCHEMA %2$s for the role.")
              .formatted(typed.column(), typed.schema()));
    }
    Optional<Routine> shadow = answering(sql, ofUsers, typed.schema());
    if (shadow.isPresent() && !typed.denied()) {
      throw new Refusal(
          Refusal.Code.FUNCTION,
          ("The column %s needs an extension in the schema %s, where a user has defined %s too,"
                  + " and a user's function is never called. Leave out one of the two.")
              .formatted(typed.column(), typed.schema(), shadow.get().name()));
    }
  }

  /** One of these routines that the query might call if it searched this schema. */
  private static Optional<Routine> answering(
      String sql, Map<String, Set<Routine>> routines, String schema) {
    return routines.getOrDefault(schema, Set.of()).stream()
        .filter(routine -> routine.mayAnswerIn(sql))
        .findFirst();
  }
}
