package warehousecontext.warehouse.postgres;

import java.util.Optional;

/**
 * A time in which no writing transaction ends. While the server stays in one, the catalog cannot
 * have changed and need not be read again.
 *
 * @param snapshot as {@link #SNAPSHOT} prints it
 */
record Lull(String snapshot) {
  /** It gives {@code xmin:xmax:} and then the transactions in progress. */
  static final String SNAPSHOT = "pg_catalog.txid_current_snapshot()";

  /** A replica's snapshot does not list those in progress, so only one with none counts. */
  static Optional<Lull> at(String snapshot) {
    String[] parts = snapshot.split(":", -1);
    return parts[0].equals(parts[1]) ? Optional.of(new Lull(snapshot)) : Optional.empty();
  }
}
