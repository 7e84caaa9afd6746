package warehousecontext.warehouse.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Relation#stamp stamps} that relations have now, which are checked after each query.
 * Asking costs the server more than a small query does, so it is done once in each {@link Lull}.
 */
final class Stamps {
  private record Known(Lull lull, Map<Long, String> stamps) {}

  private volatile @Nullable Known last;

  /**
   * A relation that has been dropped has an empty stamp.
   *
   * @param lull the one that the server was in when the query had ended, if any
   */
  Map<Long, String> of(Connection connection, Set<Long> oids, @Nullable Lull lull)
      throws SQLException {
    if (lull == null) {
      return ask(connection, oids);
    }
    Known known = last;
    if (known == null || !known.lull().equals(lull)) {
      known = new Known(lull, new ConcurrentHashMap<>());
      last = known;
    }
    if (!known.stamps().keySet().containsAll(oids)) {
      known.stamps().putAll(ask(connection, oids));
    }
    return known.stamps();
  }

  private static Map<Long, String> ask(Connection connection, Set<Long> oids) throws SQLException {
    Map<Long, String> stamps = new HashMap<>();
    oids.forEach(oid -> stamps.put(oid, ""));
    new CatalogQueries()
        .add(
            Relation.STAMPS.replace("OIDS", CatalogQueries.array(oids)),
            row -> stamps.put(row.number(1), row.text(2)))
        .run(connection);
    return stamps;
  }
}
