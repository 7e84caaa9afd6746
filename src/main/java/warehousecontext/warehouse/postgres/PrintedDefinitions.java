package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The text of views and generated columns. To print one the server locks what it names, so they are
 * fetched a few at a time, and one that cannot be had is left out.
 */
final class PrintedDefinitions {
  /** Below the default {@code max_locks_per_transaction}, which is a session's fair share. */
  private static final int LOCKS_AT_ONCE = 40;

  private static final String LOCK_TIMED_OUT = "55P03";

  /** Relation, column or 0 for the view itself, and text. */
  private static final String TEXTS =
      """
      SELECT oid, 0, pg_get_viewdef(oid, true) FROM pg_class WHERE oid = ANY (OIDS) AND relkind IN ('v', 'm')
      UNION ALL SELECT adrelid, adnum, pg_get_expr(adbin, adrelid, true)
      FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
      WHERE adrelid = ANY (OIDS) AND attgenerated <> ''\
      """;

  /** Only this mode stops a reader, whether it is held or waited for. */
  private static final String LOCKED =
      """
      SELECT relation FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock' AND datname = current_database()\
      """;

  private final Connection connection;
  private final Session session;
  private final Map<Long, Map<Long, String>> texts = new HashMap<>();
  private final Set<Relation> blocked = new HashSet<>();
  private Set<Long> locked;

  /** It does not wait again for the relations that are known to be {@code locked}. */
  PrintedDefinitions(Connection connection, Session session, Set<Long> locked) {
    this.connection = connection;
    this.session = session;
    this.locked = locked;
  }

  /** The relations that cannot be read now, for another session's lock. */
  static Set<Long> locked(Connection connection) throws SQLException {
    Set<Long> locked = new HashSet<>();
    new CatalogQueries().add(LOCKED, row -> locked.add(row.number(1))).run(connection);
    return locked;
  }

  void fetch(List<Relation> relations) throws SQLException {
    List<Relation> batch = new ArrayList<>();
    long locks = 0;
    for (Relation relation : relations) {
      locks += relation.locks().count();
      if (locks > LOCKS_AT_ONCE) {
        fetchTogether(batch);
        batch.clear();
        locks = relation.locks().count();
      }
      batch.add(relation);
    }
    fetchTogether(batch);
  }

  /** By a column's number, and under 0 a view's own. Empty if they could not be printed. */
  Optional<Map<Long, String>> of(Relation relation) {
    return relation.printed()
        ? Optional.ofNullable(texts.get(relation.oid()))
        : Optional.of(Map.of());
  }

  /** Those that a lock kept from being printed. */
  Set<Relation> blocked() {
    return blocked;
  }

  private void fetchTogether(List<Relation> batch) throws SQLException {
    batch.stream().filter(one -> one.locks().anyMatch(locked::contains)).forEach(blocked::add);
    List<Relation> free = batch.stream().filter(one -> !blocked.contains(one)).toList();
    if (free.isEmpty()) {
      return;
    }
    try {
      new CatalogQueries()
          .set("lock_timeout = '250ms'")
          .set(Session.strings(session.modes()))
          .add(
              TEXTS.replace(
                  "OIDS", CatalogQueries.array(free.stream().map(Relation::oid).toList())),
              this::text)
          .run(connection);
    } catch (SQLException e) {
      if (Errors.isLost(e)) {
        throw e;
      }
      locked = locked(connection);
      if (free.size() > 1) {
        for (Relation alone : free) {
          fetchTogether(List.of(alone));
        }
      } else if (LOCK_TIMED_OUT.equals(e.getSQLState())) {
        blocked.addAll(free);
      }
    }
  }

  /** There is no text for what has just been dropped. */
  private void text(CatalogQueries.Row row) {
    if (row.optional(3) != null) {
      texts.computeIfAbsent(row.number(1), oid -> new HashMap<>()).put(row.number(2), row.text(3));
    }
  }
}
