package warehousecontext.warehouse.postgres;

import java.util.ArrayList;
import java.util.List;
import warehousecontext.catalog.Column;
import warehousecontext.catalog.Table;
import warehousecontext.guard.Refusal;

/**
 * Users' routines that the database's own clients would call where a query here finds a built-in.
 * With a user's {@code lower(varchar)}, {@code lower(name)} would have another answer than in psql.
 * A {@code round(float8, int)} is none: no built-in takes its arguments, so there is only an error.
 */
final class Overloads {
  /** Schema, name, whether an operator, whether with a built-in's very types, and users' types. */
  private static final String OVERLOADS =
      """
      WITH routine (class, id, schema, name, operator, open_ended, args) AS NOT MATERIALIZED (
        SELECT tableoid, oid, pronamespace, proname, false, provariadic <> 0, ARRAY(SELECT unnest(proargtypes)) FROM pg_proc
        UNION ALL SELECT tableoid, oid, oprnamespace, oprname, true, false, array_remove(ARRAY[oprleft, oprright], 0) FROM pg_operator)
      SELECT n.nspname, u.name, u.operator, bool_or(b.args = u.args),
        ARRAY(SELECT format_type(t, NULL) FROM unnest(u.args) t WHERE t >= 16384)
      FROM routine u JOIN pg_namespace n ON n.oid = u.schema JOIN routine b ON (b.name, b.operator) = (u.name, u.operator)
      WHERE u.id >= 16384 AND b.id < 16384 AND (b.open_ended OR cardinality(b.args) = cardinality(u.args))
        AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (u.class, u.id, 'e'))
        AND NOT EXISTS (
          SELECT FROM unnest(u.args, b.args) a (own, other) JOIN pg_type o ON o.oid = own JOIN pg_type t ON t.oid = other
          WHERE own <> other AND o.typtype NOT IN ('p', 'd')
            AND NOT EXISTS (SELECT FROM pg_cast WHERE (castsource, casttarget, castcontext) = (own, other, 'i'))
            AND NOT (t.typtype = 'p' AND CASE WHEN t.typname ~ '^any(compatible)?array' THEN o.typcategory = 'A'
              WHEN t.typname ~ 'range' THEN o.typcategory = 'R' WHEN t.typname = 'anyenum' THEN o.typcategory = 'E'
              WHEN t.typname = 'record' THEN o.typcategory = 'C' ELSE t.typname ~ '^any' END))
      GROUP BY 1, 2, 3, u.args\
      """;

  private record Overload(Routine routine, List<String> usersTypes) {}

  private final List<Overload> overloads = new ArrayList<>();

  /**
   * It is filled when the queries run.
   *
   * @param path the schemas that clients search, which an earlier query fills
   */
  static Overloads from(CatalogQueries queries, List<String> path) {
    Overloads all = new Overloads();
    queries.add(
        OVERLOADS,
        row -> {
          int place = path.indexOf(row.text(1));
          // Of two with the same types, the earlier on the path is called.
          if (place >= 0 && (!row.flag(4) || place < path.indexOf("pg_catalog"))) {
            all.overloads.add(
                new Overload(
                    new Routine(
                        row.text(2), row.flag(3) ? Routine.Kind.OPERATOR : Routine.Kind.FUNCTION),
                    row.texts(5)));
          }
        });
    return all;
  }

  /** One for a user's type can answer only where a table that is read has a column of it. */
  void refuseIn(String sql, List<Table> read) {
    for (Overload overload : overloads) {
      if (overload.routine().mayAnswerIn(sql)
          && overload.usersTypes().stream().allMatch(type -> hasColumnOf(type, read))) {
        throw new Refusal(
            Refusal.Code.FUNCTION,
            "This warehouse defines its own %s, and a user's function is never called. Use another way to compute it."
                .formatted(overload.routine().name()));
      }
    }
  }

  private static boolean hasColumnOf(String type, List<Table> tables) {
    return tables.stream()
        .flatMap(table -> table.columns().stream())
        .map(Column::type)
        .anyMatch(stored -> stored.startsWith(type));
  }
}
