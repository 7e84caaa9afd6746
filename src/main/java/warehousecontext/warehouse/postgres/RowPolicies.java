package warehousecontext.warehouse.postgres;

import java.util.HashSet;
import java.util.Set;
import warehousecontext.catalog.RowSecurity;

/** The tables and views in which row security keeps rows from this role. */
final class RowPolicies {
  /**
   * A view reads its tables as its owner, unless it is a {@code security_invoker}. A policy of
   * {@code USING (true)} keeps nothing back; it is told by its stored form, since printing it would
   * wait for a lock.
   */
  private static final String FILTERED =
      """
      WITH reader (rel, secured, who) AS (
        SELECT oid, oid, NULL::oid FROM pg_class WHERE relrowsecurity
        UNION SELECT v.oid, t.oid, CASE WHEN NOT EXISTS (SELECT FROM pg_options_to_table(v.reloptions)
            WHERE option_name = 'security_invoker' AND option_value ~* '^([ty1]|on)') THEN v.relowner END
        FROM pg_class t
        JOIN pg_depend d ON (d.refclassid, d.refobjid, d.classid) = ('pg_class'::regclass, t.oid, 'pg_rewrite'::regclass)
        JOIN pg_rewrite w ON w.oid = d.objid AND w.ev_type = '1'
        JOIN pg_class v ON v.oid = w.ev_class AND v.relkind = 'v'
        WHERE t.relrowsecurity)
      SELECT rel FROM reader JOIN pg_class t ON t.oid = secured
      JOIN pg_roles r ON r.oid = coalesce(who, (SELECT oid FROM pg_roles WHERE rolname = current_user))
      WHERE NOT (r.rolsuper OR r.rolbypassrls)
        AND (t.relforcerowsecurity OR NOT pg_has_role(r.oid, t.relowner, 'USAGE'))
        AND (
          SELECT bool_or(polpermissive AND passes) AND bool_and(polpermissive OR passes)
          FROM pg_policy, LATERAL (SELECT polqual::text ~ '^.CONST .*:constvalue 1 . 1 ') p (passes)
          WHERE polrelid = t.oid AND polcmd IN ('r', '*') AND polqual IS NOT NULL AND EXISTS (
            SELECT FROM unnest(polroles) given WHERE CASE WHEN given = 0::oid THEN true ELSE pg_has_role(r.oid, given, 'USAGE') END)
        ) IS NOT TRUE\
      """;

  private final Set<Long> filtered = new HashSet<>();

  /** It is complete once the queries have run. */
  RowPolicies(CatalogQueries queries) {
    queries.add(FILTERED, row -> filtered.add(row.number(1)));
  }

  RowSecurity of(Relation relation) {
    if (!filtered.contains(relation.oid())) {
      return RowSecurity.NONE;
    }
    return relation.kind().equals("v") ? RowSecurity.THROUGH_VIEWS : RowSecurity.DIRECT;
  }
}
