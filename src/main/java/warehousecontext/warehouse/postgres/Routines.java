package warehousecontext.warehouse.postgres;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warehousecontext.sql.Additions;
import warehousecontext.sql.Dialect;
import warehousecontext.sql.Dialect.Words;
import warehousecontext.sql.SqlFunction.Kind;
import warehousecontext.warehouse.postgres.CatalogQueries.Row;

/**
 * The functions and operators that are not built in, and which of them a query may call. A name is
 * allowed only if everything that answers to it in its schema is a pure function of a well-known
 * extension, since the server chooses among overloads by types that the guard does not know.
 */
final class Routines {
  /**
   * Whether the function {@code p} is truly of the extension {@code e}. An ordinary role can own a
   * trusted extension and add its own functions to that, but cannot write one in C.
   */
  private static final String GENUINE =
      """
      e.oid IS NOT NULL AND NOT p.prosecdef AND (l.lanname IN ('c', 'internal') AND p.prokind <> 'a'
        OR (SELECT rolsuper FROM pg_roles WHERE oid = p.proowner))\
      """;

  /**
   * See {@link Function}. One that takes or gives {@code internal} is left out: no query can call
   * it. A function in SQL is pure if it has no FROM.
   */
  private static final String FUNCTIONS =
      """
      SELECT p.oid, n.nspname, p.proname, CASE WHEN %s THEN e.extname END, p.prokind, p.proretset, p.provolatile,
        (l.lanname IN ('c', 'internal') OR l.lanname = 'sql' AND p.prosrc !~* '\\m(from|table)\\M')
          AND p.proconfig IS NULL AND NOT (t.typtype = 'p' AND t.typname <> 'record')
          AND NOT p.proargtypes::oid[] && '{cstring,oid,regclass,refcursor}'::regtype[]::oid[],
        CASE WHEN e.oid IS NOT NULL THEN ARRAY(
          SELECT name FROM unnest(p.proargnames, p.proargmodes) a (name, mode) WHERE mode IN ('o', 'b', 't')) || ARRAY(
          SELECT attname::text FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) END,
        e.extname = 'postgis_raster' AND coalesce(current_setting('postgis.enable_outdb_rasters', true), '') !~* '^(on|t|y|1)'
      FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
      JOIN pg_type t ON t.oid = p.prorettype
      LEFT JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e') LEFT JOIN pg_extension e ON e.oid = d.refobjid
      WHERE p.oid >= 16384 AND n.nspname !~ '^pg_temp_' AND 'internal'::regtype::oid <> ALL (p.proargtypes::oid[])
      ORDER BY p.oid\
      """
          .formatted(GENUINE);

  /** See {@link Operator}. */
  private static final String OPERATORS =
      """
      SELECT n.nspname, o.oprname, o.oprcode::oid, d.objid IS NOT NULL, o.oprleft = 0, o.oprleft < 16384 AND o.oprright < 16384,
        EXISTS (SELECT FROM pg_operator b, pg_type t
          WHERE b.oprname = o.oprname AND b.oprleft = 'anyarray'::regtype AND t.oid = o.oprleft AND t.typcategory = 'A')
      FROM pg_operator o JOIN pg_namespace n ON n.oid = o.oprnamespace
      LEFT JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (o.tableoid, o.oid, 'e')
      WHERE o.oid >= 16384 AND n.nspname !~ '^pg_temp_'\
      """;

  /** The built-in functions that run SQL. */
  private static final String RUNNERS =
      "SELECT proname FROM pg_proc"
          + " WHERE proname ~ '^((query|table|cursor|schema|database)_to_xml.*|ts_stat|ts_rewrite)$'";

  static final long FIRST_ADDED_OID = 16384;

  /**
   * One overload.
   *
   * @param extension null for a user's
   * @param kind {@code pg_proc.prokind}
   * @param selfContained whether nothing in its language, body or types leads to a table
   * @param columns those of the row that it gives, if it gives one
   * @param bystander whether it only shares a name: PostGIS's rasters, while they can read no file
   */
  private record Function(
      String schema,
      String name,
      @Nullable String extension,
      String kind,
      boolean many,
      String volatility,
      boolean selfContained,
      List<String> columns,
      boolean bystander) {}

  /**
   * @param forBuiltInTypes whether it needs no value of an added type, as {@code text % text}
   * @param replacesBuiltIn whether a built-in one takes the same operands, as {@code int[] &&
   *     int[]}
   */
  private record Operator(
      String schema,
      String name,
      long function,
      boolean member,
      boolean prefix,
      boolean forBuiltInTypes,
      boolean replacesBuiltIn) {}

  private final Dialect dialect = Dialect.named("postgres");
  private final Map<Long, Function> functions = new HashMap<>();
  private final Map<String, List<Function>> byName = new HashMap<>();
  private final List<Operator> operators = new ArrayList<>();
  private final Set<String> runners = new HashSet<>();
  private final List<String> path;

  /**
   * It is filled when the queries run.
   *
   * @param path the schemas that clients search, which an earlier query fills
   */
  Routines(CatalogQueries queries, List<String> path) {
    this.path = path;
    queries
        .add(FUNCTIONS, this::function)
        .add(OPERATORS, this::operator)
        .add(RUNNERS, row -> runners.add(row.text(1)));
  }

  /** The functions and operators that queries may name, with these types. */
  Additions additions(List<Additions.Type> types) {
    Set<Additions.Function> offered = new HashSet<>();
    byName.keySet().forEach(name -> home(name).ifPresent(schema -> offer(schema, name, offered)));
    return new Additions(offered, symbols(true), symbols(false), types);
  }

  /** The schema in which this name is allowed, unless it is a built-in's or clients get another. */
  Optional<String> home(String name) {
    List<Function> all = byName.getOrDefault(name, List.of());
    if (isBuiltIn(name)
        || all.stream().anyMatch(f -> f.extension == null && path.contains(f.schema))) {
      return Optional.empty();
    }
    return all.stream()
        .map(Function::schema)
        .distinct()
        .filter(schema -> isPure(schema, name))
        .findFirst();
  }

  /** Whether the guard, given this function's bare name, takes it for what it is. */
  boolean isKnownByName(String schema, String name) {
    return isBuiltIn(name) ? isPure(schema, name) : home(name).equals(Optional.of(schema));
  }

  /** Whether only extensions define this name, as functions from one row's values to one value. */
  boolean isScalar(String schema, String name) {
    List<Function> overloads = overloads(schema, name);
    return !overloads.isEmpty() && overloads.stream().allMatch(f -> readsNothing(f) && !f.many);
  }

  /** Whether a query may cause the function with this oid, which is not built in, to run. */
  boolean isPure(long oid) {
    Function function = functions.get(oid);
    return function != null && (isPure(function) || function.bystander);
  }

  boolean isOfWellKnownExtension(long oid) {
    Function function = functions.get(oid);
    return function != null && isWellKnown(function);
  }

  /**
   * The functions that might read any table, in lower case; and OPERATOR, which a definition says
   * only of a user's.
   */
  Set<String> opaque() {
    Set<String> names = new HashSet<>(runners);
    functions.values().stream()
        .filter(function -> !readsNothing(function) && !function.bystander)
        .forEach(function -> names.add(function.name.toLowerCase(Locale.ROOT)));
    if (!operators.isEmpty()) {
      names.add("operator");
    }
    return names;
  }

  /** By schema: those of extensions, or else those of users. */
  Map<String, Set<Routine>> bySchema(boolean ofExtensions) {
    Map<String, Set<Routine>> found = new HashMap<>();
    functions.values().stream()
        .filter(function -> (function.extension != null) == ofExtensions)
        .forEach(f -> add(found, f.schema, new Routine(f.name, Routine.Kind.FUNCTION)));
    operators.stream()
        .filter(operator -> isGenuine(operator) == ofExtensions)
        .forEach(o -> add(found, o.schema, new Routine(o.name, Routine.Kind.OPERATOR)));
    return found;
  }

  /** By schema: the allowed operators that a query can mean without naming an added type. */
  Map<String, Set<Routine>> forBuiltInTypes() {
    Map<String, Set<Routine>> found = new HashMap<>();
    operators.stream()
        .filter(
            o -> o.forBuiltInTypes && isPure(o) && (!o.replacesBuiltIn || path.contains(o.schema)))
        .forEach(o -> add(found, o.schema, new Routine(o.name, Routine.Kind.OPERATOR)));
    return found;
  }

  private static void add(Map<String, Set<Routine>> to, String schema, Routine routine) {
    to.computeIfAbsent(schema, unused -> new HashSet<>()).add(routine);
  }

  private boolean isBuiltIn(String name) {
    return dialect.function(name, Kind.values()).isPresent();
  }

  private List<Function> overloads(String schema, String name) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(function -> function.schema.equals(schema) && !function.bystander)
        .toList();
  }

  private boolean isPure(String schema, String name) {
    List<Function> overloads = overloads(schema, name);
    return !overloads.isEmpty() && overloads.stream().allMatch(this::isPure);
  }

  private boolean isPure(Function function) {
    return isWellKnown(function)
        && Dialect.isPlain(function.name)
        && dialect.words(Words.BARRED_EXTENSION_FUNCTIONS).phrases().stream()
            .noneMatch(function.name::matches)
        && (isVetted(function) || (function.volatility.equals("i") && function.selfContained));
  }

  private boolean isPure(Operator operator) {
    return operator.member && isPure(operator.function);
  }

  private boolean isWellKnown(Function function) {
    return function.extension != null
        && dialect.words(Words.EXTENSIONS).contains(function.extension);
  }

  private boolean isVetted(Function function) {
    return dialect
        .words(Words.VETTED_EXTENSION_FUNCTIONS)
        .contains(function.extension + "." + function.name);
  }

  /** Tracing takes any extension at its word. */
  private boolean readsNothing(Function function) {
    return function.extension != null && (function.volatility.equals("i") || isVetted(function));
  }

  private boolean isGenuine(Operator operator) {
    Function function = functions.get(operator.function);
    return operator.member
        && (function == null ? operator.function < FIRST_ADDED_OID : function.extension != null);
  }

  private Set<String> symbols(boolean prefix) {
    Map<String, List<Operator>> bySymbol =
        operators.stream().filter(this::isGenuine).collect(groupingBy(Operator::name));
    return bySymbol.values().stream()
        .filter(all -> all.stream().allMatch(this::isPure))
        .flatMap(List::stream)
        .filter(operator -> operator.prefix == prefix)
        .map(Operator::name)
        .collect(toSet());
  }

  private void offer(String schema, String name, Set<Additions.Function> offered) {
    List<Function> overloads = overloads(schema, name);
    Set<Kind> kinds = overloads.stream().map(Routines::kind).collect(toSet());
    String options = "named";
    if (dialect.words(Words.TAKES_SRID).contains(name)) {
      options = "integer=2";
    }
    if (kinds.size() > 1) {
      options += " twofold";
    }
    for (Kind kind : kinds) {
      offered.add(new Additions.Function(schema, kind, name + "(" + options + ")"));
    }
    List<String> columns = overloads.get(0).columns;
    boolean inFrom =
        overloads.stream().allMatch(f -> f.kind.equals("f") && f.columns.equals(columns))
            && columns.stream().allMatch(Dialect::isPlain);
    if (inFrom) {
      options += columns.size() > 1 ? " record" : "";
      options += " column=" + (columns.isEmpty() ? name : String.join(" column=", columns));
      offered.add(new Additions.Function(schema, Kind.TABLE, name + "(" + options + ")"));
    }
  }

  private static Kind kind(Function function) {
    return switch (function.kind) {
      case "a" -> Kind.AGGREGATE;
      case "w" -> Kind.WINDOW;
      default -> function.many ? Kind.UNNEST : Kind.SCALAR;
    };
  }

  private void function(Row row) {
    Function function =
        new Function(
            row.text(2),
            row.text(3),
            row.optional(4),
            row.text(5),
            row.flag(6),
            row.text(7),
            row.flag(8),
            row.texts(9),
            row.optional(4) != null && row.flag(10));
    functions.put(row.number(1), function);
    byName.computeIfAbsent(function.name, name -> new ArrayList<>()).add(function);
  }

  private void operator(Row row) {
    operators.add(
        new Operator(
            row.text(1),
            row.text(2),
            row.number(3),
            row.flag(4),
            row.flag(5),
            row.flag(6),
            row.flag(7)));
  }
}
