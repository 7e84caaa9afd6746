package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Text that changes with what the watched schemas define. It takes one round trip and no lock. */
final class CatalogVersion {
  /** Each change to the catalog leaves its transaction's id. Users' objects start at oid 16384. */
  private static final String CHANGES =
      """
      WITH rel AS (SELECT oid, xmin FROM pg_class WHERE relnamespace = ANY (SCHEMAS) AND relkind NOT IN ('i', 'I', 'S'))
      SELECT concat(count(*), ' ', sum(xmin::text::bigint)) FROM (
        SELECT xmin FROM rel
        UNION ALL SELECT xmin FROM pg_attribute WHERE attrelid IN (SELECT oid FROM rel) AND attrelid >= 16384 AND attnum > 0
        UNION ALL SELECT xmin FROM pg_attrdef WHERE adrelid IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_index WHERE indrelid IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_rewrite WHERE ev_class IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_description WHERE objoid IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_policy WHERE polrelid IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_inherits WHERE inhrelid IN (SELECT oid FROM rel) OR inhparent IN (SELECT oid FROM rel)
        UNION ALL SELECT xmin FROM pg_constraint WHERE connamespace = ANY (SCHEMAS) OR contypid <> 0
        UNION ALL SELECT xmin FROM pg_proc WHERE oid >= 16384 AND pronamespace = ANY (SCHEMAS)
        UNION ALL SELECT xmin FROM pg_operator WHERE oid >= 16384 AND oprnamespace = ANY (SCHEMAS)
        UNION ALL SELECT xmin FROM pg_namespace WHERE nspname !~ '^pg_'
        UNION ALL SELECT xmin FROM pg_enum
        UNION ALL SELECT xmin FROM pg_extension
        UNION ALL SELECT xmin FROM pg_cast WHERE oid >= 16384
        UNION ALL SELECT xmin FROM pg_type WHERE oid >= 16384 AND typtype IN ('d', 'e')
        UNION ALL SELECT xmin FROM pg_auth_members
        UNION ALL SELECT xmin FROM pg_db_role_setting) changes\
      """;

  /**
   * While no transaction has written, the catalog need not be scanned. A replica's snapshot does
   * not list those in progress, so only one with none in progress counts.
   */
  private static final String UNLESS_QUIET =
      """
      SELECT coalesce(quiet, 0), CASE WHEN quiet IS DISTINCT FROM %d THEN (%s) END FROM (
        SELECT CASE txid_snapshot_xmin(s) WHEN txid_snapshot_xmax(s) THEN txid_snapshot_xmax(s) END
        FROM txid_current_snapshot() s) now (quiet)\
      """;

  /** The next transaction id when the version was taken, or 0 if some were in progress. */
  private long quietAt;

  private Set<Long> watched = Set.of();
  private String version = "";

  synchronized String ask(Connection connection, Set<Long> schemas) throws SQLException {
    if (!schemas.equals(watched)) {
      watched = schemas;
      quietAt = 0;
    }
    String changes = CHANGES.replace("SCHEMAS", CatalogQueries.array(schemas));
    new CatalogQueries()
        .add(
            UNLESS_QUIET.formatted(quietAt, changes),
            row -> {
              quietAt = row.number(1);
              version = Objects.requireNonNullElse(row.optional(2), version);
            })
        .run(connection);
    return version;
  }
}
