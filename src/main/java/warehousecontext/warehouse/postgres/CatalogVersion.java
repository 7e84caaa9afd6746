package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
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

  private static final String UNLESS_IN_LULL =
      "SELECT now, CASE WHEN now::text <> '%s' THEN (%s) END FROM " + Lull.SNAPSHOT + " now";

  /** The one in which the version was taken, if any. */
  private Optional<Lull> lull = Optional.empty();

  private Set<Long> watched = Set.of();
  private String version = "";

  synchronized String ask(Connection connection, Set<Long> schemas) throws SQLException {
    if (!schemas.equals(watched)) {
      watched = schemas;
      lull = Optional.empty();
    }
    String changes = CHANGES.replace("SCHEMAS", CatalogQueries.array(schemas));
    new CatalogQueries()
        .add(
            UNLESS_IN_LULL.formatted(lull.map(Lull::snapshot).orElse(""), changes),
            row -> {
              lull = Lull.at(row.text(1));
              version = Objects.requireNonNullElse(row.optional(2), version);
            })
        .run(connection);
    return version;
  }
}
